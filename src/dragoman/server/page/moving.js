// Going to a sentence, and to the next thing to check, by pointer or by keyboard.
import { bringIntoView } from "./card.js";
import { offsetIn } from "./caret.js";
import { $ } from "./dom.js";
import { close, noteSelection, open, relink, selection, sentence, travel } from "./editor.js";
import { takeRest } from "./offers.js";
import { placeOf } from "./sentence.js";
import { announce, learn, sentences } from "./text.js";

const pane = $("#target");
let last = null; // The sentence that was open last.

export function setUpMoving() {
  addEventListener("click", onClick);
  pane.addEventListener("keydown", onKey);
  addEventListener("keydown", (event) => {
    if (event.key !== "F8" || $("#explorer").open) return;
    event.preventDefault();
    goToCheck(event.shiftKey);
  });
  $("#check").onclick = () => goToCheck(false);
  // Not on losing the focus: the card would close between a press and its release, and the click would miss.
  addEventListener("keyup", ({ key, target }) => key === "Tab" && !isWithinEditor([target]) && close());
  addEventListener("editing", () => (last = sentence ?? last));
  addEventListener("translation", showCount);
}

const isWithinEditor = (path) => path.some((node) => node.closest?.("#card, #check, #explorer, .sentence.chosen") || node.id === "card");

function showCount() {
  const count = sentences.reduce((sum, one) => sum + one.checks.length, 0);
  $("#check").hidden = !count;
  $("#check-count").textContent = count;
}

function onClick(event) {
  const { target } = event;
  if (target.dataset?.outdated) return settleOutdated(placeOf.get(target.parentNode).sentence, target.dataset.outdated === "keep");
  const field = target.closest?.("#target .sentence") ?? target.closest?.("#target .badge")?.parentNode.previousSibling;
  if (!field) return isWithinEditor(event.composedPath()) || close();
  const clicked = placeOf.get(field).sentence;
  if (clicked === sentence || isSelecting(event)) return;
  // A doubtful word is selected, so that typing replaces it.
  const point = document.caretPositionFromPoint?.(event.clientX, event.clientY);
  const caret = field.contains(point?.offsetNode ?? null) ? offsetIn(field, point.offsetNode, point.offset) : (placeOf.get(target)?.span?.[1] ?? 0);
  open(clicked, target.matches(".doubt") ? placeOf.get(target).span : [caret, caret]);
}

/** A finger selects by a long press, which is no click. A selection that it left behind must not cost a tap. */
const isSelecting = ({ pointerType }) => pointerType !== "touch" && matchMedia("(hover)").matches && !getSelection().isCollapsed;

function settleOutdated(outdated, isKept) {
  outdated.setEdit(isKept ? outdated.reworded(outdated.text) : undefined);
  outdated.draw();
  pane.focus({ preventScroll: true });
  relink(outdated);
  announce();
  learn();
}

function onKey(event) {
  if (event.isComposing || event.keyCode === 229) return; // These keys are the input method's.
  const { key, shiftKey, ctrlKey, metaKey, altKey, target } = event;
  if (key === "Escape") return close();
  if (target === pane && key === "Enter") goTo(sentences.includes(last) ? last : sentences[0], [0, 0]);
  else if (target === pane && key === "a" && (ctrlKey || metaKey)) getSelection().selectAllChildren(pane);
  else if (target !== sentence?.nodes.target || altKey) return;
  else if ((ctrlKey || metaKey) && ["z", "y"].includes(letterOf(event))) travel(letterOf(event) === "z" && !shiftKey);
  else if (key === "Enter") step(shiftKey ? -1 : 1) || close();
  else if (shiftKey || !(key === "Tab" ? takeRest() : crossEdge(key))) return;
  event.preventDefault();
}

/** On a keyboard with no Latin letters, a shortcut goes by the key's place. */
const letterOf = ({ key, code }) => (/^[a-z]$/i.test(key) ? key : code.replace("Key", "")).toLowerCase();

function crossEdge(key) {
  const forward = { ArrowRight: 1, ArrowLeft: -1 }[key] * (pane.dir === "rtl" ? -1 : 1);
  noteSelection();
  const edge = forward > 0 ? sentence.text.length : 0;
  return Boolean(forward) && selection.every((place) => place === edge) && step(forward, forward < 0);
}

function step(distance, toEnd = false) {
  const next = sentences[sentences.indexOf(sentence) + distance];
  return goTo(next, Array(2).fill(toEnd ? next?.text.length : 0));
}

function goToCheck(isBack) {
  const checks = sentences.flatMap((one, index) => one.checks.map((span) => ({ one, span, order: [index, span[0]] })));
  const here = [sentences.indexOf(last), selection[0]];
  const side = ({ order }) => Math.sign(order[0] - here[0] || order[1] - here[1]);
  const next = isBack ? (checks.findLast((one) => side(one) < 0) ?? checks.at(-1)) : (checks.find((one) => side(one) > 0) ?? checks[0]);
  goTo(next?.one, next?.span);
}

function goTo(wanted, span) {
  if (!wanted?.machine) return false;
  open(wanted, span);
  bringIntoView();
  return true;
}
