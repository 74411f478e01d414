// What the browser keeps between visits: the text, the choices and the edits.
import { $ } from "./dom.js";

const PREFIX = "dragoman 1 "; // The number is the version of what is stored.
const held = new Map(); // The page goes on working where the browser refuses to store.

storing(() => {
  for (const [name, value] of Object.entries(localStorage)) {
    if (name.startsWith(PREFIX)) held.set(name.slice(PREFIX.length), JSON.parse(value));
  }
});

export const recall = (name) => held.get(name);
export const recallAll = () => [...held];

/** Keeping nothing forgets. */
export function keep(name, value) {
  if (value === undefined) held.delete(name);
  else held.set(name, value);
  storing(() => (held.has(name) ? localStorage.setItem(PREFIX + name, JSON.stringify(value)) : localStorage.removeItem(PREFIX + name)));
}

/** Returns a function that brings it all back. */
export function forgetAll() {
  const before = recallAll();
  held.clear();
  storing(() => Object.keys(localStorage).filter((name) => name.startsWith(PREFIX)).forEach((name) => localStorage.removeItem(name)));
  $("#not-kept").hidden = true;
  return () => before.forEach(([name, value]) => keep(name, value));
}

/** A browser throws when its store is full or switched off. */
export function storing(use) {
  try {
    use();
  } catch {
    $("#not-kept").hidden = false;
  }
}
