// The form for a shot's fields, built from the service's description of them.

import { address, change } from "../address.js";
import { byId, html, show } from "../dom.js";
import { spoken } from "../format.js";
import { suggestPlayers } from "./players.js";

const SPOT = ["x", "y"]; // These are set on the court.
const VERSUS = { name: "versus", title: "Compare with", description: "A second player." };

const form = byId("shot-fields");
const isNumeric = ({ kind }) => kind === "number" || kind === "integer";
const isClock = ({ unit, maximum }) => unit === "seconds" && maximum >= 120;
const optional = (fields) => fields.filter(({ name }) => !SPOT.includes(name));

export const titleOf = (field) => field.title || spoken(field.name);

/** "1:35" is 95 seconds. What is no number goes as text, and the service says what is wrong. */
function parsed(field, text) {
  if (!isNumeric(field)) return text;
  const clock = field.unit === "seconds" && text.match(/^(\d*):([0-5]?\d?(?:\.\d+)?)$/);
  const number = clock ? 60 * clock[1] + Number(clock[2]) : Number(text.replace(",", "."));
  return Number.isFinite(number) ? number : text;
}

/** The optional fields that the address gives, as the API takes them. */
export function givenFields(fields) {
  const given = optional(fields).filter(({ name }) => address.values[name]?.trim());
  return Object.fromEntries(
    given.map((field) => [field.name, parsed(field, address.values[field.name])]),
  );
}

function placeholder(field) {
  if (isClock(field)) return "m:ss";
  if (!isNumeric(field)) return field.name === VERSUS.name ? "No one" : "Anyone";
  return field.unit || "Any";
}

function control(field, players) {
  const id = `field-${field.name}`;
  const common = {
    id,
    name: field.name,
    title: field.description,
    "aria-describedby": `${id}-problem`,
    oninput: ({ target }) => change({ [field.name]: target.value.trim() }),
  };
  const input = field.choices.length
    ? html(
        "select",
        common,
        new Option("Any", ""),
        field.choices.map((name) => new Option(name, name)),
      )
    : html("input", {
        ...common,
        placeholder: placeholder(field),
        autocomplete: "off",
        spellcheck: false,
      });
  // A phone's number pad has no colon.
  if (isNumeric(field) && !isClock(field)) input.inputMode = "decimal";
  const labelled = html(
    "div",
    { class: isNumeric(field) ? "field short" : "field" },
    html("label", { for: id }, titleOf(field)),
    input,
    ["player", "versus"].includes(field.name) && suggestPlayers(input, players),
  );
  return [labelled, html("p", { id: `${id}-problem`, class: "problem wide" })];
}

/** The form outlives a change of model with the same fields, so that typing is not cut short. */
export function drawForm(fields, players, error) {
  if (fields) {
    const all = optional(fields).flatMap((field) =>
      field.name === "player" ? [field, { ...field, ...VERSUS }] : field,
    );
    const layout = JSON.stringify(all.map(({ name, choices }) => [name, choices]));
    show(form, [layout], () => all.map((field) => control(field, players)));
    for (const { name, learned } of all) byId(`field-${name}`).parentNode.dataset.learned = learned;
  }
  for (const input of form.querySelectorAll("[name]")) {
    const value = address.values[input.name] ?? "";
    // A link may name a shot type, such as Driving Layup Shot, that the menu lacks.
    const isUnlisted =
      input.options && ![...input.options].some((option) => option.value === value);
    if (isUnlisted) input.add(new Option(value, value));
    if (input.value.trim() !== value && input.ariaExpanded !== "true") input.value = value;
    input.ariaInvalid = error?.field === input.name;
    const title = input.labels[0].textContent;
    const message = error?.field === input.name ? error.message.replace(input.name, title) : "";
    show(byId(`${input.id}-problem`), [message]);
  }
}
