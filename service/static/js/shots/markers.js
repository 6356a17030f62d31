// The shooter and the defender on the court, and moving them by mouse, touch and keyboard.

import { change } from "../address.js";
import { byId, set, show } from "../dom.js";
import { clamp } from "../format.js";
import { distance, HALF_LENGTH, HOOP, WIDTH } from "./court.js";

const WAITING_FEET = 8; // Where the defender stands until a distance is given.
const GRAB_PIXELS = 24;
const LABEL_FEET = 3.3;
const LABEL_MARGIN_FEET = 0.6;
const MIDDLE = { x: WIDTH / 2, y: HALF_LENGTH / 2 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// The bands of the NBA's tracking pages, each with its upper end in feet.
const BANDS = { "very tight": 2, tight: 4, open: 6, "wide open": Infinity };

const [court, shooter, defender] = ["court", "shooter", "defender"].map(byId);
let drawn; // {spot, guard, feet, most}, as last drawn.
let drag; // {move, offset}, while a marker is held.
let turn = 0; // The defender's angle off the line to the hoop. No model uses it.

const tenths = (feet) => Math.round(10 * feet) / 10;
const bearing = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);
const away = ({ x, y }, angle, feet) => ({
  x: x + feet * Math.cos(angle),
  y: y + feet * Math.sin(angle),
});

export function onCourt({ x, y }, across = 0, along = across) {
  return { x: clamp(x, across, WIDTH - across), y: clamp(y, along, HALF_LENGTH - along) };
}

function moveShooter(to) {
  const { x, y } = onCourt(to);
  change({ x: tenths(x), y: tenths(y) });
}

const setFeet = (feet) => change({ defender_distance: tenths(clamp(feet, 0, drawn.most)) });

function moveDefender(to) {
  turn = bearing(drawn.spot, onCourt(to)) - bearing(drawn.spot, HOOP);
  setFeet(distance(drawn.spot, onCourt(to)));
}

function pointed({ clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(court.getScreenCTM().inverse());
}

court.addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || !event.isPrimary) return;
  const at = pointed(event);
  const { spot, guard } = drawn;
  const isDefender = guard && distance(at, guard) <= distance(at, spot);
  const nearest = isDefender ? guard : spot;
  if (distance(at, nearest) * court.getScreenCTM().a <= GRAB_PIXELS) {
    const offset = { x: nearest.x - at.x, y: nearest.y - at.y };
    drag = { move: isDefender ? moveDefender : moveShooter, offset };
  } else if (event.pointerType === "mouse") {
    drag = { move: moveShooter, offset: { x: 0, y: 0 } };
    moveShooter(at);
  } else {
    return; // A finger elsewhere is scrolling the page, or will end in a click.
  }
  event.preventDefault();
  court.setPointerCapture(event.pointerId);
  (drag.move === moveDefender ? defender : shooter).focus({ preventScroll: true });
});
court.addEventListener("pointermove", (event) => {
  const { x, y } = pointed(event);
  if (event.isPrimary) drag?.move({ x: x + drag.offset.x, y: y + drag.offset.y });
});
court.addEventListener("lostpointercapture", () => (drag = undefined));
// A finger that holds a marker must neither scroll nor click. Any other tap places the shot.
court.addEventListener("touchstart", (event) => drag && event.preventDefault(), { passive: false });
court.addEventListener("pointerup", (event) => {
  if (!drag && event.pointerType !== "mouse") moveShooter(pointed(event));
});

court.addEventListener("keydown", (event) => {
  const isDefender = event.target === defender;
  if (isDefender && ["Delete", "Backspace"].includes(event.key)) change({ defender_distance: "" });
  if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [across, along] = ARROWS[event.key].map((step) => (event.shiftKey ? 4 * step : step));
  if (isDefender) setFeet(drawn.feet + (across - along) / 2);
  else moveShooter({ x: drawn.spot.x + across, y: drawn.spot.y + along });
});

function label(id, at, words) {
  const text = byId(id);
  show(text, [words]);
  set(
    text,
    onCourt(at, LABEL_MARGIN_FEET + text.getComputedTextLength() / 2, 2 * LABEL_MARGIN_FEET),
  );
}

/** `field` describes defender_distance, if the model takes it. `caption` goes by the shooter. */
export function drawMarkers(shot, field, caption) {
  const spot = { x: shot.x, y: shot.y };
  const isGuarded = Number.isFinite(shot.defender_distance);
  const feet = isGuarded ? Math.max(shot.defender_distance, 0) : WAITING_FEET;
  const toHoop = bearing(spot, HOOP);
  const fits = (angle) => distance(away(spot, angle, feet), onCourt(away(spot, angle, feet))) < 0.2;
  const angle = [toHoop + turn, toHoop].find(fits) ?? bearing(spot, MIDDLE);
  const guard = field && onCourt(away(spot, angle, feet));
  drawn = { spot, guard, feet, most: field?.maximum ?? Infinity };

  set(byId("flight"), { x2: spot.x, y2: spot.y });
  set(shooter, { transform: `translate(${spot.x} ${spot.y})` });
  // The labels go on opposite sides of the pair: the shooter's below, unless the defender is there.
  const down = guard && guard.y > spot.y ? -1 : 1;
  label("shooter-label", { x: spot.x, y: spot.y + down * LABEL_FEET }, caption);
  set(byId("defence"), { class: !field ? "absent" : isGuarded ? "guarding" : "waiting" });
  if (!field) return;

  const band = Object.keys(BANDS).find((name) => feet < BANDS[name]);
  const words = isGuarded ? `${tenths(feet).toFixed(1)} ft, ${band}` : "Drag me closer";
  set(byId("defence"), { "--pressure": clamp(1 - feet / WAITING_FEET, 0, 1) });
  set(byId("room"), { cx: spot.x, cy: spot.y, r: feet });
  set(defender, {
    transform: `translate(${guard.x} ${guard.y}) rotate(${(180 * angle) / Math.PI})`,
    "aria-valuenow": feet,
    "aria-valuemax": field.maximum,
    "aria-valuetext": isGuarded ? words : "Not given",
  });
  label("defender-label", { x: guard.x, y: guard.y - down * LABEL_FEET }, words);
}
