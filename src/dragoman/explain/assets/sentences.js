// The two sentences, with curves between the units that belong together.

const unitNodes = (name) => $$(`#${name} .unit`);

function drawSentences(view, settings) {
  const box = $("#sentences");
  box.className = settings.level === "tokens" ? "subwords" : "";
  writeSentence("columns", view.columns, "Attended to");
  writeSentence("rows", view.rows, "Attending");
  // The largest type in which each sentence keeps to a line. Wrapped ones show only the curves pointed at.
  const fits = [23, 20, 17, 15].some((size) => {
    box.style.setProperty("--size", `${size}px`);
    return [$("#columns"), $("#rows")].every((line) => line.offsetHeight < 3 * size);
  });
  box.classList.toggle("wrapped", !fits);
  if (!fits) box.style.setProperty("--size", "17px");
  $("#curves").replaceChildren(...curves(view, view.links));
}

// Units are plain inline text, so the browser orders a Latin name inside a Hebrew sentence.
function writeSentence(name, { side, units }, role) {
  const line = setAttributes($(`#${name}`), {
    dir: side.right_to_left ? "rtl" : "ltr",
    lang: side.language ?? "",
    "aria-label": `${role}: ${side === data.source ? "source" : "translation"}`,
  });
  line.replaceChildren(...units.flatMap((unit, index) => [gap(units[index - 1], unit), unitNode(unit, index, name)]));
}

function gap(before, unit) {
  if (!unit.joined || unit.special || before?.special) return " ";
  return /^\p{P}/u.test(unit.text) ? "" : element("wbr");
}

function unitNode(unit, index, name) {
  const node = element("span", { class: "unit", role: "button", tabindex: index ? -1 : 0 });
  node.append(unit.special || /^<.+>$/.test(unit.text) ? isolated(unit.label) : unit.text);
  node.classList.toggle("special", Boolean(unit.special));
  node.classList.toggle("doubtful", name === "rows" && (unit.probability ?? 1) < DOUBT);
  if (unit.title) node.title = unit.title;
  return node;
}

function curves(view, links, className = "") {
  const origin = $("#sentences").getBoundingClientRect();
  const [above, below] = ["columns", "rows"].map((name) => unitNodes(name).map((n) => n.getBoundingClientRect()));
  const middle = (box) => box.left + box.width / 2 - origin.left;
  return links.map(([column, row]) => {
    const [x1, y1] = [middle(above[column]), above[column].bottom - origin.top + 3];
    const [x2, y2] = [middle(below[row]), below[row].top - origin.top - 3];
    const [y, strength] = [(y1 + y2) / 2, view.weights[row][column] / view.peak];
    return svgElement("path", {
      class: className,
      d: `M${x1},${y1} C${x1},${y} ${x2},${y} ${x2},${y2}`,
      style: `stroke-width: ${1 + 2.6 * strength}px; opacity: ${0.25 + 0.6 * strength}`,
    });
  });
}

function lightSentences(view, pointer, lit) {
  $("#sentences").classList.toggle("pointed", lit.length > 0);
  for (const old of $$("#curves .lit")) old.remove();
  $("#curves").append(...curves(view, lit, "lit"));
  const [columns, rows] = [unitNodes("columns"), unitNodes("rows")];
  markLabels(columns, rows, pointer, lit);
  for (const [c, r] of lit) {
    for (const node of [columns[c], rows[r]]) node.style.setProperty("--weight", view.weights[r][c] / view.peak);
  }
}

function markLabels(columns, rows, pointer, lit) {
  [[columns, pointer.column], [rows, pointer.row]].forEach(([nodes, active], which) =>
    nodes.forEach((node, index) => {
      node.classList.toggle("active", index === active);
      node.classList.toggle("lit", index !== active && lit.some((link) => link[which] === index));
    }),
  );
}

function watchSentence(name, key, explorer) {
  const line = $(`#${name}`);
  const point = ({ target }) => {
    const index = unitNodes(name).indexOf(target.closest(".unit"));
    if (index >= 0) explorer.point({ [key]: index });
  };
  line.addEventListener("pointerover", point);
  line.addEventListener("pointerleave", () => explorer.release());
  const choose = ({ target }) => {
    const unit = target.closest(".unit");
    if (!unit) return;
    makeTabStop(unit, unitNodes(name));
    explorer.hold({ [key]: unitNodes(name).indexOf(unit) });
  };
  for (const event of ["focusin", "click"]) line.addEventListener(event, choose);
  line.addEventListener("keydown", (event) => {
    const next = unitAfterKey(event, name, explorer.view);
    if (next) event.preventDefault();
    next?.focus();
  });
}

function unitAfterKey({ key, target }, name, view) {
  const nodes = unitNodes(name);
  const index = nodes.indexOf(target);
  if (key === "Home" || key === "End") return nodes.at(key === "Home" ? 0 : -1);
  if (!ARROWS[key]) return null;
  const across = ARROWS[key][0] * (view[name].side.right_to_left ? -1 : 1);
  if (across) return nodes[index + across] ?? target;
  const isRow = name === "rows";
  const [link] = litLinks(view, isRow ? { row: index } : { column: index });
  return unitNodes(isRow ? "columns" : "rows")[link?.[isRow ? 0 : 1] ?? 0];
}
