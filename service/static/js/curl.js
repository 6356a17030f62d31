// The command that makes the request for the inputs as they are now.

import { html, show } from "./dom.js";

// Within single quotes a shell expands nothing, and only the quote itself needs escaping.
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function command({ url, body, key }) {
  const lines = [`curl ${quoted(url)}`];
  if (key) lines.push('-H "Authorization: Bearer $API_KEY"');
  if (body) lines.push("-H 'Content-Type: application/json'", `-d ${quoted(body)}`);
  return lines.join(" \\\n  ");
}

export function showCurl(panel, request) {
  show(panel, [request && command(request)], (text) => [
    html("h2", {}, "The same with curl"),
    // Browsers offer the clipboard only over HTTPS and on localhost.
    navigator.clipboard && copyButton(text),
    html("pre", {}, text),
  ]);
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
