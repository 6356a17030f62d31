// A model's card as panels. Cards differ by task and age, so only what is there is drawn.

import { html } from "../dom.js";
import { count, counted, percent, spoken, sum } from "../format.js";
import { calibrationPlot } from "./calibration.js";
import { CANDIDATES, FACTS, METRICS, PARTS, SETTINGS } from "./terms.js";

const panel = (title, ...parts) => html("div", { class: "panel" }, html("h2", {}, title), parts);
const aside = (words) => html("p", { class: "aside" }, words);

function table(headings, rows, attributes = {}) {
  const row = ([name, ...cells]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      cells.map((cell) => html("td", {}, cell)),
    );
  const head = html(
    "tr",
    {},
    headings.map((heading) => html("th", { scope: "col" }, heading)),
  );
  return html("table", attributes, head, rows.map(row));
}

function written(value) {
  if (Number.isInteger(value)) return count(value);
  if (typeof value === "number") return String(Number(value.toPrecision(3)));
  if (value === null || typeof value !== "object") return String(value);
  if (Array.isArray(value)) return value.map(written).join(", ");
  return Object.entries(value)
    .map(([name, part]) => `${name} ${written(part)}`)
    .join(" · ");
}

// A metric can be undefined, as AUC is when the held-out rows share one label.
function figure(metrics, key) {
  if (metrics?.[key] == null) return "–";
  return key === "accuracy" ? percent(metrics[key], 1) : metrics[key].toFixed(3);
}

function calibration({ calibration: bins, labels }) {
  const reading =
    "Points on the dashed line mean that the probabilities can be taken at their word. " +
    "Whiskers are 95% intervals.";
  return panel("Calibration on held-out rows", calibrationPlot(bins, labels[0]), aside(reading));
}

function metrics(card) {
  const rows = Object.entries(METRICS).map(([key, [name, meaning]]) => [
    [name, aside(meaning)],
    figure(card.metrics, key),
    figure(card.base_rate_metrics, key),
  ]);
  const base =
    card.base_rate &&
    `The base rate always answers ${percent(card.base_rate, 1)} ${card.labels[0]}.`;
  return panel("Held-out results", table(["", "This model", "Base rate"], rows), aside(base));
}

function candidates(card) {
  const rows = card.candidates.map(({ name, kept, metrics }) => [
    `${CANDIDATES[name] ?? spoken(name)}${kept ? " (kept)" : ""}`,
    figure(metrics, "accuracy"),
    figure(metrics, "log_loss"),
  ]);
  const how = "The choice was made on validation rows. These figures are from the held-out rows.";
  const caveat = "The starting model had trained on nearly all of them, which flatters it.";
  const words = aside(card.parent?.in_sample ? `${how} ${caveat}` : how);
  return panel("What was tried", table(["", "Accuracy", "Log loss"], rows), words);
}

function tracking({ tracking: { test_rows: rows, ...results } }) {
  const row = (name, key) => [
    name,
    figure(results[key], "accuracy"),
    figure(results[key], "log_loss"),
  ];
  const both = [row("Without them", "without"), row("With them", "with")];
  const which = aside(`On ${counted(rows, "held-out shot")} that were tracked.`);
  return panel(
    "Defender and other tracking fields",
    table(["", "Accuracy", "Log loss"], both),
    which,
  );
}

function confusion({ confusion: counts, labels }) {
  const headings = ["", ...labels.map((label) => `Predicted ${label}`), "In all"];
  const totals = labels.map((_, column) => sum(counts.map((row) => row[column])));
  const names = [...labels.map((label) => `Actual ${label}`), "In all"];
  const rows = [...counts, totals].map((row, index) => [
    names[index],
    ...[...row, sum(row)].map(count),
  ]);
  return panel("Right and wrong", table(headings, rows, { class: "totalled" }));
}

function making(card) {
  const entries = [
    ...Object.entries(FACTS).map(([key, name]) => [name, card[key]]),
    ["Started from", card.parent?.id],
    ...Object.entries(card.settings ?? {}).map(([key, value]) => [
      SETTINGS[key] ?? spoken(key),
      value,
    ]),
    ["Libraries", card.versions],
  ];
  const pairs = entries
    .filter(([, value]) => value != null)
    .map(([name, value]) => [html("dt", {}, name), html("dd", {}, written(value))]);
  return panel("How it was made", html("dl", { class: "record" }, pairs));
}

const rowsRead = ({ sources = [] }) => sum(sources.map((source) => source.rows));

/** Every row that was read, once. `refit` counts rows again, and `left_out` is listed by reason. */
function rowCounts({ data, rows: { refit, left_out, ...parts } = {} }) {
  const counts = [
    ...Object.entries(parts).map(([key, rows]) => [PARTS[key] ?? spoken(key), rows]),
    ...Object.entries(data.left_out ?? {}).map(([reason, rows]) => [`Left out: ${reason}`, rows]),
  ].filter(([, rows]) => rows);
  // Two files can describe one row, as a tracking log and its season's shots do.
  const joined = rowsRead(data) - sum(counts.map(([, rows]) => rows));
  if (counts.length && joined > 0) counts.push(["Joined to a row of another file", joined]);
  counts.push(["In all", sum(counts.map(([, rows]) => rows))]);
  const listed = counts.map(([name, rows]) => [name, count(rows)]);
  return counts.length > 1 && table(["", "Rows"], listed, { id: "row-counts", class: "totalled" });
}

function data(card) {
  const { credit, sources = [] } = card.data;
  const files = sources.map(({ file, rows, sha256 }) => [file, count(rows), sha256.slice(0, 12)]);
  const rows = counted(rowsRead(card.data), "row");
  const summary = html("summary", {}, `${counted(files.length, "file")} with ${rows}`);
  const details = html("details", {}, summary, table(["", "Rows", "SHA-256"], files));
  return panel("Data", html("p", {}, credit), rowCounts(card), files.length > 0 && details);
}

export function cardColumns(card) {
  const columns = [
    [
      card.metrics && metrics(card),
      card.candidates && candidates(card),
      card.tracking?.with && tracking(card),
      card.data && data(card),
    ],
    [card.calibration && calibration(card), card.confusion && confusion(card), making(card)],
  ];
  return columns
    .filter((panels) => panels.some(Boolean))
    .map((panels) => html("div", { class: "stack" }, panels));
}
