// Calls to the service. A request is {url, body}, so that curl.js can show the very one sent.

import { askForKey, keyHeaders } from "./key.js";

/** Paths are relative, so the page also works behind a proxy that adds a prefix. */
export function request(path, query = {}, body = undefined) {
  const url = new URL(path, document.baseURI);
  url.search = new URLSearchParams(query);
  return { url: url.href, body: JSON.stringify(body) };
}

export const aboutModel = (name, part = "") => request(`models/${encodeURIComponent(name)}${part}`);

export async function send({ url, body }) {
  const headers = { "Content-Type": "application/json", ...keyHeaders() };
  const response = await fetch(url, { method: body ? "POST" : "GET", headers, body }).catch(() => {
    throw new Error("The service did not answer. Check that it is running.");
  });
  if (response.ok) return response.json();
  if (response.status === 401) {
    await askForKey();
    return send({ url, body });
  }
  // A proxy's error page may not be JSON.
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail?.[0]?.msg ?? `The service answered ${response.status}.`);
}
