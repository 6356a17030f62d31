import { options } from "./dom.js";

/** Fills a menu with models' names, and calls `onPick` now and at every change. */
export function offerModels(menu, models, preferred, onPick) {
  const names = models.map((model) => model.name);
  menu.replaceChildren(...options(names));
  if (names.includes(preferred)) menu.value = preferred;
  menu.addEventListener("change", onPick);
  onPick();
}
