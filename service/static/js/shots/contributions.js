// How each field of a shot moves its probability away from the average shot's.

import { html } from "../dom.js";
import { percent, side, signed, spoken } from "../format.js";
import { titleOf } from "./form.js";

// A bar of this many log-odds fills its half, unless another is longer.
const FULL_BAR = 0.6;

const sigmoid = (logOdds) => 1 / (1 + Math.exp(-logOdds));

function row(name, bar, change, logOdds) {
  const cells = [bar, change, percent(sigmoid(logOdds), 1)].map((cell) => html("td", {}, cell));
  return html("tr", {}, html("th", { scope: "row" }, name), cells);
}

export function contributionRows({ bias, contributions }, shot, fields) {
  const titles = Object.fromEntries(fields.map((field) => [field.name, titleOf(field)]));
  const given = Object.entries(contributions).filter(
    ([name, change]) => name === "location" || name in shot || change !== 0,
  );
  const longest = Math.max(FULL_BAR, ...given.map(([, change]) => Math.abs(change)));
  const headings = ["", "miss · make", "Log-odds", "Chance"];
  const rows = [
    html(
      "tr",
      {},
      headings.map((heading) => html("th", { scope: "col" }, heading)),
    ),
    row("Average shot", "", signed(bias), bias),
  ];
  let logOdds = bias;
  for (const [name, change] of given) {
    logOdds += change;
    const bar = html("div", { class: `bar ${side(change)}`, "--size": Math.abs(change) / longest });
    const axis = html("div", { class: "axis" }, bar);
    rows.push(row(titles[name] ?? spoken(name), axis, signed(change), logOdds));
  }
  return rows;
}
