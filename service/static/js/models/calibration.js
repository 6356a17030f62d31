// The calibration plot: observed against predicted rates, over a histogram of the rows.

import { svg } from "../dom.js";
import { count, percent } from "../format.js";

const LEFT = 56;
const TOP = 10;
const WIDTH = 330;
const HEIGHT = 290;
const BARS = { base: 346, height: 36 };
const TICKS = [0, 0.25, 0.5, 0.75, 1];

const x = (share) => LEFT + WIDTH * share;
const y = (share) => TOP + HEIGHT * (1 - share);
const line = (name, x1, y1, x2, y2) => svg("line", { class: name, x1, y1, x2, y2 });
const text = (anchor, x, y, words) => svg("text", { "text-anchor": anchor, x, y }, words);

function gridLines(share) {
  return [
    line("grid", x(0), y(share), x(1), y(share)),
    line("grid", x(share), y(0), x(share), y(1)),
    text("end", LEFT - 7, y(share) + 4, percent(share)),
    text("middle", x(share), BARS.base + 16, percent(share)),
  ];
}

function binMarks(bin, mostRows) {
  const height = (BARS.height * bin.count) / mostRows;
  const width = x(bin.to) - x(bin.from) - 2;
  const rates = `predicted ${percent(bin.predicted, 1)}, observed ${percent(bin.observed, 1)}`;
  return svg(
    "g",
    {},
    svg("title", {}, `${count(bin.count)} rows: ${rates}`),
    svg("rect", { x: x(bin.from) + 1, y: BARS.base - height, width, height }),
    line("interval", x(bin.predicted), y(bin.low), x(bin.predicted), y(bin.high)),
    svg("circle", { cx: x(bin.predicted), cy: y(bin.observed), r: 3.5 }),
  );
}

export function calibrationPlot(bins, positive) {
  const mostRows = Math.max(...bins.map((bin) => bin.count));
  const label = `Observed against predicted rate of ${positive}, in ${bins.length} bins`;
  return svg(
    "svg",
    { class: "calibration", viewBox: "0 0 406 386", role: "img", "aria-label": label },
    TICKS.flatMap(gridLines),
    line("ideal", x(0), y(0), x(1), y(1)),
    bins.map((bin) => binMarks(bin, mostRows)),
    text("end", LEFT - 7, BARS.base - 4, "Rows"),
    text("middle", x(0.5), BARS.base + 35, `Predicted chance of ${positive}`),
    svg("g", { transform: "rotate(-90)" }, text("middle", -y(0.5), 12, "Observed rate")),
  );
}
