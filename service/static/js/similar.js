// The nearest reviews in a search index.

import { request, send } from "./api.js";
import { html } from "./dom.js";

function item({ text, label, film, similarity }) {
  const about = [label, film, `similarity ${similarity.toFixed(2)}`].filter(Boolean);
  return html("li", {}, html("p", {}, text), html("p", { class: "aside" }, about.join(" · ")));
}

export async function showSimilar(list, index, text) {
  if (!text.trim()) return list.replaceChildren();
  const { results } = await send(request("search/reviews", { model: index }, { text, top: 4 }));
  const nothing = html("li", { class: "aside" }, "No indexed review shares a word with this one.");
  list.replaceChildren(...(results.length ? results.map(item) : [nothing]));
}
