// The view and its inputs, which the address holds: #shots?x=9&y=24&player=Stephen+Curry.

import { redraw } from "./dom.js";
import { keep, kept } from "./tab.js";

// A drag or a burst of typing becomes one step of the browser's history.
const PAUSE_MS = 250;
let pause;

/** `values` maps each name in the address to its text. */
export const address = { view: "", values: {} };

/** The address at which a view was left. */
export const lastAddress = (view) => kept(`#${view}`) ?? `#${view}`;

/** Sets some of the values. An empty one is removed. */
export function change(values) {
  const entries = Object.entries({ ...address.values, ...values });
  const query = new URLSearchParams(entries.filter(([, value]) => value !== ""));
  adopt(`#${address.view}?${query}`.replace(/\?$/, ""));
  pause = setTimeout(record, PAUSE_MS);
}

function adopt(hash) {
  clearTimeout(pause);
  const [view, ...query] = hash.slice(1).split("?");
  address.view = view;
  address.values = Object.fromEntries(new URLSearchParams(query.join("?")));
  keep(`#${view}`, hash);
  keep("address", hash);
  redraw();
}

function record() {
  if (location.hash !== kept("address")) history.pushState(null, "", kept("address"));
}

export function followAddress(views) {
  function read() {
    const isKnown = views.includes(location.hash.slice(1).split("?")[0]);
    if (!isKnown) history.replaceState(null, "", kept("address") ?? `#${views[0]}`);
    adopt(location.hash);
  }
  addEventListener("popstate", read);
  // A link may be followed before the pause ends.
  addEventListener("click", ({ target }) => target.closest("a") && record());
  read();
}
