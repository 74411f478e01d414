// The word that the reader chose. It is kept as tokens of a sentence, so that every view can find it again.

function choiceAt(view, { row, column }) {
  const chosen = ({ side, units }, index) => units[index] && { side, tokens: units[index].tokens };
  return { row: chosen(view.rows, row), column: chosen(view.columns, column) };
}

// A word that was a column may be a row in this view. One that the view lacks is kept for a later view.
function pointerAt(view, choice) {
  const find = ({ side, units }, chosen) => {
    const fits = ({ tokens }) => (chosen.tokens.length ? tokens.some((token) => chosen.tokens.includes(token)) : !tokens.length);
    const index = chosen?.side === side ? units.findIndex(fits) : -1;
    return index < 0 ? undefined : index;
  };
  const [row, column] = [find(view.rows, choice.row), find(view.columns, choice.column)];
  return row === undefined && column === undefined ? { row: find(view.rows, choice.column) } : { row, column };
}

function leastSureWord() {
  const { units } = axis(data.target, { level: "words", marks: false });
  return units.reduce((least, unit) => (unit.probability < least.probability ? unit : least));
}

function chooseLeastSure(explorer) {
  const { tokens } = leastSureWord();
  const probability = (token) => data.target.tokens[token].probability;
  const weakest = tokens.reduce((least, token) => (probability(token) < probability(least) ? token : least));
  explorer.choice = { row: { side: data.target, tokens: [weakest] } };
  explorer.change(explorer.view.rows.side === data.target ? {} : { kind: "alignment" });
  $("#rows .active")?.scrollIntoView({ block: "nearest" });
}
