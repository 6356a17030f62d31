// Numbers and names, as the page writes them.

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/** A probability, which rounding must not turn into a certainty. */
export function chance(probability, digits = 0) {
  const step = 0.01 / 10 ** digits;
  if (probability < step / 2) return `<${percent(step, digits)}`;
  if (probability >= 1 - step / 2) return `>${percent(1 - step, digits)}`;
  return percent(probability, digits);
}

export const signed = (number) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(2);

export const count = (number) => number.toLocaleString("en");

/** "left_corner_3" becomes "Left corner 3". */
export const spoken = (name) => name.replaceAll("_", " ").replace(/^./, (c) => c.toUpperCase());

/** The class that colours a contribution. */
export const side = (contribution) => (contribution < 0 ? "negative" : "positive");
