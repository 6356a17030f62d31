// The models being served. The list is polled, so the page notices new and changed files.

import { address, change } from "./address.js";
import { show } from "./dom.js";
import { Query } from "./query.js";

const POLL_MS = 4000;

export const catalog = new Query(POLL_MS);
addEventListener("outdated", () => catalog.refresh());

export const served = (task) =>
  catalog.reply.models.filter((model) => !task || model.task === task);

/** Draws a menu of the task's models, and gives the one that the address names. */
export function chooseModel(menu, task, usual = task) {
  const models = served(task);
  const name = address.values.model || usual;
  // A model that is not served stays chosen, and the service's refusal says what is wrong.
  const chosen = models.find((model) => model.name === name) ?? { name, model: name };
  const names = new Set([...models.map((model) => model.name), name]);
  show(menu, [[...names].join()], () => [...names].map((each) => new Option(each, each)));
  if (menu.value !== name) menu.value = name;
  menu.onchange = () => change({ model: menu.value });
  return chosen;
}
