// The reviews view.

import { aboutModel, request, send } from "./api.js";
import { showCurl } from "./curl.js";
import { byId, html } from "./dom.js";
import { percent, signed } from "./format.js";
import { offerModels } from "./picker.js";
import { refresher } from "./refresh.js";
import { showSimilar } from "./similar.js";
import { showVerdict } from "./verdict.js";
import { markedText, strongestWords, wordsKey } from "./words.js";

const menu = byId("review-model");
const review = byId("review");
let model;

function showNoVerdict() {
  byId("review-verdict").replaceChildren(html("p", { class: "aside" }, "No verdict yet."));
  byId("words").replaceChildren();
  byId("review-curl").replaceChildren();
}

const refreshReview = refresher(byId("review-problem"), async () => {
  const text = review.value;
  if (!model || !text.trim()) return showNoVerdict();
  const { name, labels } = model;
  const explain = request("explain/words", { model: name }, { text });
  const reply = await send(explain).catch((error) => {
    showNoVerdict();
    throw error;
  });
  showVerdict(byId("review-verdict"), reply, labels, {
    "Known words": percent(reply.coverage),
    "Starting log-odds": signed(reply.bias),
    "From the words": signed(reply.words.reduce((sum, word) => sum + word.contribution, 0)),
  });
  if (!labels.includes(reply.label)) {
    const reason = "The model knows too few of these words, so this is only the base rate.";
    byId("review-verdict").append(html("p", { class: "notes" }, reason));
  }
  byId("words").replaceChildren(markedText(text, reply.words));
  showCurl(byId("review-curl"), explain);
});

const refreshModel = refresher(byId("problem"), async () => {
  // The card says which label is positive. A reply's key order can't: JavaScript sorts "1" and "0".
  const [card, { words }] = await Promise.all([
    send(aboutModel(menu.value)),
    send(request("explain/words", { model: menu.value, top: 10 })),
  ]);
  model = card;
  byId("words-key").replaceChildren(...wordsKey(card.labels));
  byId("top-words").replaceChildren(...strongestWords(card.labels, words));
  refreshReview();
});

export function startReviews(models) {
  offerModels(menu, models.filter(({ task }) => task === "review"), "review", refreshModel);
  review.addEventListener("input", refreshReview);

  const index = models.find(({ task }) => task === "index");
  if (!index) return;
  const refreshSimilar = refresher(byId("search-problem"), () =>
    showSimilar(byId("similar"), index.name, review.value),
  );
  byId("search-hint").hidden = true;
  review.addEventListener("input", refreshSimilar);
  refreshSimilar();
}
