// The reviews view. Its state is the model in the address, and the text in the box.

import { aboutModel, toModel } from "../api.js";
import { chooseModel, served } from "../catalog.js";
import { showCurl } from "../curl.js";
import { byId, show } from "../dom.js";
import { percent, signed, sum } from "../format.js";
import { mark, Query } from "../query.js";
import { keepTyping } from "../tab.js";
import { facts, showNote, verdict } from "../verdict.js";
import { drawSimilar } from "./similar.js";
import { markedText, strongestWords } from "./words.js";

const box = byId("review");
// The card says which label is positive. A reply's key order can't: JavaScript sorts "1" and "0".
const card = new Query();
const explanation = new Query();
const topWords = new Query();
keepTyping(box);

function answer(reply, labels) {
  return [
    verdict(reply, labels),
    facts({
      "Known words": percent(reply.coverage),
      "Starting log-odds": signed(reply.bias),
      "From the words": signed(sum(reply.words.map((word) => word.contribution))),
    }),
  ];
}

function note(text, reply, labels) {
  if (!text) return "Type a review to get a verdict.";
  if (!reply || !labels) return "";
  if (labels.includes(reply.label)) return `Log-odds that add up to more than 0 mean ${labels[0]}.`;
  return "The model knows too few of these words, so this is only the base rate.";
}

export function drawReviews() {
  const model = chooseModel(byId("review-model"), "review");
  const text = box.value.trim() ? box.value : undefined;
  const explain = text && toModel(model, "explain/words", { text });
  card.want(aboutModel(model));
  explanation.want(explain);
  topWords.want(toModel(model, "explain/words"));

  const labels = card.reply?.labels;
  const { reply, answered } = explanation;
  const error = mark(byId("review-answer"), card, explanation);
  show(byId("review-verdict"), [reply, labels], answer);
  showNote(byId("review-note"), error, [note(text, reply, labels)]);
  mark(byId("words"), card, explanation);
  show(byId("words"), [reply, labels], () =>
    markedText(JSON.parse(answered.body).text, reply, labels),
  );
  show(byId("top-words"), [topWords.reply, labels], strongestWords);
  showCurl(byId("review-curl"), explain);
  drawSimilar(served("index")[0], text);
}
