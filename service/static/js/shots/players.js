// A box that suggests players. The highlighted one is used at once, so half a name is never sent.

import { address, change } from "../address.js";
import { html, set } from "../dom.js";

const MOST_SUGGESTIONS = 6;

function words(name) {
  const plain = name
    .normalize("NFD")
    .replace(/[\p{M}'’.]/gu, "")
    .toLowerCase();
  return plain.split(/[\s,-]+/).filter(Boolean);
}

/** The names with a word that starts with each typed word. Whole words rank first. */
function suggest(text, players) {
  const typed = words(text);
  const matches = players.flatMap((name) => {
    const own = words(name);
    if (!typed.length || !typed.every((part) => own.some((word) => word.startsWith(part))))
      return [];
    const isExact = own.join() === typed.join();
    return { name, rank: isExact ? Infinity : typed.filter((part) => own.includes(part)).length };
  });
  // The sort is stable, and the roster lists players with the most shots first.
  matches.sort((one, other) => other.rank - one.rank);
  return matches.slice(0, MOST_SUGGESTIONS).map(({ name }) => name);
}

/** Makes `input` a combo box over `players()`, and gives its list. */
export function suggestPlayers(input, players) {
  const list = html("ul", { id: `${input.id}-list`, role: "listbox", "aria-label": "Players" });
  let [names, active] = [[], 0];

  function offer(offered, index = 0) {
    [names, active] = [offered, index];
    const option = (name, row) => {
      const onclick = () => choose(name);
      const attributes = {
        id: `${list.id}-${row}`,
        role: "option",
        "aria-selected": row === active,
      };
      return html("li", { ...attributes, onclick }, name);
    };
    list.replaceChildren(...names.map(option));
    input.ariaExpanded = names.length > 0;
    set(input, { "aria-activedescendant": list.children[active]?.id ?? "" });
  }

  function preview(offered, index) {
    offer(offered, index);
    change({ [input.name]: names[active] ?? input.value.trim() });
  }

  function choose(name = "") {
    offer([]);
    input.value = name;
    change({ [input.name]: name });
  }

  set(input, { role: "combobox", "aria-controls": list.id, "aria-expanded": false });
  input.oninput = () => preview(suggest(input.value, players()));
  input.onblur = () => choose(address.values[input.name]);
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: names.length - 1 }[event.key];
    if (event.key === "Enter") choose(address.values[input.name]);
    if (event.key === "Escape") preview([]);
    if (step === undefined || !names.length) return;
    event.preventDefault();
    preview(names, (active + step) % names.length);
  };
  // Otherwise the box would lose focus, and close the list, before the click.
  list.onmousedown = (event) => event.preventDefault();
  return list;
}

/** A note from the service, with each player that it suggests as a button that fills `field`. */
export function withPlayerButtons(note, field, players) {
  return note.split(/(?<=[:,] )|(?=, |\.$)/).map((part) => {
    const name = players.find((player) => player === part || player === `${part}.`);
    const onclick = () => change({ [field]: name });
    return name ? html("button", { type: "button", class: "link", onclick }, part) : part;
  });
}
