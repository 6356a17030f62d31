// The parts of an answer, which all views share.

import { html, show } from "./dom.js";
import { chance, tone } from "./format.js";

export function headline(figure, caption, badge) {
  const words = html("span", { class: "aside" }, caption);
  return html("div", { class: "headline" }, html("strong", {}, figure), words, badge);
}

export const badge = (label, labels) =>
  html("span", { class: `label ${tone(label, labels)}` }, label);

/** `values` maps a caption to its value. */
export function facts(values) {
  const pairs = Object.entries(values).map(([caption, value]) =>
    html("div", {}, html("dt", {}, caption), html("dd", {}, value)),
  );
  return html("dl", { class: "facts" }, pairs);
}

export const meter = (share) => html("div", { class: "meter", "--share": share });

/** `labels` is [positive, negative]. */
export function verdict({ label, probabilities }, labels, caption = `chance of ${labels[0]}`) {
  const probability = probabilities[labels[0]];
  return [headline(chance(probability), caption, badge(label, labels)), meter(probability)];
}

/** Under an answer: why it could not be brought up to date, or else `build(...sources)`. */
export function showNote(element, error, sources, build) {
  element.classList.toggle("problem", Boolean(error));
  if (error) show(element, [error.message]);
  else show(element, sources, build);
}
