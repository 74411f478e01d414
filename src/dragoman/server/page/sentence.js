// One sentence with its translation, as it is drawn in the two panes.
//
// A version of a translation is { text, links, doubts, warnings }. A sentence has the model's, and perhaps
// the user's edit, which always wins. An edit also has the `source` that it was written for.
import { select, selectionIn } from "./caret.js";
import { element, note } from "./dom.js";
import { keep, recall } from "./kept.js";
import { fromCodePoints, overlap, pieces, through, toWrapped } from "./spans.js";

/** For the element of a word or a sentence: { sentence, side, span }. */
export const placeOf = new WeakMap();

/** A version, from what the server answered. */
export function versionOf(source, { translatedText: text, alignment = [], doubts = [], warnings = [] }) {
  const [inSource, inTarget] = [fromCodePoints(source), fromCodePoints(text)];
  return {
    text,
    links: alignment.map((link) => ({ source: inSource(link.source), target: inTarget(link.target) })),
    doubts: doubts.map(({ target }) => inTarget(target)),
    warnings: warnings.map(({ message }) => message),
  };
}

export class Sentence {
  nodes = { source: element("span", { class: "sentence" }), target: element("span", { class: "sentence" }) };
  #gap = new Text();
  #notes = element("span", { class: "notes" });
  /** All that the sentence has in the translation's pane. */
  unit = element("span", {}, this.#gap, this.nodes.target, this.#notes);
  /** The model's version, the answer that it came from, and whether a new one is needed. */
  machine = null;
  answer = null;
  isPending = true;

  /** `key` names the languages, the source, and which of its repetitions this is. */
  constructor(key, source) {
    Object.assign(this, { key, source });
    placeOf.set(this.nodes.target, { sentence: this });
  }

  get edit() {
    return recall(this.key);
  }

  get version() {
    return this.edit ?? this.machine ?? versionOf("", { translatedText: "" });
  }

  get text() {
    return this.version.text;
  }

  /** Whether the original was changed after the translation was edited. */
  get isOutdated() {
    return Boolean(this.edit) && this.edit.source !== this.source;
  }

  /** The spans to look at. A warning concerns the whole sentence, and stands for its start. */
  get checks() {
    const { doubts, warnings } = this.version;
    return doubts.length || !(warnings.length || this.isOutdated) ? doubts : [[0, 0]];
  }

  /** `original` is the source as the user has it, perhaps over several lines. `fields` are the request's. */
  place(original, before, fields) {
    this.isPending ||= JSON.stringify(fields) !== JSON.stringify(this.fields);
    const isRewrapped = original !== this.original;
    Object.assign(this, { original, before, fields });
    if (isRewrapped) this.#drawSource();
  }

  receive(answer) {
    const wasShown = this.edit && this.machine; // It may be in the user's hands right now.
    Object.assign(this, { answer, machine: versionOf(this.source, answer), isPending: false });
    if (!wasShown) this.draw();
  }

  /** Without a version, the model's counts again. */
  setEdit(version) {
    keep(this.key, version && { source: this.source, time: Date.now(), isUnsent: true, ...version });
  }

  /** The version with other text, and with the links and doubts that the change leaves standing. */
  reworded(text) {
    const [{ links, doubts }, carry] = [this.version, through(this.text, text)];
    const moved = links.map(({ source, target }) => ({ source, target: carry(target) }));
    return { text, links: moved.filter(({ target }) => target), doubts: doubts.map(carry).filter(Boolean), warnings: [] };
  }

  /** The elements of the other side's words that a span is linked to. */
  counterparts(side, span) {
    const other = side === "source" ? "target" : "source";
    const spans = this.#links().filter((link) => overlap(link[side], span)).map((link) => link[other]);
    return [...this.nodes[other].children].filter((word) => spans.some((one) => overlap(one, placeOf.get(word)?.span ?? [])));
  }

  /** Chinese and Japanese sentences touch each other, and those of other languages must not. */
  follow(previous) {
    const isWide = /[。！？][”」』）]*$/.test(previous?.text ?? "");
    this.#gap.data = !previous || !/^ *$/.test(this.before) ? this.before : isWide ? "" : this.before || " ";
    this.unit.hidden = !this.machine;
  }

  get gap() {
    return this.#gap.data;
  }

  draw() {
    const { text, links, doubts, warnings } = this.version;
    const caret = document.activeElement === this.nodes.target && selectionIn(this.nodes.target);
    this.#drawSource();
    this.#drawWords("target", text, links.map(({ target }) => target), doubts);
    if (caret) select(this.nodes.target, caret);
    this.nodes.target.classList.toggle("edited", Boolean(this.edit));
    this.nodes.target.classList.toggle("warned", warnings.length > 0 || this.isOutdated);
    this.#notes.replaceChildren(...this.#badge(), ...warnings.map(note), ...this.#outdatedNote());
  }

  #links() {
    const carry = toWrapped(this.source, this.original);
    return this.version.links.map(({ source, target }) => ({ source: carry(source), target }));
  }

  #drawSource() {
    this.#drawWords("source", this.original, this.#links().map(({ source }) => source), []);
  }

  #drawWords(side, text, linked, doubts) {
    const nodes = pieces(text, [...linked, ...doubts]).map((span) => {
      const isIn = (spans) => spans.some((one) => overlap(one, span));
      if (!isIn(linked) && !isIn(doubts)) return text.slice(...span);
      const word = isIn(doubts) ? element("mark", { class: "word doubt" }) : element("span", { class: "word" });
      word.append(text.slice(...span));
      placeOf.set(word, { sentence: this, side, span });
      return word;
    });
    this.nodes[side].replaceChildren(...nodes);
  }

  #badge() {
    const [match] = this.answer?.matches ?? [];
    if (!match || this.edit) return [];
    return [element("span", { class: "badge", title: "How like a sentence of the memory this is" }, percent(match.similarity))];
  }

  #outdatedNote() {
    if (!this.isOutdated) return [];
    const button = (action, label) => element("button", { class: "plain", "data-outdated": action }, label);
    const message = note("The original changed after you edited this.");
    message.append(button("keep", "Keep mine"), button("drop", "Translate again"));
    placeOf.set(message, { sentence: this });
    return [message];
  }
}

/** Rounded down, so that only an exact match has 100. */
export const percent = (share) => `${Math.floor(100 * share + 1e-6)}%`;
