// A half court in the API's own feet. `court` is a model's three-point line, from its /fields.
// The hoop is at the top, so x < 25 is on the left of both the screen and the shooter.

import { svg } from "../dom.js";

export const WIDTH = 50;
export const HALF_LENGTH = 47;
export const HOOP = { x: 25, y: 5.25 };

const LINES = {
  lane: "M17 0 V19 H33 V0",
  "lane-marks": [7, 8, 11, 14].map((y) => `M17 ${y} h-.6 M33 ${y} h.6`).join(" "),
  "free-throw": "M19 19 A6 6 0 0 0 31 19",
  "free-throw dashed": "M19 19 A6 6 0 0 1 31 19",
  restricted: `M21 4 V${HOOP.y} A4 4 0 0 0 29 ${HOOP.y} V4`,
  backboard: "M22 4 H28 M25 4 V4.5",
  "side-marks": "M0 28 h3 M50 28 h-3",
  centre: "M19 47 A6 6 0 0 1 31 47 M23 47 A2 2 0 0 1 27 47",
};

export const distance = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

export function isThree(spot, { arc_radius, corner_distance }) {
  return Math.abs(spot.x - HOOP.x) >= corner_distance || distance(HOOP, spot) >= arc_radius;
}

export function threePointLine({ arc_radius: radius, corner_distance: corner }) {
  const arcStart = HOOP.y + Math.sqrt(Math.max(radius ** 2 - corner ** 2, 0));
  const [left, right] = [HOOP.x - corner, HOOP.x + corner];
  return `M${left} 0 V${arcStart} A${radius} ${radius} 0 0 0 ${right} ${arcStart} V0`;
}

export function courtLines(court) {
  const lines = { ...LINES, "three-point": threePointLine(court) };
  return [
    Object.entries(lines).map(([name, d]) => svg("path", { class: name, d })),
    svg("circle", { class: "hoop", cx: HOOP.x, cy: HOOP.y, r: 0.75 }),
  ];
}
