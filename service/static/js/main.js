// Lists the models, then shows the view that the address names.

import { request, send } from "./api.js";
import { byId } from "./dom.js";
import { startModels } from "./models.js";
import { refresher } from "./refresh.js";
import { startReviews } from "./reviews.js";
import { startShots } from "./shots.js";

const VIEWS = { shots: startShots, reviews: startReviews, models: startModels };
const started = new Set();

function showView(models) {
  const named = location.hash.slice(1);
  const current = Object.hasOwn(VIEWS, named) ? named : "shots";
  for (const name of Object.keys(VIEWS)) {
    byId(`${name}-view`).hidden = name !== current;
    document.querySelector(`nav [href="#${name}"]`).ariaCurrent = name === current ? "page" : null;
  }
  if (!started.has(current)) VIEWS[current](models);
  started.add(current);
}

refresher(byId("problem"), async () => {
  const { models } = await send(request("models"));
  addEventListener("hashchange", () => showView(models));
  showView(models);
})();
