// Draws the view that the address names, whenever anything changes.

import { address, followAddress, lastAddress } from "./address.js";
import { request } from "./api.js";
import { catalog } from "./catalog.js";
import { byId, show } from "./dom.js";
import { drawKeyForm } from "./key.js";
import { drawModels } from "./models/view.js";
import { drawFilm } from "./reviews/film.js";
import { drawReviews } from "./reviews/view.js";
import { drawShots } from "./shots/view.js";

const VIEWS = { shots: drawShots, reviews: drawReviews, film: drawFilm, models: drawModels };
// Drawing is also what retries a failed request, and what polls the list of models.
const TICK_MS = 500;

function draw() {
  catalog.want(request("models"));
  drawKeyForm();
  show(byId("problem"), [byId("key-form").hidden ? catalog.error?.message : undefined]);
  for (const name of Object.keys(VIEWS)) {
    const link = byId(`${name}-link`);
    link.hash = lastAddress(name);
    link.ariaCurrent = name === address.view ? "page" : null;
    byId(`${name}-view`).hidden = name !== address.view || !catalog.reply;
  }
  if (catalog.reply) VIEWS[address.view]();
}

addEventListener("redraw", draw);
followAddress(Object.keys(VIEWS));
setInterval(() => document.hidden || draw(), TICK_MS);
