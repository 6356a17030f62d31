// What lasts as long as the tab, and stays out of the address: the API key and typed texts.

import { redraw } from "./dom.js";

// Storage can be full or switched off. Values then last until a reload.
const values = new Map();
try {
  for (const [name, value] of Object.entries(sessionStorage)) values.set(name, value);
} catch {}

export const kept = (name) => values.get(name);

export function keep(name, value) {
  values.set(name, value);
  try {
    sessionStorage.setItem(name, value);
  } catch {}
}

/** Restores a text box, and from now on keeps and draws whatever is typed in it. */
export function keepTyping(box) {
  box.value = kept(box.id) ?? box.value;
  box.addEventListener("input", () => {
    keep(box.id, box.value);
    redraw();
  });
}
