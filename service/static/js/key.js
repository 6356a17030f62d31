// The form that asks for an API key.

import { catalog } from "./catalog.js";
import { byId, redraw } from "./dom.js";
import { keep, kept } from "./tab.js";

const form = byId("key-form");

form.onsubmit = (event) => {
  event.preventDefault();
  keep("api-key", byId("key").value.trim());
  form.reset();
  redraw();
};

export function drawKeyForm() {
  const isNeeded = catalog.error?.status === 401;
  const appears = isNeeded && form.hidden;
  form.hidden = !isNeeded;
  byId("key-refused").hidden = !kept("api-key");
  // Whoever is typing somewhere else must not find their words in the password box.
  if (appears && document.activeElement === document.body) byId("key").focus();
}
