// The heat map: a canvas of cells, labels that stay in sight as it scrolls, and a cursor.

const SMALLEST_CELL = 15;
const LARGEST_CELL = 36;
const LONGEST_SLANTED_LABEL = 130; // Pixels. A longer one would lean out of the card.

function drawHeatMap(view) {
  const { rows, columns } = view;
  $("#map").classList.toggle("backwards", columns.side.right_to_left);
  writeLabels($("#column-labels"), columns);
  writeLabels($("#row-labels"), rows);
  $("#probabilities").replaceChildren(...rows.units.map(probabilityCell));
  $("#probabilities-title").style.visibility = rows.side === data.target ? "" : "hidden";
  paint($("#grid canvas"), view.weights, view.peak);
  fitCells(columns.units.length, rows.units.length);
  const radius = clamp(columns.units.length / 200, 0.12, 0.24);
  const dot = ([c, r]) => svgElement("circle", { cx: c + 0.5, cy: r + 0.5, r: radius });
  $("#dots").replaceChildren(...(view.linked ? view.links.map(dot) : []));
  $("#link-key").hidden = !view.linked;
  $("#mask").hidden = $("#mask-key").hidden = !view.masked;
  if (view.masked) $("#mask").style.clipPath = staircase(rows.units.length);
  $("#ramp").style.background = `linear-gradient(90deg, ${data.palette[themeName()]})`;
  $("#peak").textContent = view.peak.toFixed(2);
}

// The outline of the cells above the diagonal.
function staircase(steps) {
  const corner = (column, row) => `${(100 * column) / steps}% ${(100 * row) / steps}%`;
  return `polygon(${range(steps).flatMap((row) => [corner(row + 1, row), corner(row + 1, row + 1)])}, 100% 0)`;
}

function writeLabels(box, { side, units }) {
  box.lang = side.language ?? "";
  // A bracket has no direction of its own, and must face the way of its sentence.
  const dir = (unit) => (side.right_to_left && !/[\p{L}\p{N}]/u.test(unit.label) ? "rtl" : "auto");
  const label = (unit) =>
    element("div", { class: unit.special ? "special" : "" }, element("bdi", { dir: dir(unit) }, unit.label));
  box.replaceChildren(...units.map(label));
}

function probabilityCell({ probability }) {
  if (probability === null) return element("div");
  return element("div", { class: probability < DOUBT ? "doubtful" : "" }, meter(probability), percent(probability));
}

// The size of the labels depends on that of the cells, so a second pass settles both.
function fitCells(across, down) {
  const room = () => $("#scroller").clientWidth - $("#row-labels").offsetWidth - $("#probabilities").offsetWidth - 4;
  const tallest = Math.max(16, (innerHeight - 220) / down);
  let cell = LARGEST_CELL;
  for (const _ of range(2)) {
    $("#map").style.setProperty("--cell", `${cell}px`);
    cell = Math.floor(clamp(Math.min(room() / across, tallest), SMALLEST_CELL, LARGEST_CELL));
  }
  $("#map").style.setProperty("--cell", `${cell}px`);
  const longest = largest($$("#column-labels bdi").map((label) => label.offsetWidth));
  const isUpright = longest > LONGEST_SLANTED_LABEL;
  $("#map").style.setProperty("--slant", isUpright ? "90deg" : "58deg");
  $("#column-labels").style.height = `${Math.ceil((isUpright ? 1 : 0.85) * longest) + 20}px`;
  $("#map").classList.toggle("crowded", $("#row-labels").offsetWidth > 0.4 * $("#scroller").clientWidth);
  Object.assign($("#grid").style, { width: `${across * cell}px`, height: `${down * cell}px` });
  $("#grid svg").setAttribute("viewBox", `0 0 ${across} ${down}`);
  $("#scroller").classList.toggle("scrolls", across * cell > room() + 4);
}

function lightHeatMap(view, pointer, lit) {
  const { row, column } = pointer;
  markLabels([...$("#column-labels").children], [...$("#row-labels").children], pointer, lit);
  const frame = {
    x: column ?? 0,
    y: row ?? 0,
    width: column === undefined ? view.columns.units.length : 1,
    height: row === undefined ? view.rows.units.length : 1,
  };
  $("#cursor").replaceChildren(...(row === undefined && column === undefined ? [] : [svgElement("rect", frame)]));
}

function cellAt({ clientX, clientY }, { rows, columns }) {
  const box = $("#grid").getBoundingClientRect();
  const across = (columns.side.right_to_left ? box.right - clientX : clientX - box.left) / box.width;
  const index = (part, { units }) => clamp(Math.floor(part * units.length), 0, units.length - 1);
  return { row: index((clientY - box.top) / box.height, rows), column: index(across, columns) };
}

function watchHeatMap(explorer) {
  const grid = $("#grid");
  let cell = { row: 0, column: 0 };
  const move = (across, down) => {
    const { rows, columns } = explorer.view;
    const column = cell.column + across * (columns.side.right_to_left ? -1 : 1);
    cell = { row: clamp(cell.row + down, 0, rows.units.length - 1), column: clamp(column, 0, columns.units.length - 1) };
    explorer.hold(cell);
  };
  grid.addEventListener("pointermove", (event) => explorer.point(cellAt(event, explorer.view)));
  grid.addEventListener("pointerdown", (event) => explorer.hold((cell = cellAt(event, explorer.view))));
  grid.addEventListener("focus", () => move(0, 0));
  grid.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    move(...ARROWS[event.key]);
    $("#cursor rect").scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  for (const [id, key] of [["#column-labels", "column"], ["#row-labels", "row"], ["#probabilities", "row"]]) {
    for (const [event, action] of [["pointerover", "point"], ["click", "hold"]]) {
      $(id).addEventListener(event, ({ target }) => {
        const index = [...$(id).children].indexOf(target.closest("div"));
        if (index >= 0) explorer[action]({ [key]: index });
      });
    }
  }
  $("#map").addEventListener("pointerleave", () => explorer.release());
}
