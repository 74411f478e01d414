// The user's edits: kept in the browser by sentence, and sent to the server's corrections if it keeps any.
import { Outage, post } from "./client.js";
import { settings, showError } from "./connection.js";
import { keep, recall, recallAll } from "./kept.js";
import { likeness } from "./words.js";

const MOST_EDITS = 2000; // Each takes about a kilobyte of the five megabytes that a browser gives a site.
const LEAST_LIKENESS = 0.5;
const PREFIX = "edit ";
let sending = Promise.resolve();
/** An edit is not finished while its sentence is open. */
export const unfinished = new Set();

export const editKey = ({ source, target }, text, repetition) => PREFIX + JSON.stringify([source, target, text, repetition]);
const partsOf = (key) => JSON.parse(key.slice(PREFIX.length));
const allEdits = () => recallAll().filter(([name]) => name.startsWith(PREFIX)).sort(([, a], [, b]) => a.time - b.time);
const isServed = (from, to) => settings.models.some(({ pairs }) => pairs.some((pair) => pair.join() === [from, to].join()));

export function forgetOldestEdits() {
  for (const [key] of allEdits().slice(0, -MOST_EDITS)) keep(key, undefined);
}

/** Mending a word of the original must not cost its translation, so the changed sentence inherits the edit. */
export function handOnEdits(gone, arrived) {
  for (const old of gone.filter((one) => one.edit)) {
    const languagesOf = (one) => partsOf(one.key).slice(0, 2).join();
    const isHeir = (one) => !one.edit && languagesOf(one) === languagesOf(old) && likeness(old.edit.source, one.source) >= LEAST_LIKENESS;
    arrived.find(isHeir)?.setEdit({ ...old.edit, links: [], isUnsent: false });
    if (old.isOutdated) old.setEdit(undefined); // The sentence that it was written for still has it.
  }
}

/** Gives the keys of those that were sent. One that fails stays unsent, and is tried again the next time. */
export function sendEdits() {
  sending = sending.then(async () => {
    const sent = [];
    for (const [key, edit] of allEdits()) {
      if (!edit.isUnsent || unfinished.has(key) || !edit.text.trim()) continue;
      const [source, target, q] = partsOf(key);
      if (!settings.suggestions || !isServed(source, target)) continue;
      try {
        await post("suggest", { q, s: edit.text, source, target });
      } catch (error) {
        error.message = `A correction was not saved on the server. ${error.message}`;
        showError(error);
        if (error instanceof Outage) break;
        continue;
      }
      if (recall(key)?.text === edit.text) keep(key, { ...recall(key), isUnsent: false });
      sent.push(key);
    }
    return sent;
  });
  return sending;
}
