// The command that makes the same request.

import { html } from "./dom.js";
import { hasKey } from "./key.js";

// Within single quotes a shell expands nothing, and only the quote itself needs escaping.
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function command({ url, body }) {
  const lines = [`curl ${quoted(url)}`];
  if (hasKey()) lines.push('-H "Authorization: Bearer $API_KEY"');
  if (body) lines.push("-H 'Content-Type: application/json'", `-d ${quoted(body)}`);
  return lines.join(" \\\n  ");
}

export function showCurl(panel, request) {
  const text = command(request);
  panel.replaceChildren(html("h2", {}, "The same with curl"), html("pre", {}, text));
  // Browsers offer the clipboard only over HTTPS and on localhost.
  if (navigator.clipboard) panel.append(copyButton(text));
}

function copyButton(text) {
  const button = html("button", { type: "button" }, "Copy");
  button.onclick = () =>
    navigator.clipboard.writeText(text).then(
      () => (button.textContent = "Copied"),
      () => (button.textContent = "Not allowed"),
    );
  return button;
}
