// Stretches of text as [start, end), in the UTF-16 units that strings and carets count.

export const overlap = (a, b) => a[0] < b[1] && b[0] < a[1];

/** A function that turns the server's spans, which count code points, into ours. */
export function fromCodePoints(text) {
  const units = [0];
  for (const letter of text) units.push(units.at(-1) + letter.length);
  return (span) => span.map((place) => units[place]);
}

/** A function that says where a span stands after a change to its text: nowhere, if the change touched it. */
export function through(before, after) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const isWhole = ([start, end]) => after[start - 1] === before[start - 1] && after[end] === before[end];
  return (span) => {
    if (span[1] <= head && isWhole(span)) return span;
    const moved = span.map((place) => place + after.length - before.length);
    return span[0] >= before.length - tail && after[moved[0] - 1] === before[span[0] - 1] ? moved : null;
  };
}

/** A function that carries a span of a joined sentence to the same one with its breaks and quotation signs. */
export function toWrapped(joined, wrapped) {
  const places = [];
  for (let place = 0; place < wrapped.length; place++) {
    const wanted = joined[places.length];
    if (wrapped[place] === wanted || (wanted === " " && /\s/.test(wrapped[place]))) places.push(place);
  }
  return ([start, end]) => [places[start], places[end - 1] + 1];
}

/** The text cut at each end of each span. */
export function pieces(text, spans) {
  const edges = [...new Set([0, text.length, ...spans.flat()])].sort((a, b) => a - b);
  return edges.slice(1).map((end, index) => [edges[index], end]);
}
