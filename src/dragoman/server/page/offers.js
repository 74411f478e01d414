// What the model offers at the caret: the rest of the sentence after typing, and other words after a move.
import { inTarget } from "./card.js";
import { Latest } from "./client.js";
import { showError, showOutage } from "./connection.js";
import { $, element } from "./dom.js";
import { replace, selection, sentence } from "./editor.js";
import { versionOf } from "./sentence.js";
import { DETAILS } from "./text.js";
import { withNewWords, wordAt } from "./words.js";

const PAUSE = 120; // After a key. Shorter than a hesitation, and longer than a held key's repeats.
const [offers, takings] = [new Latest(showOutage), new Latest(showError)];
/** After typing: the beginning to finish, and its completion once that has come. */
let typed = null;

export function setUpOffers() {
  addEventListener("editing", ({ detail }) => {
    offers.cancel();
    takings.cancel();
    typed = null;
    $("#offers").classList.add("waiting");
    if (detail === "typed" || (detail === "composing" && composesLetters())) offerRest();
    else if (detail === "moved") offerWords();
    else show();
  });
}

/** False if nothing is on offer. A fast typist's Tab comes before the completion does, and waits for it. */
export function takeRest() {
  if (!typed) return false;
  if (typed.version) take(typed.version, typed.prefix);
  else finish(typed.prefix);
  return true;
}

/** A phone's keyboard composes every word. For Chinese and Japanese, what it composes is not yet the text. */
const composesLetters = () => !/^(Han|Jpan)/.test(new Intl.Locale(sentence.fields.target).maximize().script);

function show(...nodes) {
  $("#offers").replaceChildren(...nodes);
  $("#offers").classList.remove("waiting");
}

async function completed(prefix, post) {
  const { fields, source: q } = sentence;
  return versionOf(q, await post("translate", { ...fields, ...DETAILS, q, prefix }));
}

function offerRest() {
  const prefix = sentence.text.slice(0, selection[1]);
  if (!prefix.trim()) return show();
  typed = { prefix };
  const task = async (post) => {
    const version = await completed(prefix, post);
    typed = version.text === sentence.text ? null : { prefix, version };
    if (!typed) return show();
    const start = wordAt(version.text, prefix.length)?.[0] ?? prefix.length;
    const rest = withNewWords(sentence.text.slice(start), version.text.slice(start));
    const words = element("span", inTarget(), start ? "…" : "", ...rest);
    show(element("button", { id: "rest", onclick: takeRest, tabindex: -1 }, words, element("kbd", {}, "Tab")));
  };
  offers.run(task, PAUSE);
}

function offerWords() {
  const { fields, source: q, text } = sentence;
  const span = selection[0] < selection[1] ? selection : wordAt(text, selection[0]);
  if (!span) return show();
  const prefix = text.slice(0, span[0]);
  const task = async (post) => {
    const { words } = await post("next_words", { ...fields, q, prefix });
    const button = (word) => element("button", { class: "chip", onclick: () => finish(prefix + word), ...inTarget() }, word);
    show(...words.map(({ word }) => word).filter((word) => word !== text.slice(...span)).map(button));
  };
  offers.run(task, PAUSE);
}

function finish(prefix) {
  offers.cancel();
  takings.run(async (post) => take(await completed(prefix, post), prefix));
}

/** The caret goes past the word that the user chose, which is in doubt no longer. */
function take(version, prefix) {
  const caret = (/\s$/.test(prefix) ? null : wordAt(version.text, prefix.length - 1)?.[1]) ?? prefix.length;
  const earlier = sentence.version.doubts.filter(([, end]) => end < prefix.trimEnd().length && sentence.text.startsWith(prefix.slice(0, end + 1)));
  replace({ ...version, doubts: [...earlier, ...version.doubts.filter(([start]) => start >= caret)] }, caret);
}
