// The card under the open sentence: its original, the memory's match, and alternatives for the whole sentence.
import { Latest } from "./client.js";
import { showOutage } from "./connection.js";
import { $, element } from "./dom.js";
import { close, relink, replace, sentence } from "./editor.js";
import { openExplorer } from "./explorer.js";
import { percent } from "./sentence.js";
import { differences, withNewWords } from "./words.js";

const ALTERNATIVES = 3;
const SCROLL_DELAY = 400; // Longer than a double click, and than a phone takes to raise its keyboard.
const card = $("#card");
const requests = new Latest(showOutage);
let texts = [];
let scrolling;

export function setUpCard() {
  $("#done").onclick = close;
  $("#explain").onclick = () => openExplorer(sentence);
  // A click on a button must not take the caret, or a phone's keyboard, away from the sentence.
  card.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
  // The card grows as the offers come in.
  new ResizeObserver(() => {
    clearTimeout(scrolling);
    scrolling = setTimeout(() => sentence && bringIntoView(), SCROLL_DELAY);
  }).observe(card);
  addEventListener("editing", ({ detail }) => {
    if (detail === "opened") show();
    else if (detail === "closed") hide();
    else if (detail === "replaced") offerAlternatives();
    else if (detail !== "moved") $("#alternatives").hidden = true; // Whoever types wants the completion.
  });
}

/** The attributes of text in the translation's language, within the card, which is in English. */
export const inTarget = () => ({ lang: $("#target").lang, dir: $("#target").dir });

/** Where both do not fit, the sentence comes first. */
export function bringIntoView() {
  for (const node of [card, sentence.nodes.target]) node.scrollIntoView({ block: "nearest" });
}

/** On a phone, and far down a long text, the original is not beside its translation. */
function isOriginalNear() {
  const [ours, theirs] = [sentence.nodes.target, sentence.nodes.source].map((node) => node.getBoundingClientRect());
  const isStacked = $("#source").getBoundingClientRect().left === $("#target").getBoundingClientRect().left;
  return !isStacked && Math.abs(ours.top - theirs.top) < innerHeight / 5;
}

function show() {
  const { answer, fields, source: q, machine } = sentence;
  sentence.unit.append(card);
  card.hidden = false;
  $("#original").hidden = isOriginalNear();
  $("#confidence").textContent = sentence.edit || answer.confidence == null ? "" : `Confidence ${percent(answer.confidence)}`;
  showMatch(answer.matches?.[0]);
  texts = [machine.text];
  offerAlternatives();
  requests.run(async (post) => {
    const { translatedText, alternatives } = await post("translate", { ...fields, q, alternatives: ALTERNATIVES });
    texts = [...new Set([machine.text, translatedText, ...alternatives])].slice(0, ALTERNATIVES + 1);
    if (!$("#alternatives").hidden) offerAlternatives();
  });
}

function hide() {
  requests.cancel();
  card.hidden = true;
  document.body.append(card);
}

function showMatch(match) {
  $("#match").hidden = !match;
  if (!match) return;
  $("#match-title").textContent = `Memory, ${percent(match.similarity)}`;
  $("#match-source").replaceChildren(...differences(match.source, sentence.source));
  $("#match-target").replaceChildren(choice(match.target, [match.target]));
}

function offerAlternatives() {
  const others = texts.filter((text) => text !== sentence.text);
  $("#alternatives").replaceChildren(...others.map((text) => choice(text, withNewWords(sentence.text, text))));
  $("#alternatives").hidden = false;
}

function choice(text, nodes) {
  const onclick = () => {
    // The warnings stay, since another wording most likely has the same fault.
    const version = { ...sentence.reworded(text), warnings: sentence.version.warnings };
    replace(text === sentence.machine.text ? sentence.machine : version, text.length);
    relink(sentence);
  };
  return element("button", { onclick, ...inTarget() }, ...nodes);
}
