// The heat map: hexagons that tile the half court, each coloured by a shot from within it.

import { html, svg } from "../dom.js";
import { clamp, percent, signed } from "../format.js";
import { HALF_LENGTH, isThree, threePointLine, WIDTH } from "./court.js";

const COLUMNS = 40;
const SPACING = WIDTH / COLUMNS;
const RADIUS = SPACING / Math.sqrt(3);
const DRAWN_RADIUS = 0.95 * RADIUS;
// Cells of one shade share a path, which keeps a repaint quick enough for dragging.
const SHADES = 60;

// The scales are fixed, so that a change of colour always means a change of value.
// `gap` is the end of the scale for a difference between two players.
export const MEASURES = {
  chance: {
    of: (reply) => reply.probabilities.make,
    low: 0.2,
    high: 0.7,
    gap: 0.15,
    write: percent,
    writeGap: (gap) => `${signed(100 * gap, 0)}%`,
  },
  points: {
    of: (reply) => reply.expected_points,
    low: 0.6,
    high: 1.4,
    gap: 0.3,
    write: (points) => points.toFixed(1),
    writeGap: (gap) => signed(gap, 1),
  },
};

const rounded = (feet) => Math.round(100 * feet) / 100;

function corners({ x, y }) {
  return [0, 1, 2, 3, 4, 5].map((corner) => ({
    x: rounded(x + DRAWN_RADIUS * Math.sin((corner * Math.PI) / 3)),
    y: rounded(y + DRAWN_RADIUS * Math.cos((corner * Math.PI) / 3)),
  }));
}

/** A hexagon that the three-point line crosses makes two cells, each with a spot on its side. */
export function cellsOf(court) {
  const cells = [];
  for (let row = 0; 1.5 * RADIUS * row < HALF_LENGTH + RADIUS; row++) {
    for (let column = (row % 2) / 2; column <= COLUMNS; column++) {
      const middle = { x: SPACING * column, y: rounded(1.5 * RADIUS * row) };
      const outline = `M${corners(middle)
        .map(({ x, y }) => `${x} ${y}`)
        .join(" ")}Z`;
      for (const three of [false, true]) {
        const spot = [middle, ...corners(middle)].find((at) => isThree(at, court) === three);
        if (spot) cells.push({ spot, outline, three });
      }
    }
  }
  return cells;
}

/** Each cell's place on the scale, from 0 to 1. With two replies, that of their difference. */
export function heats(measure, reply, other) {
  const { of, low, high, gap } = measure;
  if (!other) return of(reply).map((value) => (value - low) / (high - low));
  return of(reply).map((value, index) => 0.5 + (value - of(other)[index]) / (2 * gap));
}

/** The style sheet turns --heat into a colour. A cell whose heat is null is greyed out. */
export function heatLayers(cells, heat, court) {
  const inside = `${threePointLine(court)}Z`;
  return [false, true].map((three) => {
    const outlines = new Map();
    cells.forEach((cell, index) => {
      if (cell.three !== three) return;
      const shade = heat[index] === null ? null : Math.round(SHADES * clamp(heat[index], 0, 1));
      outlines.set(shade, (outlines.get(shade) ?? "") + cell.outline);
    });
    const paths = [...outlines].map(([shade, d]) =>
      svg("path", shade === null ? { d, class: "beyond" } : { d, "--heat": shade / SHADES }),
    );
    const id = three ? "threes" : "twos";
    const region = three ? `M0 0 H${WIDTH} V${HALF_LENGTH} H0Z ${inside}` : inside;
    const clip = svg("clipPath", { id }, svg("path", { d: region, "clip-rule": "evenodd" }));
    return [clip, svg("g", { "clip-path": `url(#${id})` }, paths)];
  });
}

/** `names` are those of two players, if they are being compared. */
export function ticks({ low, high, gap, write, writeGap }, names) {
  const captions = names
    ? [`${names[1]} ${writeGap(gap)}`, `${names[0]} ${writeGap(gap)}`]
    : [`≤ ${write(low)}`, write((low + high) / 2), `≥ ${write(high)}`];
  return captions.map((caption) => html("span", {}, caption));
}
