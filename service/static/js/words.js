// Words, drawn by how much they count.

import { html } from "./dom.js";
import { chance, count, side, signed } from "./format.js";

// Below this many log-odds, a word is left plain.
const FAINT = 0.03;

function marked(text, contribution) {
  const size = Math.abs(contribution);
  const attributes = {
    class: size < FAINT ? "word" : `word ${side(contribution)}`,
    title: `${signed(contribution)} log-odds`,
    "--size": Math.tanh(size).toFixed(3),
  };
  return html("span", attributes, text);
}

/** The whole text, with each of /explain/words' `words` marked in its place. */
export function markedText(text, words) {
  // The offsets count code points, while a string's indexes count UTF-16 units.
  const points = [...text];
  const between = (start, end) => points.slice(start, end).join("");
  const parts = [];
  let done = 0;
  for (const { start, end, contribution } of words) {
    parts.push(between(done, start), marked(between(start, end), contribution));
    done = end;
  }
  return html("span", {}, parts, between(done));
}

export function wordsKey([positive, negative]) {
  const caption = ". Bolder words count for more.";
  return [marked(`towards ${positive}`, 0.5), " or ", marked(`towards ${negative}`, -0.5), caption];
}

export function strongestWords(labels, words) {
  return labels.map((label, index) => {
    const items = words[label].map((entry) =>
      html(
        "li",
        { title: `In ${count(entry.count)} reviews` },
        html("span", {}, entry.word),
        html("span", { class: "aside" }, chance(entry.probability, 1)),
      ),
    );
    const list = html("ol", { class: `chips ${index ? "negative" : "positive"}` }, items);
    return html("div", {}, html("h2", {}, `Strongest ${label} words`), list);
  });
}
