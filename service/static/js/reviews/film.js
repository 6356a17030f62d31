// The film view. Its state is the model in the address, and the reviews in the box.

import { aboutModel, toModel } from "../api.js";
import { chooseModel } from "../catalog.js";
import { showCurl } from "../curl.js";
import { byId, html, show } from "../dom.js";
import { chance, count, counted, excerpt, percent, tone } from "../format.js";
import { mark, Query } from "../query.js";
import { keepTyping } from "../tab.js";
import { facts, headline, showNote } from "../verdict.js";

const box = byId("film");
const card = new Query();
const score = new Query();
const verdicts = new Query();
keepTyping(box);

function answer({ share, low, high, reviews, unknown }, [positive]) {
  const range = { class: "range", "--share": share[positive], "--low": low, "--high": high };
  return [
    headline(percent(share[positive]), `${positive}, likely ${percent(low)} to ${percent(high)}`),
    html("div", range),
    facts({ Reviews: count(reviews), "Not understood": count(unknown) }),
  ];
}

function items(texts, { label, probabilities }, labels) {
  return texts.map((text, row) => {
    const sureness = labels.includes(label[row]) && ` ${chance(probabilities[label[row]][row])}`;
    const called = html(
      "span",
      { class: `called ${tone(label[row], labels)}` },
      label[row],
      sureness,
    );
    return html("li", {}, html("p", {}, excerpt(text)), called);
  });
}

function note(reply) {
  if (!reply) return "";
  const these = reply.reviews === 1 ? "this review" : `these ${counted(reply.reviews, "review")}`;
  return `A 95% interval for ${these} alone. It allows for verdicts that are wrong.`;
}

export function drawFilm() {
  const model = chooseModel(byId("film-model"), "review");
  const texts = box.value.split("\n").filter((line) => line.trim());
  const about = (path) => (texts.length ? toModel(model, path, { texts }) : undefined);
  card.want(aboutModel(model));
  score.want(about("predict/film"));
  verdicts.want(about("predict/review/batch"));

  const labels = card.reply?.labels;
  const error = mark(byId("film-answer"), card, score, verdicts);
  show(byId("film-verdict"), [score.reply, labels], answer);
  showNote(byId("film-note"), error, [texts.length ? note(score.reply) : "Paste some reviews."]);
  mark(byId("film-reviews"), card, verdicts);
  show(byId("film-reviews"), [verdicts.reply, labels], (reply) =>
    items(JSON.parse(verdicts.answered.body).texts, reply, labels),
  );
  showCurl(byId("film-curl"), about("predict/film"));
}
