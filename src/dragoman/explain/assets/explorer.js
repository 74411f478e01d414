// The settings, the pointer, and the parts of the page that follow them.

const LONG_SENTENCE = 40; // Words.
const KINDS = {
  alignment: { name: "Word alignment" },
  cross: { name: "Cross attention", about: "Where the decoder looked in the source at each step of the translation." },
  encoder: { name: "Encoder self-attention", about: "What each part of the source (below) gathered from the whole source (above)." },
  decoder: { name: "Decoder self-attention", about: "What each step (below) took from the translation so far (above). Later tokens are masked." },
};

const explorer = {
  settings: { kind: "alignment", level: "words", layer: data.alignment.layer, head: MEAN, step: data.alignment.step, marks: true },
  view: null,
  choice: {}, // Where the keyboard or a click left the pointer; it returns there when the mouse leaves.

  change(changes) {
    const settings = Object.assign(this.settings, changes);
    const [layers, heads] = data.attention[settings.kind]?.shape ?? [];
    if (layers) {
      // This kind of attention may have fewer layers or heads than the one before.
      settings.layer = Math.min(settings.layer, layers - 1);
      settings.head = heads > 1 ? Math.min(settings.head, heads - 1) : 0;
    }
    this.view = makeView(settings);
    drawControls(settings);
    drawTitle(settings);
    drawSentences(this.view, settings);
    drawHeatMap(this.view);
    drawHeads(settings);
    this.release();
  },

  point(pointer) {
    const { view } = this;
    const lit = litLinks(view, pointer);
    lightSentences(view, pointer, lit);
    lightHeatMap(view, pointer, lit);
    $("#readout").replaceChildren(...readout(view, pointer, lit));
    const unit = view.rows.units[pointer.row ?? lit[0]?.[1]];
    if (view.rows.side === data.target && unit?.tokens.length) drawChoices(unit);
  },

  hold(pointer) {
    this.choice = choiceAt(this.view, pointer);
    this.point(pointer);
  },

  release() {
    this.point(pointerAt(this.view, this.choice));
  },
};

function readout(view, { row, column }, lit) {
  const isRow = row !== undefined;
  const unit = isRow ? view.rows.units[row] : view.columns.units[column];
  if (!unit) return [`Point at a word or a cell.${$("#rows .doubtful") ? ` Dotted words had a probability under ${percent(DOUBT)}.` : ""}`];
  if (isMasked(view, row, column)) return [isolated(unit.label), " cannot look at ", isolated(view.columns.units[column].label), ", which comes later and is masked."];
  const isUnlinked = view.linked && (row === undefined || column === undefined) && !ownLinks(view, { row, column }).length;
  if (!lit.length) return [isolated(unit.label), isRow ? " looks at nothing in view." : " is looked at by nothing."];
  const others = lit.slice(0, 6).flatMap(([c, r], index) => [
    index ? ", " : "",
    isolated((isRow ? view.columns.units[c] : view.rows.units[r]).label),
    ` ${view.weights[r][c].toFixed(2)}`,
  ]);
  return [isolated(unit.label), isUnlinked ? " has no link. It" : "", isRow ? " looks at " : " is looked at by ", ...others];
}

function drawTitle({ kind, layer, head }) {
  const place = kind === "alignment" ? "" : ` · layer ${layer + 1}, ${head === MEAN ? "mean of all heads" : `head ${head + 1}`}`;
  const { heads, layer: best } = data.alignment;
  const named = `head${heads.length > 1 ? "s" : ""} ${new Intl.ListFormat("en-GB").format(heads.map((one) => `${one + 1}`))}`;
  const whose = data.target_given ? "The translation that you gave" : "The model's own translation";
  $("#title").textContent = KINDS[kind].name + place;
  $("#about").textContent = KINDS[kind].about ?? `${whose}, aligned by ${named} of cross-attention layer ${best + 1}.`;
}

function drawControls(settings) {
  const [layers, heads] = data.attention[settings.kind]?.shape ?? [0, 0];
  const numbered = (count) => range(count).map((index) => new Option(index + 1, index));
  $("#layer select").replaceChildren(...numbered(layers));
  $("#head select").replaceChildren(new Option("mean", MEAN), ...numbered(heads));
  const shown = { layer: layers > 1, head: heads > 1, step: settings.kind === "cross", marks: layers > 0 };
  for (const [id, wanted] of Object.entries(shown)) $(`#${id}`).hidden = !wanted;
  for (const control of $$("#controls input, #controls select")) {
    const value = settings[control.name];
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.type === "checkbox") control.checked = value;
    else control.value = value;
  }
}

function watchControls() {
  $("#controls").addEventListener("change", ({ target: { name, type, value, checked } }) => {
    const isNumber = name === "layer" || name === "head";
    explorer.change({ [name]: type === "checkbox" ? checked : isNumber ? Number(value) : value });
  });
  $("#least-sure").addEventListener("click", () => chooseLeastSure(explorer));
  $("#saving").addEventListener("click", ({ target }) => target.value && saveFigure(explorer, target.value));
  addEventListener("keydown", ({ key }) => key === "Escape" && explorer.hold({}));
}

// Only a change of width moves things: a phone changes its height whenever its address bar slides.
function watchWidth() {
  let width = document.body.clientWidth;
  new ResizeObserver(() => {
    if (width !== document.body.clientWidth) requestAnimationFrame(() => explorer.change({}));
    width = document.body.clientWidth;
  }).observe(document.body);
}

$("#panes").classList.toggle("long", data.source.words.length > LONG_SENTENCE);
watchControls();
watchSentence("columns", "column", explorer);
watchSentence("rows", "row", explorer);
watchHeatMap(explorer);
watchHeads(explorer);
addEventListener("themechange", () => explorer.change({}));
explorer.change({});
drawChoices(leastSureWord(), "The least sure word. Point at any other.");
watchWidth();
