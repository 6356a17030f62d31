// How each field of a shot moves its probability away from the average shot's.

import { html } from "./dom.js";
import { percent, side, signed, spoken } from "./format.js";

const sigmoid = (logOdds) => 1 / (1 + Math.exp(-logOdds));

function row(name, bar, change, logOdds) {
  const cells = [bar, change, percent(sigmoid(logOdds), 1)].map((cell) => html("td", {}, cell));
  return html("tr", {}, html("th", { scope: "row" }, name), cells);
}

export function showContributions(table, { bias, contributions }, shot) {
  const given = Object.entries(contributions).filter(
    ([field]) => field === "location" || field in shot,
  );
  const longest = Math.max(0.6, ...given.map(([, change]) => Math.abs(change)));
  const headings = ["", "miss · make", "Log-odds", "Chance"];
  const rows = [
    html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading))),
    row("Average shot", "", signed(bias), bias),
  ];
  let logOdds = bias;
  for (const [field, change] of given) {
    logOdds += change;
    const bar = html("div", { class: `bar ${side(change)}`, "--size": Math.abs(change) / longest });
    rows.push(row(spoken(field), html("div", { class: "axis" }, bar), signed(change), logOdds));
  }
  table.replaceChildren(...rows);
}
