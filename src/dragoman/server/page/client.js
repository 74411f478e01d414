// Talking to the server.
import { $ } from "./dom.js";

/** A failure that will pass by itself, once the server is back or less busy. */
export class Outage extends Error {}

const OUTAGES = [429, 502, 503, 504]; // A proxy answers the last three for a server that is down.

export async function call(path, options, read = (response) => response.json()) {
  let response, body;
  try {
    response = await fetch(path, options);
    body = response.ok ? await read(response) : await response.json().catch(() => null);
  } catch {
    throw new Outage("The server cannot be reached. Is it still running?");
  }
  if (response.ok) return body;
  const Failure = OUTAGES.includes(response.status) ? Outage : Error;
  throw new Failure(body?.error ?? `The server answered with status ${response.status}.`);
}

export function post(path, fields, signal) {
  // Half an emoji can be pasted, and the server refuses it.
  const mended = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
  const body = JSON.stringify({ ...fields, api_key: $("#key").value }, mended);
  return call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
}

export function upload(path, fields, signal) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...fields, api_key: $("#key").value })) body.append(name, value);
  return call(path, { method: "POST", body, signal });
}

/** A line of tasks in which only the newest counts. An older one is aborted, and never hears its answer. */
export class Latest {
  #controller;
  #timer;

  constructor(onError) {
    this.onError = onError;
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#controller?.abort();
  }

  /** `task` is given a `post` of its own to call. */
  run(task, delay = 0) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    const ownPost = async (path, fields) => {
      const answer = await post(path, fields, signal);
      signal.throwIfAborted();
      return answer;
    };
    this.#timer = setTimeout(() => task(ownPost).catch((error) => signal.aborted || this.onError(error)), delay);
  }
}
