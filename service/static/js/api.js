// Calls to the service. A request is a plain value, so it can be compared, and shown as curl.

import { kept } from "./tab.js";

/** Paths are relative, so the page also works behind a proxy that adds a prefix. */
export function request(path, query = {}, body = undefined) {
  const url = new URL(path, document.baseURI);
  url.search = new URLSearchParams(query);
  return { url: url.href, body: JSON.stringify(body), key: kept("api-key") };
}

// `model` is an entry of GET /models. Its id changes with its file, and so does the request.
export function toModel({ name, model: id }, path, body) {
  return { ...request(path, { model: name }, body), id };
}

export function aboutModel({ name, model: id }, part = "") {
  return { ...request(`models/${encodeURIComponent(name)}${part}`), id };
}

/** Gives {reply} or {error}. An error has a message, and may have a status and a field. */
export async function send({ url, body, key }, signal) {
  const headers = { "Content-Type": "application/json" };
  // A header is bytes, and the service compares them with the key's UTF-8.
  if (key)
    headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}`;
  try {
    const method = body ? "POST" : "GET";
    const response = await fetch(url, { method, headers, body, signal, cache: "no-store" });
    return response.ok ? { reply: await response.json() } : { error: await refusal(response) };
  } catch {
    const what = signal.aborted ? "is taking too long" : "did not answer";
    return { error: { message: `The service ${what}. Trying again…` } };
  }
}

async function refusal(response) {
  const { status } = response;
  if (status === 401) return { status, message: "The service needs a valid API key." };
  // A proxy's error page may not be JSON.
  const fault = (await response.json().catch(() => null))?.detail?.[0];
  const message = fault?.msg ?? `The service answered ${status}. Trying again…`;
  return { status, message, field: fault?.loc?.at(-1) };
}
