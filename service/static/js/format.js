// Numbers, names and quotes, as the page writes them.

const LONGEST_QUOTE = 220;

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/** A probability, which rounding must not turn into a certainty. */
export function chance(probability, digits = 0) {
  const step = 0.01 / 10 ** digits;
  if (probability < step / 2) return `<${percent(step, digits)}`;
  if (probability >= 1 - step / 2) return `>${percent(1 - step, digits)}`;
  return percent(probability, digits);
}

/** What rounds to zero gets no sign. */
export function signed(number, digits = 2) {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) ? (number < 0 ? "−" : "+") + size : size;
}

export const count = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const clamp = (number, low, high) => Math.min(Math.max(number, low), high);

/** "left_corner_3" becomes "Left corner 3". */
export const spoken = (name) => name.replaceAll("_", " ").replace(/^./, (c) => c.toUpperCase());

/** The class that colours a contribution. */
export const side = (contribution) => (contribution < 0 ? "negative" : "positive");

/** The class that colours a label. `labels` is [positive, negative]. */
export const tone = (label, labels) => ["positive", "negative"][labels.indexOf(label)] ?? "neutral";

// Only one entity at a time reaches the parser, so it never sees a tag.
const decoded = (entity) => new DOMParser().parseFromString(entity, "text/html").body.textContent;

/** The start of a review, without the entities and line-break tags of a scraped page. */
export function excerpt(text) {
  const points = [...text.replace(/&#?\w+;/g, decoded).replace(/<br\s*\/?>/gi, " ")];
  if (points.length <= LONGEST_QUOTE) return points.join("");
  return `${points
    .slice(0, LONGEST_QUOTE)
    .join("")
    .replace(/\s+\S*$/, "")}…`;
}
