// The shots view. Its whole state is in the address.

import { address } from "../address.js";
import { aboutModel, toModel } from "../api.js";
import { chooseModel } from "../catalog.js";
import { showCurl } from "../curl.js";
import { byId, html, show } from "../dom.js";
import { chance, spoken } from "../format.js";
import { mark, Query } from "../query.js";
import { facts, headline, meter, showNote, verdict } from "../verdict.js";
import { contributionRows } from "./contributions.js";
import { drawForm, givenFields, titleOf } from "./form.js";
import { drawMap } from "./map.js";
import { drawMarkers, onCourt } from "./markers.js";
import { withPlayerButtons } from "./players.js";

const START = { x: 11, y: 26 };
const NO_NOTES = "Empty fields mean the usual mix from here.";

const description = new Query();
const roster = new Query();
const explanation = new Query();
const rival = new Query(); // The same shot, by the player to compare with.

const players = () => roster.reply?.players ?? [];
const shotOf = (query) => JSON.parse(query.answered.body);
const make = ({ reply }) => reply.probabilities.make;

function spot() {
  const feet = (axis) =>
    Number.isFinite(+address.values[axis]) ? +address.values[axis] : START[axis];
  return onCourt({ x: feet("x"), y: feet("y") });
}

function answer(reply, other) {
  const points = [reply, other].filter(Boolean).map((each) => each.expected_points.toFixed(2));
  const place = facts({
    Zone: spoken(reply.zone),
    Distance: `${reply.distance.toFixed(1)} ft`,
    "Expected points": other ? points.join(" · ") : `${points} of ${reply.points}`,
  });
  const { player } = shotOf(explanation);
  if (!other)
    return [verdict(reply, ["make", "miss"], player ? `chance for ${player}` : undefined), place];
  const column = (query) =>
    html(
      "div",
      {},
      headline(chance(make(query)), shotOf(query).player ?? "Anyone"),
      meter(make(query)),
    );
  return [html("div", { class: "duel" }, column(explanation), column(rival)), place];
}

function notes(reply, other) {
  const items = (texts, field) =>
    texts.map((text) => html("p", {}, withPlayerButtons(text, field, players())));
  const more = other ? other.notes.filter((note) => !reply.notes.includes(note)) : [];
  if (reply.notes.length + more.length === 0) return NO_NOTES;
  return [items(reply.notes, "player"), items(more, "versus")];
}

export function drawShots() {
  const model = chooseModel(byId("shot-model"), "shot");
  description.want(aboutModel(model, "/fields"));
  roster.want(aboutModel(model, "/roster"));

  // The address may name a model of another task. The roster's refusal then says so.
  const described = description.reply?.court && description.reply;
  const fields = described?.fields;
  const { versus } = address.values;
  const given = fields && givenFields(fields);
  const shooters = !fields ? [] : versus ? [given, { ...given, player: versus }] : [given];
  const requests = shooters.map((each) => toModel(model, "explain/shot", { ...spot(), ...each }));
  explanation.want(requests[0]);
  rival.want(requests[1]);

  const { reply } = explanation;
  const other = rival.reply ?? null;
  const error = mark(byId("shot-answer"), description, roster, explanation, rival);
  show(byId("shot-verdict"), [reply, other], answer);
  const wrong = fields?.find(({ name }) => name === error?.field);
  const byField = wrong && { message: `Check the field “${titleOf(wrong)}”.` };
  showNote(byId("shot-note"), byField || error, [reply, other, roster.reply ?? null], notes);
  drawForm(fields, players, explanation.error);
  show(byId("contributed-to"), [versus && ` for ${given?.player ?? "anyone"}`]);
  mark(byId("contributions"), explanation);
  show(byId("contributions"), [reply, fields], () =>
    contributionRows(reply, shotOf(explanation), fields),
  );
  showCurl(byId("shot-curl"), requests[0]);

  drawMap(model, described, shooters);
  mark(byId("shooter-label"), explanation, rival);
  const caption = [explanation, rival]
    .filter((query) => query.reply)
    .map((query) => chance(make(query)));
  const defender = fields?.find(({ name, learned }) => name === "defender_distance" && learned);
  byId("defender-hint").hidden = !defender;
  drawMarkers({ ...spot(), ...given }, defender, caption.join(" · "));
}
