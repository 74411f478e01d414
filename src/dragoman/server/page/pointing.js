// Lighting the counterparts of the word under the pointer or the caret.
import { $ } from "./dom.js";
import { selection, sentence } from "./editor.js";
import { placeOf } from "./sentence.js";

const [source, mirror] = [$("#source"), $("#mirror")];
let lit = [];

export function setUpPointing() {
  for (const pane of [source, $("#target")]) {
    // Only for a mouse: a phone takes a tap that changes the page for a hover, and sends no click.
    pane.addEventListener("pointermove", (event) => event.pointerType === "mouse" && light(wordUnder(event)));
    pane.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && light(null));
  }
  source.addEventListener("keyup", ({ key }) => light(/^(Arrow|Home|End)/.test(key) && sourceWordAt(source.selectionStart)));
  source.addEventListener("blur", () => light(null));
  addEventListener("editing", ({ detail }) => {
    light(detail === "moved" && wordAt(sentence.nodes.target, selection[0]));
    // The card's copy of the original is lit like the original itself.
    $("#original").replaceChildren(...(sentence?.nodes.source.cloneNode(true).childNodes ?? []));
  });
}

function light(word) {
  for (const node of lit) node.classList.remove("lit");
  const place = word && placeOf.get(word);
  lit = place ? [word, ...place.sentence.counterparts(place.side, place.span)] : [];
  for (const node of lit) node.classList.add("lit");
}

/** This also finds what lies beneath the textarea. */
const wordUnder = ({ clientX, clientY }) => document.elementsFromPoint(clientX, clientY).find((node) => node.matches(".word"));

function wordAt(sentenceNode, caret) {
  return [...sentenceNode.children].findLast((word) => placeOf.get(word)?.span[0] <= caret && caret <= placeOf.get(word).span[1]);
}

function sourceWordAt(caret) {
  for (const node of mirror.childNodes) {
    if (caret <= node.textContent.length && node.children) return wordAt(node, caret);
    caret -= node.textContent.length;
  }
}
