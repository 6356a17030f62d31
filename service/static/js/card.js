// A model's card as panels. An index has no metrics, so each part is drawn only if it is there.

import { calibrationPlot } from "./calibration.js";
import { html } from "./dom.js";
import { count, percent, spoken } from "./format.js";

const decimal = (number) => number.toFixed(3);
const METRICS = {
  accuracy: ["Accuracy", (share) => percent(share, 1)],
  auc: ["Area under the ROC curve", decimal],
  log_loss: ["Log loss", decimal],
  brier: ["Brier score", decimal],
  calibration_error: ["Calibration error", decimal],
};
const FACTS = ["model", "kind", "split", "rows", "words", "settings", "versions"];

const panel = (title, ...parts) => html("div", { class: "panel" }, html("h2", {}, title), ...parts);

function table(headings, rows) {
  const row = ([name, ...cells]) =>
    html("tr", {}, html("th", { scope: "row" }, name), cells.map((cell) => html("td", {}, cell)));
  const head = html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading)));
  return html("table", {}, head, rows.map(row));
}

function written(value) {
  if (Number.isInteger(value)) return count(value);
  if (typeof value === "number") return String(Number(value.toPrecision(4)));
  if (value === null || typeof value !== "object") return String(value);
  if (Array.isArray(value)) return value.map(written).join(", ");
  return Object.entries(value).map(([name, part]) => `${name} ${written(part)}`).join(" · ");
}

function calibration({ calibration: bins, labels }) {
  const reading =
    "Points on the dashed line mean that the probabilities can be taken at their word. " +
    "Whiskers are 95% intervals.";
  const caption = html("p", { class: "aside" }, reading);
  return panel("Calibration on held-out rows", calibrationPlot(bins, labels[0]), caption);
}

function metrics(card) {
  const rows = Object.entries(METRICS).map(([key, [name, write]]) => [
    name,
    // A metric can be undefined, as AUC is when the held-out rows share one label.
    ...[card.metrics[key], card.base_rate_metrics[key]].map((n) => (n == null ? "–" : write(n))),
  ]);
  return panel("Held-out results", table(["", "This model", "Base rate alone"], rows));
}

function confusion({ confusion: counts, labels }) {
  const headings = ["", ...labels.map((label) => `Predicted ${label}`)];
  const rows = counts.map((row, index) => [`Actual ${labels[index]}`, ...row.map(count)]);
  return panel("Right and wrong", table(headings, rows));
}

function facts(card) {
  const entries = FACTS.filter((key) => card[key] != null).flatMap((key) => [
    html("dt", {}, spoken(key)),
    html("dd", {}, written(card[key])),
  ]);
  return panel("How it was made", html("dl", { class: "record" }, entries));
}

function data({ credit, sources = [] }) {
  const files = sources.map(({ file, rows, sha256 }) => [file, count(rows), sha256.slice(0, 12)]);
  const summary = html("summary", {}, `${files.length} source file${files.length === 1 ? "" : "s"}`);
  const details = html("details", {}, summary, table(["", "Rows", "SHA-256"], files));
  return panel("Data", credit ? html("p", {}, credit) : "", details);
}

export function cardColumns(card) {
  const columns = [
    [card.calibration && calibration(card), card.data && data(card.data)],
    [card.metrics && metrics(card), card.confusion && confusion(card), facts(card)],
  ];
  return columns
    .map((panels) => panels.filter(Boolean))
    .filter((panels) => panels.length)
    .map((panels) => html("div", { class: "stack" }, panels));
}
