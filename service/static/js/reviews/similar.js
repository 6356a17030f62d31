// The nearest reviews in a search index.

import { toModel } from "../api.js";
import { byId, html, show } from "../dom.js";
import { excerpt } from "../format.js";
import { mark, Query } from "../query.js";

const search = new Query();

function item({ text, label, film, similarity }) {
  const about = [label, film && excerpt(film), `similarity ${similarity.toFixed(2)}`];
  const caption = html("p", { class: "aside" }, about.filter(Boolean).join(" · "));
  return html("li", {}, html("p", {}, excerpt(text)), caption);
}

function items({ results }) {
  if (results.length) return results.map(item);
  return html("li", { class: "aside" }, "No indexed review shares a word with this one.");
}

export function drawSimilar(index, text) {
  search.want(index && text && toModel(index, "search/reviews", { text, top: 4 }));
  const error = mark(byId("similar"), search);
  show(byId("similar"), [error ? undefined : search.reply], items);
  show(byId("search-problem"), [error?.message]);
  byId("search-hint").hidden = Boolean(index);
}
