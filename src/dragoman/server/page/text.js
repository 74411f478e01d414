// Translating as one types. The server cuts the text into sentences, and only the new ones are translated.
import { choices, directionOf, showDetected, sourceLanguage } from "./choices.js";
import { Latest } from "./client.js";
import { hideError, settings, showError } from "./connection.js";
import { $ } from "./dom.js";
import { editKey, handOnEdits, sendEdits } from "./edits.js";
import { Sentence } from "./sentence.js";
import { fromCodePoints } from "./spans.js";
import { wordsOf } from "./words.js";

const CHARACTERS_A_REQUEST = 1200; // A long text fills in from the top.
const MOST_RETRANSLATED = 50; // After a correction. More would keep Copy waiting.
export const DETAILS = { alignment: true, warnings: true, confidence: true, matches: true };

/** Those of the text as the server last cut it, and those on show, which lag until some are translated. */
let latest = [];
export let sentences = [];
let isCut = false;
let hasFailed = false;
const replaced = new WeakSet();
const work = new Latest((error) => {
  hasFailed = true;
  showError(error);
  announce();
});

export const isComplete = () => isCut && latest.every((one) => !one.isPending);
export const isWorking = () => !isComplete() && !hasFailed;
export const shareDone = () => (isCut ? latest.filter((one) => !one.isPending).length / latest.length : 0);
export const translation = () => sentences.map((one) => one.gap + one.text).join("");

/** Tells the rest of the page that the translation, or its progress, has changed. */
export const announce = () => dispatchEvent(new Event("translation"));

export function setUpText() {
  $("#source").addEventListener("beforeinput", ({ target: { value, selectionStart, selectionEnd } }) => {
    const selected = value.slice(selectionStart, selectionEnd);
    for (const one of latest) if (selected.includes(one.original)) replaced.add(one);
  });
}

export function refresh(delay = 0) {
  const text = $("#source").value;
  if ($("#mirror").textContent !== text) $("#mirror").replaceChildren(text);
  [isCut, hasFailed] = [false, false];
  announce();
  if (!settings) return;
  showLength([...text].length);
  const task = async (post) => {
    await cut(text, post);
    await translatePending(post);
  };
  work.run(task, text ? delay : 0);
}

/** Gives the server the edits that it lacks. What it learns from them may mend the sentences that follow. */
export async function learn() {
  for (const key of await sendEdits()) {
    const place = latest.findIndex((one) => one.key === key);
    if (place < 0 || !latest[place].machine) continue;
    const { machine, text, source } = latest[place];
    const dropped = wordsOf(machine.text).filter((word) => !text.includes(word));
    const isAffected = (one) => !one.edit && (one.source === source || dropped.some((word) => one.text.includes(word)));
    for (const one of latest.slice(place + 1).filter(isAffected).slice(0, MOST_RETRANSLATED)) one.isPending = true;
    if (isCut && !isComplete()) work.run(translatePending);
  }
  announce();
}

function showLength(length) {
  $("#count").textContent = length ? `${length.toLocaleString()} / ${settings.charLimit.toLocaleString()}` : "";
  $("#count").classList.toggle("over", length > settings.charLimit);
}

async function cut(text, post) {
  if ([...text].length > settings.charLimit) throw new Error("The text is too long for this box. Save it as a file, and drop that here.");
  const { source, target, model } = choices();
  const answer = text.trim() ? await post("sentences", { q: text, source, target, model }) : { sentences: [] };
  showDetected(answer.detectedLanguage?.language ?? null);
  const fields = { ...choices(), source: sourceLanguage() };
  const [old, seen, inText] = [new Map(latest.map((one) => [one.key, one])), new Map(), fromCodePoints(text)];
  const mirror = new DocumentFragment();
  let position = 0;
  const fresh = answer.sentences.map(({ source: span, text: joined, before }) => {
    seen.set(joined, (seen.get(joined) ?? 0) + 1);
    const [key, [start, end]] = [editKey(fields, joined, seen.get(joined)), inText(span)];
    const sentence = old.get(key) ?? new Sentence(key, joined);
    sentence.place(text.slice(start, end).toWellFormed(), before, fields);
    mirror.append(text.slice(position, start), sentence.nodes.source);
    position = end;
    return sentence;
  });
  $("#mirror").replaceChildren(mirror, text.slice(position));
  const staying = new Set(fresh);
  handOnEdits(latest.filter((one) => !staying.has(one) && !replaced.has(one)), fresh.filter((one) => !old.has(one.key)));
  for (const one of fresh) replaced.delete(one);
  [latest, isCut] = [fresh, true];
}

async function translatePending(post) {
  hasFailed = false;
  do {
    let room = CHARACTERS_A_REQUEST;
    const batch = latest.filter((one) => one.isPending && (room -= one.source.length) + one.source.length > 0);
    if (batch.length) {
      const answer = await post("translate", { ...batch[0].fields, ...DETAILS, q: batch.map((one) => one.source) });
      batch.forEach((one, index) => one.receive(Object.fromEntries(Object.entries(answer).map(([name, all]) => [name, all[index]]))));
    }
    show();
  } while (!isComplete());
  learn();
}

/** A sentence that stays is not moved, since that would take the caret out of it. */
function show() {
  sentences = latest;
  const [pane, units, { target }] = [$("#target"), new Set(sentences.map((one) => one.unit)), choices()];
  for (const unit of [...pane.children]) if (!units.has(unit)) unit.remove();
  let next = pane.firstChild;
  sentences.forEach((one, index) => {
    one.follow(sentences[index - 1]);
    if (one.unit === next) next = next.nextSibling;
    else pane.insertBefore(one.unit, next);
  });
  Object.assign(pane, { lang: target, dir: directionOf(target) });
  hideError();
  announce();
}
