// Building elements. Strings only ever become text nodes, so nothing is parsed as markup.

export const byId = (id) => document.getElementById(id);

/** Call after any change of state: main.js then draws the view from it. */
export const redraw = () => dispatchEvent(new Event("redraw"));

export function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    // The content security policy forbids a style attribute, but not setting a property.
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
}

function filled(element, attributes, children) {
  set(element, attributes);
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const builtFrom = new WeakMap();

/**
 * Fills `element` with `build(...sources)`, or empties it while a source is undefined.
 * The same sources leave it untouched, which keeps focus and selected text.
 */
export function show(element, sources, build = String) {
  if (builtFrom.get(element)?.every((source, index) => source === sources[index])) return;
  builtFrom.set(element, sources);
  element.replaceChildren();
  if (!sources.includes(undefined)) filled(element, {}, [build(...sources)]);
}
