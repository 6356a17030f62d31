// Words, drawn by how much they count.

import { html } from "../dom.js";
import { chance, counted, side, signed } from "../format.js";

// A word is left plain below this share of the scale.
const FAINT = 0.15;
// One word in this many may go past the scale, so that a rating does not make all the rest pale.
const OUTLIERS = 50;
const FEW_WORDS = 8;

/** The contribution that gets the darkest shade in this text. */
function scaleOf(words) {
  const sizes = words.map((word) => Math.abs(word.contribution)).filter(Boolean);
  sizes.sort((one, other) => other - one);
  return sizes[Math.max(Math.ceil((sizes.length - FEW_WORDS) / OUTLIERS), 0)] ?? 0;
}

function marked(text, contribution, scale) {
  const size = Math.min(Math.abs(contribution) / scale, 1);
  const attributes = {
    class: size >= FAINT ? `word ${side(contribution)}` : "word",
    title: `${signed(contribution)} log-odds`,
    "--size": Math.sqrt(size).toFixed(3),
  };
  return html("span", attributes, text);
}

const repeated = (text) => html("span", { class: "word repeat", title: "Counted earlier" }, text);

function legend([positive, negative], scale, hasRepeats) {
  const step = (share) => [marked(signed(share * scale), share, 1), " "];
  return html(
    "p",
    { class: "words-key aside" },
    [`${negative} `, [-1, -0.4, 0.4, 1].map(step), `${positive}. `],
    "Each word's log-odds, on a scale for this text. Plain words count for little. ",
    hasRepeats && [repeated("Repeats"), " were counted the first time."],
  );
}

/** The whole text with each word marked in its place, and a legend. */
export function markedText(text, { words }, labels) {
  // The offsets count code points, while a string's indexes count UTF-16 units.
  const points = [...text];
  const between = (start, end) => points.slice(start, end).join("");
  const scale = scaleOf(words);
  const earlier = new Set();
  const parts = [];
  let [done, hasRepeats] = [0, false];
  for (const { start, end, contribution } of words) {
    const word = between(start, end);
    const isFaint = Math.abs(contribution) <= FAINT * scale;
    const isRepeat = isFaint && earlier.has(word.toLowerCase());
    if (!isFaint) earlier.add(word.toLowerCase());
    hasRepeats ||= isRepeat;
    parts.push(between(done, start));
    parts.push(isRepeat ? repeated(word) : marked(word, contribution, scale || 1));
    done = end;
  }
  const whole = html("p", { class: "words" }, parts, between(done));
  return [whole, scale > 0 && legend(labels, scale, hasRepeats)];
}

export function strongestWords({ words }, labels) {
  const lists = labels.map((label, index) => {
    const items = words[label].map((entry) =>
      html(
        "li",
        { title: `Used ${counted(entry.count, "time")} in the training texts` },
        html("span", {}, entry.word),
        html("span", { class: "aside" }, chance(entry.probability, 2)),
      ),
    );
    const list = html("ol", { class: `chips ${index ? "negative" : "positive"}` }, items);
    return html("div", {}, html("h2", {}, `Strongest ${label} words`), list);
  });
  const meaning = "Each figure is the chance of that label for a review of that one word.";
  return [lists, html("p", { class: "aside wide" }, meaning)];
}
