// From the data and the reader's settings to a view: rows that attend, columns that are attended to,
// and the weights between them. A row or a column is a unit: a word, a subword or a mark.

const MEAN = -1; // In place of a head's number.
const DOUBT = 0.3; // A word less probable than this is marked.
const MARK_NAMES = { "</s>": "⟨end⟩", "<s>": "⟨start⟩" };

function pieceLabel(piece, first = false) {
  if (Object.hasOwn(MARK_NAMES, piece)) return MARK_NAMES[piece];
  if (piece.startsWith("▁")) return piece.slice(1) || "␣";
  return first || /^[<\p{P}]/u.test(piece) ? piece : `·${piece}`;
}

function subwordUnits(side) {
  return side.tokens.map(({ piece, span }, index) => ({
    label: pieceLabel(piece, index === 0),
    text: piece.replace("▁", "") || "␣",
    tokens: [index],
    special: !span,
    joined: !piece.startsWith("▁"),
  }));
}

function wordUnits(side) {
  const subwords = subwordUnits(side);
  const lead = range(side.tokens.findIndex((token) => token.span));
  const words = side.words.map(({ text, span, tokens }, index) => ({
    label: text,
    text,
    tokens,
    joined: span[0] === side.words[index - 1]?.span[1],
  }));
  const title = lead.map((index) => side.tokens[index].piece).join("").replaceAll("▁", " ").trim();
  const prompt = lead.length ? [{ label: "⟨prompt⟩", title, tokens: lead, special: true }] : [];
  return [...prompt, ...words, subwords.at(-1)];
}

// `places` are a unit's rows or columns in a matrix. The decoder reads each token one step after writing it.
function axis(side, { level, marks }, asInput = false) {
  let units = level === "words" ? wordUnits(side) : subwordUnits(side);
  units = units.map((unit) => ({
    ...unit,
    places: unit.tokens.map((index) => (asInput ? index + 1 : index)),
    probability: side === data.target ? unit.tokens.reduce((p, t) => p * side.tokens[t].probability, 1) : null,
  }));
  const start = { label: MARK_NAMES["<s>"], tokens: [], places: [0], special: true, probability: null };
  if (asInput) units = [start, ...units.slice(0, -1)];
  return { side, units: units.filter((unit) => marks || !unit.special) };
}

function axes(settings) {
  const { source, target } = data;
  if (settings.kind === "encoder") return { rows: axis(source, settings), columns: axis(source, settings) };
  const rows = axis(target, settings, settings.kind === "decoder" || settings.step === "input");
  return { rows, columns: settings.kind === "decoder" ? rows : axis(source, settings) };
}

const unpacked = {};

function levels(kind) {
  if (!unpacked[kind]) {
    const text = atob(data.attention[kind].data);
    unpacked[kind] = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  }
  return unpacked[kind];
}

// The weight between two tokens in one head, or in the mean of a layer's heads.
function tokenWeights(kind, layer, head) {
  const [, count, height, width] = data.attention[kind].shape;
  const bytes = levels(kind);
  const starts = (head === MEAN ? range(count) : [head]).map((one) => (layer * count + one) * height * width);
  return (row, column) => {
    let sum = 0;
    for (const start of starts) sum += (bytes[start + row * width + column] / 255) ** 2;
    return sum / starts.length;
  };
}

// Summed over a column's tokens and averaged over a row's. Words that share a token share its weight.
function pooled(weight, { rows, columns }) {
  const sharers = [];
  for (const unit of columns.units) for (const place of unit.places) sharers[place] = (sharers[place] ?? 0) + 1;
  return rows.units.map((row) =>
    columns.units.map((column) => {
      let sum = 0;
      for (const r of row.places) for (const c of column.places) sum += weight(r, c) / sharers[c];
      return Math.min(1, sum / (row.places.length || 1));
    }),
  );
}

const peakOf = (weights) => Math.max(0.01, largest(weights.map(largest)));

// A curve is drawn for a weight that stands out both in the whole view and in its own row.
const SHARE_OF_PEAK = 0.08;
const SHARE_OF_ROW = 0.25;
const MOST_CURVES_FROM_A_ROW = 5;

// Where no links were drawn up, each row is joined to the few columns that have most of its attention.
function strongest(weights, peak) {
  return weights.flatMap((row, r) => {
    const least = Math.max(SHARE_OF_PEAK * peak, SHARE_OF_ROW * largest(row));
    const strong = range(row.length).filter((c) => row[c] >= least);
    return strong.sort((a, b) => row[b] - row[a]).slice(0, MOST_CURVES_FROM_A_ROW).map((c) => [c, r]);
  });
}

function makeView(settings) {
  const { kind, level, layer, head } = settings;
  const aligned = kind === "alignment";
  const both = axes(aligned ? { ...settings, marks: false } : settings);
  const weights = aligned ? data.alignment[level] : pooled(tokenWeights(kind, layer, head), both);
  const peak = peakOf(weights);
  const linked = aligned && level === "words";
  const links = linked ? data.alignment.links : strongest(weights, peak);
  return { ...both, weights, peak, linked, links, masked: kind === "decoder" };
}

const isMasked = (view, row, column) => view.masked && column > row;
const ownLinks = (view, { row, column }) => view.links.filter(([c, r]) => r === row || c === column);

// A row or a column with no link still has weights. These are the few that stand out among its own.
function bestOfLine({ weights }, { row, column }) {
  if (row === undefined && column === undefined) return [];
  const cells = row === undefined ? weights.map((_, r) => [column, r]) : weights[row].map((_, c) => [c, row]);
  const least = SHARE_OF_ROW * largest(cells.map(([c, r]) => weights[r][c]));
  return cells.filter(([c, r]) => weights[r][c] > least);
}

// What a pointer at a row, a column or a cell lights up: [column, row] pairs, strongest first.
function litLinks(view, { row, column }) {
  if (row !== undefined && column !== undefined) return isMasked(view, row, column) ? [] : [[column, row]];
  const byWeight = ([c, r], [d, s]) => view.weights[s][d] - view.weights[r][c];
  const own = ownLinks(view, { row, column }).sort(byWeight);
  return own.length ? own : bestOfLine(view, { row, column }).sort(byWeight).slice(0, MOST_CURVES_FROM_A_ROW);
}
