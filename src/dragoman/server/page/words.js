// Words in any script, and how two texts differ in them.
import { element } from "./dom.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const MOST_CELLS = 250_000; // Comparing takes a table of one text's words by the other's.

const partsOf = (text) => [...segmenter.segment(text)].map(({ segment }) => segment);
export const wordsOf = (text) => [...segmenter.segment(text)].filter((part) => part.isWordLike).map(({ segment }) => segment);

/** The span of the word that a caret is in, or has just passed. */
export function wordAt(text, caret) {
  const parts = segmenter.segment(text);
  const word = [parts.containing(caret), parts.containing(caret - 1)].find((part) => part?.isWordLike);
  return word && [word.index, word.index + word.segment.length];
}

/** The share of their words that two texts have in common. */
export function likeness(first, second) {
  const [ours, theirs] = [new Set(wordsOf(first)), new Set(wordsOf(second))];
  return [...ours].filter((word) => theirs.has(word)).length / Math.max(ours.size, theirs.size, 1);
}

/** The way from one text to another, by their longest common subsequence: text, <del> and <ins>. */
export function differences(from, to) {
  const [old, fresh] = [partsOf(from), partsOf(to)];
  if (old.length * fresh.length > MOST_CELLS) return [element("del", {}, from), element("ins", {}, to)];
  const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(fresh.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      common[i][j] = old[i] === fresh[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const nodes = [];
  for (let [i, j] = [0, 0]; i < old.length || j < fresh.length; ) {
    const isDropped = j === fresh.length || (i < old.length && common[i + 1][j] >= common[i][j + 1]);
    if (old[i] === fresh[j]) nodes.push(old[i++] && fresh[j++]);
    else nodes.push(isDropped ? element("del", {}, old[i++]) : element("ins", {}, fresh[j++]));
  }
  return nodes;
}

/** The second text alone, with what is new in it marked. */
export const withNewWords = (from, to) => differences(from, to).filter((node) => node.localName !== "del");
