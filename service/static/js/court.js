// An NBA half court in the API's own feet, and the shot placed on it.
// The hoop is at the top, so x < 25 is on the left of both the screen and the shooter.

import { svg } from "./dom.js";

export const WIDTH = 50;
export const HALF_LENGTH = 47;
const HOOP = { x: 25, y: 5.25 };
const ARC_RADIUS = 23.75;
const ARC_START = HOOP.y + Math.sqrt(ARC_RADIUS ** 2 - 22 ** 2);
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const LINES = {
  "three-point": `M3 0 V${ARC_START} A${ARC_RADIUS} ${ARC_RADIUS} 0 0 0 47 ${ARC_START} V0`,
  lane: "M17 0 V19 H33 V0",
  "lane-marks": [7, 8, 11, 14].map((y) => `M17 ${y} h-.6 M33 ${y} h.6`).join(" "),
  "free-throw": "M19 19 A6 6 0 0 0 31 19",
  "free-throw dashed": "M19 19 A6 6 0 0 1 31 19",
  restricted: `M21 4 V${HOOP.y} A4 4 0 0 0 29 ${HOOP.y} V4`,
  backboard: "M22 4 H28 M25 4 V4.5",
  "side-marks": "M0 28 h3 M50 28 h-3",
  centre: "M19 47 A6 6 0 0 1 31 47 M23 47 A2 2 0 0 1 27 47",
};

const within = (value, most) => Math.round(10 * Math.min(Math.max(value, 0), most)) / 10;

/** Draws the court above the layer `floor`, and reports each place that the shot is put in. */
export function drawCourt(court, floor, start, onPlace) {
  const flight = svg("line", { class: "flight", x1: HOOP.x, y1: HOOP.y });
  const ball = svg("circle", { class: "ball", r: 1 });
  const lines = Object.entries(LINES).map(([name, d]) => svg("path", { class: name, d }));
  const hoop = svg("circle", { class: "hoop", cx: HOOP.x, cy: HOOP.y, r: 0.75 });
  court.replaceChildren(floor, svg("g", { class: "lines" }, lines, hoop), flight, ball);

  let spot;
  function place(x, y) {
    spot = { x: within(x, WIDTH), y: within(y, HALF_LENGTH) };
    for (const axis of ["x", "y"]) {
      ball.setAttribute(`c${axis}`, spot[axis]);
      flight.setAttribute(`${axis}2`, spot[axis]);
    }
    onPlace(spot);
  }

  function placeAtPointer({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(court.getScreenCTM().inverse());
    place(x, y);
  }

  court.addEventListener("click", placeAtPointer);
  court.addEventListener("pointermove", (event) => {
    // A finger that drags is scrolling the page.
    if (event.buttons === 1 && event.pointerType === "mouse") placeAtPointer(event);
  });
  court.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [across, along] = ARROWS[event.key];
    const feet = event.shiftKey ? 5 : 1;
    place(spot.x + feet * across, spot.y + feet * along);
  });
  place(start.x, start.y);
}
