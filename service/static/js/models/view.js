// The models view. Its state is the model in the address.

import { aboutModel } from "../api.js";
import { chooseModel } from "../catalog.js";
import { showCurl } from "../curl.js";
import { byId, show } from "../dom.js";
import { Query } from "../query.js";
import { cardColumns } from "./card.js";

const card = new Query();

export function drawModels() {
  const about = aboutModel(chooseModel(byId("card-model"), undefined, "shot"));
  card.want(about);
  show(byId("description"), [card.reply?.description ?? (card.error ? "" : "Loading…")]);
  show(byId("card-problem"), [card.error?.message]);
  show(byId("card"), [card.reply], cardColumns);
  showCurl(byId("card-curl"), about);
}
