// Editing a sentence where it stands. Only the open one is editable, so the rest can be selected as any text.
import { select, selectionIn } from "./caret.js";
import { post } from "./client.js";
import { showOutage } from "./connection.js";
import { $, setAttributes } from "./dom.js";
import { unfinished } from "./edits.js";
import { versionOf } from "./sentence.js";
import { announce, learn } from "./text.js";

const EDITABLE = { contenteditable: "plaintext-only", role: "textbox", "aria-describedby": "editing-help", autocapitalize: "off" };
const TYPING_PAUSE = 1000; // Letters that follow faster than this are undone together.

/** The open sentence, and the selection in it. The selection outlasts a visit to the buttons. */
export let sentence = null;
export let selection = [0, 0];
let past, future, lastTyped;
let isComposing = false;

/** Tells the card what happened: "opened", "typed", "composing", "moved", "replaced" or "closed". */
const report = (detail) => dispatchEvent(new CustomEvent("editing", { detail }));
const field = () => sentence.nodes.target;
const state = () => ({ edit: sentence.edit, selection });

export function setUpEditor() {
  const onField = (type, handle) => $("#target").addEventListener(type, (event) => sentence && field().contains(event.target) && handle(event));
  onField("input", onInput);
  onField("compositionstart", () => (isComposing = true));
  onField("compositionend", () => {
    isComposing = false;
    onInput();
  });
  // Drawing the words anew wipes the browser's own history, so the editor has one.
  onField("beforeinput", (event) => {
    if (!event.inputType.startsWith("history")) return noteSelection();
    event.preventDefault();
    travel(event.inputType === "historyUndo");
  });
  document.addEventListener("selectionchange", () => sentence && !isComposing && noteSelection() && report("moved"));
  addEventListener("translation", () => sentence && !sentence.unit.isConnected && close());
}

export function open(wanted, span) {
  if (wanted !== sentence) {
    // The card that closes may be above, and what was clicked must stay under the pointer.
    const top = wanted.nodes.target.getBoundingClientRect().top;
    close();
    scrollBy(0, wanted.nodes.target.getBoundingClientRect().top - top);
    [sentence, past, future, lastTyped] = [wanted, [], [], 0];
    unfinished.add(sentence.key);
    setAttributes(field(), { ...EDITABLE, "aria-label": `Translation of: ${sentence.source}` });
    for (const node of Object.values(sentence.nodes)) node.classList.add("chosen");
    selection = span;
    report("opened");
  }
  putCaret(span);
  report("moved");
}

export function close() {
  if (!sentence) return;
  const closed = sentence;
  if (closed.unit.contains(document.activeElement)) $("#target").focus({ preventScroll: true });
  if (selectionIn(field())) getSelection().removeAllRanges();
  for (const name of [...Object.keys(EDITABLE), "aria-label"]) field().removeAttribute(name);
  for (const node of Object.values(closed.nodes)) node.classList.remove("chosen");
  [sentence, isComposing] = [null, false];
  report("closed");
  unfinished.delete(closed.key);
  if (past.length) relink(closed);
  learn();
}

/** Puts another version in place of the open sentence's. */
export function replace(version, caret) {
  remember();
  lastTyped = 0;
  sentence.setEdit(version);
  redraw([caret, caret]);
  report("replaced");
}

export function travel(isBack) {
  const [from, to] = isBack ? [past, future] : [future, past];
  if (!from.length) return;
  to.push(state());
  const wanted = from.pop();
  lastTyped = 0;
  sentence.setEdit(wanted.edit);
  redraw(wanted.selection);
  report("replaced");
}

/** Asks for the word links of the user's own wording. */
export async function relink(edited) {
  const { source: q, text, fields } = edited;
  if (!edited.edit || !text.trim()) return;
  const answer = await post("align", { ...fields, q, translation: text }).catch(showOutage);
  if (!answer || edited.edit?.text !== text || (edited === sentence && isComposing)) return;
  edited.setEdit({ ...edited.edit, links: versionOf(q, { ...answer, translatedText: text }).links });
  edited.draw();
}

function onInput() {
  // A sentence is one line. A browser leaves a break in one that was emptied.
  const text = field().textContent.replace(/^\n$/, "").replace(/[\r\n]/g, " ");
  if (text !== sentence.text) {
    if (Date.now() - lastTyped > TYPING_PAUSE) remember();
    lastTyped = Date.now();
    sentence.setEdit(sentence.reworded(text));
  }
  noteSelection();
  // An input method would lose the letters that it is composing.
  if (!isComposing) redraw(selection.map((place) => Math.min(place, text.length)));
  report(isComposing ? "composing" : "typed");
}

function remember() {
  past.push(state());
  future = [];
}

function redraw(span) {
  sentence.draw();
  putCaret(span);
  announce();
}

function putCaret(span) {
  selection = span;
  field().focus({ preventScroll: true });
  select(field(), span);
}

/** Whether it has changed. */
export function noteSelection() {
  const before = selection;
  selection = selectionIn(field()) ?? selection;
  return selection.join() !== before.join();
}
