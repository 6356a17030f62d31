// The heat map: hexagons that tile the half court, each coloured by a shot from its middle.

import { HALF_LENGTH, WIDTH } from "./court.js";
import { html, svg } from "./dom.js";
import { percent } from "./format.js";

const COLUMNS = 40;
const SPACING = WIDTH / COLUMNS;
const RADIUS = SPACING / Math.sqrt(3);

// The scales are fixed, so that two players' maps can be compared.
const MEASURES = {
  chance: { of: (reply) => reply.probabilities.make, low: 0.2, high: 0.7, write: percent },
  points: {
    of: (reply) => reply.expected_points,
    low: 0.6,
    high: 1.4,
    write: (points) => points.toFixed(1),
  },
};

export const SPOTS = [];
for (let row = 0; 1.5 * RADIUS * row < HALF_LENGTH + RADIUS; row++) {
  for (let column = (row % 2) / 2; column <= COLUMNS; column++) {
    SPOTS.push({ x: SPACING * column, y: Number((1.5 * RADIUS * row).toFixed(2)) });
  }
}

function hexagon({ x, y }) {
  const corners = [0, 1, 2, 3, 4, 5].map((corner) => {
    const angle = (corner * Math.PI) / 3;
    return [x + 0.95 * RADIUS * Math.sin(angle), y + 0.95 * RADIUS * Math.cos(angle)];
  });
  return svg("polygon", { points: corners.join(" ") });
}

export const heatLayer = () => svg("g", { class: "heat" }, SPOTS.map(hexagon));

/** `reply` is the batch prediction for SPOTS. The style sheet turns --heat into a colour. */
export function paintHeat(layer, ticks, reply, measure) {
  const { of, low, high, write } = MEASURES[measure];
  of(reply).forEach((value, index) => {
    const heat = Math.min(Math.max((value - low) / (high - low), 0), 1);
    layer.children[index].style.setProperty("--heat", heat.toFixed(3));
  });
  const captions = [`≤ ${write(low)}`, write((low + high) / 2), `≥ ${write(high)}`];
  ticks.replaceChildren(...captions.map((caption) => html("span", {}, caption)));
}
