// The headline of a prediction, for shots and reviews alike.

import { html } from "./dom.js";
import { chance } from "./format.js";

/** `labels` is [positive, negative]; `facts` maps a caption to its value. */
export function showVerdict(element, { label, probabilities }, labels, facts) {
  const [positive, negative] = labels;
  const tone = ["positive", "negative"][labels.indexOf(label)] ?? "neutral";
  const share = (name) => `${name} ${chance(probabilities[name])}`;
  element.replaceChildren(
    html(
      "div",
      { class: "headline" },
      html("strong", {}, chance(probabilities[positive])),
      html("span", { class: "aside" }, `chance of ${positive}`),
      html("span", { class: `label ${tone}` }, label),
    ),
    html("div", {
      class: "meter",
      role: "img",
      "aria-label": `${share(positive)}, ${share(negative)}`,
      "--share": probabilities[positive],
    }),
    html(
      "dl",
      { class: "facts" },
      Object.entries(facts).map(([caption, value]) =>
        html("div", {}, html("dt", {}, caption), html("dd", {}, value)),
      ),
    ),
  );
}
