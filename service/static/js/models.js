// The models view.

import { aboutModel, send } from "./api.js";
import { cardColumns } from "./card.js";
import { showCurl } from "./curl.js";
import { byId } from "./dom.js";
import { offerModels } from "./picker.js";
import { refresher } from "./refresh.js";

const menu = byId("card-model");

const refreshCard = refresher(byId("card-problem"), async () => {
  const about = aboutModel(menu.value);
  const card = await send(about);
  byId("description").textContent = card.description;
  byId("card").replaceChildren(...cardColumns(card));
  showCurl(byId("card-curl"), about);
});

export function startModels(models) {
  offerModels(menu, models, "shot", refreshCard);
}
