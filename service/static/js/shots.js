// The shots view.

import { aboutModel, request, send } from "./api.js";
import { showContributions } from "./contributions.js";
import { drawCourt } from "./court.js";
import { showCurl } from "./curl.js";
import { byId, html, options } from "./dom.js";
import { spoken } from "./format.js";
import { heatLayer, paintHeat, SPOTS } from "./heat.js";
import { offerModels } from "./picker.js";
import { refresher } from "./refresh.js";
import { showVerdict } from "./verdict.js";

const menu = byId("shot-model");
const inputs = [...byId("shot-fields").querySelectorAll("[name]")];
const floor = heatLayer();
let spot = { x: 9, y: 24 };

function givenFields() {
  const entries = inputs.map((input) => [input.name, input.value.trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

const refreshShot = refresher(byId("shot-problem"), async () => {
  const shot = { ...spot, ...givenFields() };
  const explain = request("explain/shot", { model: menu.value }, shot);
  const reply = await send(explain);
  showVerdict(byId("shot-verdict"), reply, ["make", "miss"], {
    Zone: spoken(reply.zone),
    Distance: `${reply.distance.toFixed(1)} ft`,
    "Expected points": `${reply.expected_points.toFixed(2)} of ${reply.points}`,
  });
  byId("shot-notes").replaceChildren(...reply.notes.map((note) => html("li", {}, note)));
  showContributions(byId("contributions"), reply, shot);
  showCurl(byId("shot-curl"), explain);
});

const refreshHeat = refresher(byId("heat-problem"), async () => {
  const fields = givenFields();
  const shots = SPOTS.map((place) => ({ ...place, ...fields }));
  const reply = await send(request("predict/shot/batch", { model: menu.value }, { shots }));
  paintHeat(floor, byId("legend-ticks"), reply, byId("measure").querySelector(":checked").value);
});

function offer(select, names) {
  const chosen = select.value;
  select.replaceChildren(new Option("Any", ""), ...options(names));
  if (names.includes(chosen)) select.value = chosen;
}

const refreshRoster = refresher(byId("problem"), async () => {
  const roster = await send(aboutModel(menu.value, "/roster"));
  const [shotType, position] = inputs;
  offer(shotType, roster.shot_types);
  offer(position, roster.positions);
  byId("players").replaceChildren(...options(roster.players));
  refreshShot();
  refreshHeat();
});

export function startShots(models) {
  offerModels(menu, models.filter(({ task }) => task === "shot"), "shot", refreshRoster);
  drawCourt(byId("court"), floor, spot, (placed) => {
    spot = placed;
    refreshShot();
  });
  byId("measure").addEventListener("change", refreshHeat);

  // Half a name is nobody's, so wait for a pause in the typing.
  let pause;
  byId("shot-fields").addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(() => {
      refreshShot();
      refreshHeat();
    }, 150);
  });
}
