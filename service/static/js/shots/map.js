// Loads and draws the map: one player's shots from every cell, or the gap between two players'.

import { address, change } from "../address.js";
import { toModel } from "../api.js";
import { byId, show } from "../dom.js";
import { mark, Query } from "../query.js";
import { courtLines } from "./court.js";
import { cellsOf, heatLayers, heats, MEASURES, ticks } from "./heat.js";

const maps = [new Query(), new Query()];
// {inputs, court, cells, requests}, kept because building 1,900 shots at every draw would be slow.
let wanted = {};

byId("measure").onchange = ({ target }) => change({ measure: target.value });

/** How far from the hoop the model still uses the given fields, and words that say so. */
function reachOf(given, { reach, heave_distance: heave }) {
  const feet = reach?.[given.shot_type];
  if (feet < (heave ?? Infinity))
    return [feet, `Grey: no ${given.shot_type} comes from beyond ${feet} feet.`];
  if (heave && Object.keys(given).length)
    return [heave, `Grey: beyond ${heave} feet, only the spot counts.`];
  return [Infinity, ""];
}

/** `shooters` holds the given fields: once, or once for each of two players. */
export function drawMap(model, description, shooters) {
  const court = description?.court;
  const inputs = JSON.stringify([toModel(model, ""), court, shooters]);
  if (inputs !== wanted.inputs) {
    const cells = court === wanted.court ? wanted.cells : court && cellsOf(court);
    const requests = shooters.map((given) => {
      const shots = cells.map(({ spot }) => ({ ...spot, ...given }));
      return { ...toModel(model, "predict/shot/batch", { shots }), given };
    });
    wanted = { inputs, court, cells, requests };
  }
  maps.forEach((map, index) => map.want(wanted.requests[index]));

  const name = Object.hasOwn(MEASURES, address.values.measure) ? address.values.measure : "chance";
  byId("measure").querySelector(`[value=${name}]`).checked = true;
  const [first, second] = maps;
  const isPair = shooters.length === 2;
  const [feet, grey] = description && first.reply ? reachOf(first.answered.given, description) : [];
  const error = mark(byId("heat"), ...maps);
  byId("map").classList.toggle("gap", isPair);
  show(byId("lines"), [court], courtLines);
  // Two replies for different inputs must not be subtracted, so the last pair stays until then.
  if (!isPair || !first.reply || !second.reply || maps.every((map) => map.state === "current")) {
    const sources = [MEASURES[name], first.reply, isPair && second.reply, court];
    show(byId("heat"), sources, (measure, reply, other) => {
      const heat = heats(measure, reply, other).map((value, cell) =>
        reply.distance[cell] > feet ? null : value,
      );
      return heatLayers(wanted.cells, heat, court);
    });
  }
  const names = isPair && shooters.map(({ player }) => player ?? "Anyone");
  show(byId("legend-ticks"), [name, String(names)], () => ticks(MEASURES[name], names));
  show(byId("map-note"), [
    error ? `The map is out of date. ${error.field in shooters[0] ? "" : error.message}` : grey,
  ]);
}
