// The one way to load something: a view says what it wants at every draw, and shows what there is.

import { send } from "./api.js";
import { redraw } from "./dom.js";

const TIMEOUT_MS = 10_000;
const RETRY_MS = 1500;
// An older request gets this long to finish. With no grace, a drag would cancel every answer.
const GRACE_MS = 200;
// These refuse the input itself, so sending it again would not help.
const FINAL_STATUSES = [400, 413, 422];

const same = (one, other) => ["url", "body", "key", "id"].every((at) => one?.[at] === other?.[at]);

export class Query {
  reply; // The latest from the wanted model, though perhaps for older inputs.
  answered; // The request that `reply` belongs to.
  error; // Why the wanted request failed.
  #wanted;
  #flight;
  #grace;
  #endedAt = 0;
  #overtakenAt = -Infinity;
  #lifetime;

  /** A reply older than `lifetime` milliseconds is fetched again. */
  constructor(lifetime = Infinity) {
    this.#lifetime = lifetime;
  }

  /** "following" means that replies keep coming, a step behind the inputs, as in a drag. */
  get state() {
    if (this.error) return "failed";
    if (same(this.#wanted, this.answered)) return "current";
    return performance.now() - this.#overtakenAt < GRACE_MS ? "following" : "busy";
  }

  /** Sends `request` if it is new, or due to be sent again. Without one, forgets everything. */
  want(request) {
    if (same(request, this.#wanted)) {
      if (this.#isDue()) this.refresh();
      return;
    }
    if (!request || request.id !== this.answered?.id) this.reply = this.answered = undefined;
    this.#wanted = request;
    this.error = undefined;
    if (this.#flight) this.#grace ??= setTimeout(() => this.#send(), GRACE_MS);
    else this.#send();
  }

  refresh() {
    if (!this.#flight) this.#send();
  }

  #isDue() {
    const age = performance.now() - this.#endedAt;
    if (!this.error) return age > this.#lifetime;
    return age > RETRY_MS && !FINAL_STATUSES.includes(this.error.status);
  }

  async #send() {
    clearTimeout(this.#grace);
    this.#flight?.abort();
    this.#flight = this.#grace = undefined;
    const request = this.#wanted;
    if (!request) return;

    const flight = (this.#flight = new AbortController());
    const timeout = setTimeout(() => flight.abort(), TIMEOUT_MS);
    const { reply, error } = await send(request, flight.signal);
    clearTimeout(timeout);
    if (flight !== this.#flight) return;

    this.#flight = undefined;
    this.#endedAt = performance.now();
    const isWantedModel = this.#wanted && request.id === this.#wanted.id;
    if (reply && isWantedModel) [this.reply, this.answered] = [reply, request];
    const isOvertaken = !same(request, this.#wanted);
    this.#overtakenAt = isOvertaken && reply ? this.#endedAt : -Infinity;
    if (isOvertaken) this.#send();
    else this.error = error;
    // The list of models says which files are served, and whether the key is good.
    const isSwapped = reply?.model && reply.model !== request.id;
    if (request.id && (isSwapped || error?.status === 401)) dispatchEvent(new Event("outdated"));
    redraw();
  }
}

/** Marks `element` with the worst state of the queries it shows, and gives the first error. */
export function mark(element, ...queries) {
  const states = queries.map((query) => query.state);
  const state =
    ["failed", "busy", "following"].find((worst) => states.includes(worst)) ?? "current";
  element.dataset.state = state;
  element.ariaBusy = state !== "current";
  return queries.find((query) => query.error)?.error;
}
