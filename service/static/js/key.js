// The API key, which is held in memory only.

import { byId } from "./dom.js";

let key = "";
let asking = null;

export const hasKey = () => key !== "";

export function keyHeaders() {
  // A header is bytes, and the service compares them with the key's UTF-8.
  const bytes = String.fromCharCode(...new TextEncoder().encode(key));
  return hasKey() ? { Authorization: `Bearer ${bytes}` } : {};
}

/** Resolves once a key is entered. Requests that were refused together share one question. */
export function askForKey() {
  asking ??= new Promise((resolve) => {
    const form = byId("key-form");
    form.hidden = false;
    byId("key-refused").hidden = !hasKey();
    byId("key").focus();
    form.onsubmit = (event) => {
      event.preventDefault();
      key = byId("key").value.trim();
      form.reset();
      form.hidden = true;
      asking = null;
      resolve();
    };
  });
  return asking;
}
