// The heat map that is on the screen, as a figure to keep. A PNG is the same SVG, drawn by the browser.

const FIGURE = { cell: 24, font: 13, family: "'Noto Sans', system-ui, sans-serif", margin: 14, head: 56 };
const PNG_SCALE = 3;
const MOST_PNG_PIXELS = 16e6; // A phone's browser draws nothing on a larger canvas.

function figureOf(view, title) {
  const { cell, font, family, margin, head } = FIGURE;
  const { rows, columns } = view;
  const [ink, ground] = [getComputedStyle(document.body).color, getComputedStyle($("#map-card")).backgroundColor];
  const ruler = Object.assign(element("canvas").getContext("2d"), { font: `${font}px ${family}` });
  const widest = (labels) => Math.ceil(largest(labels.map((label) => ruler.measureText(label).width)));
  const [left, above] = [rows, columns].map(({ units }) => margin + 8 + widest(units.map((unit) => unit.label)));
  const [across, down, top] = [columns.units.length, rows.units.length, head + above];
  const key = [`Weights from 0 to ${view.peak.toFixed(2)}.`, view.linked && "Dots are links.", view.masked && "Hatched cells are masked."];
  const legend = key.filter(Boolean).join(" ");
  const width = Math.max(left + across * cell, margin + 1.15 * widest([title]), margin + 80 + widest([legend])) + margin;
  const height = top + down * cell + margin;
  const x = (column) => left + cell * (columns.side.right_to_left ? across - column - 0.5 : column + 0.5);
  const y = (row) => top + cell * (row + 0.5);

  const text = (words, attributes) => {
    const node = svgElement("text", { dy: "0.35em", ...attributes });
    node.append(words.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, "\uFFFD")); // XML cannot hold these.
    return node;
  };
  const colour = (part) => `rgb(${colourTable()[Math.round(255 * part)].slice(0, 3)})`;
  const square = (c, r) => ({ x: x(c) - cell / 2, y: y(r) - cell / 2, width: cell - 1, height: cell - 1 });
  const hatching = svgElement("pattern", { id: "hatching", width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" });
  hatching.append(svgElement("rect", { width: 1.2, height: 6, fill: ink, opacity: 0.45 }));
  const parts = [
    hatching,
    svgElement("rect", { width, height, fill: ground }),
    text(title, { x: margin, y: margin + 6, "font-weight": 700 }),
    ...range(18).map((step) => svgElement("rect", { x: margin + 4 * step, y: margin + 23, width: 4.2, height: 10, fill: colour(step / 17) })),
    text(legend, { x: margin + 80, y: margin + 28 }),
    ...rows.units.map(({ label }, r) => text(label, { x: left - 8, y: y(r), "text-anchor": "end" })),
    ...columns.units.map(({ label }, c) => text(label, { transform: `translate(${x(c)} ${top - 8}) rotate(-90)` })),
    ...view.weights.flatMap((row, r) =>
      row.map((weight, c) => svgElement("rect", { ...square(c, r), fill: isMasked(view, r, c) ? "url(#hatching)" : colour(weight / view.peak) })),
    ),
    ...(view.linked ? view.links : []).map(([c, r]) => svgElement("circle", { cx: x(c), cy: y(r), r: 3.5, fill: data.palette.link, stroke: ground })),
  ];
  const svg = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, fill: ink, "font-family": family, "font-size": font });
  for (const part of parts) svg.append(part); // Too many to pass at once.
  return { source: new XMLSerializer().serializeToString(svg), width, height };
}

async function asPng({ source, width, height }) {
  const picture = Object.assign(new Image(), { src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(source)}` });
  await picture.decode();
  const scale = Math.min(PNG_SCALE, Math.sqrt(MOST_PNG_PIXELS / (width * height)));
  const canvas = element("canvas", { width: Math.floor(scale * width), height: Math.floor(scale * height) });
  canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done));
}

async function saveFigure(explorer, format) {
  const title = $("#title").textContent;
  const figure = figureOf(explorer.view, title);
  const file = format === "png" ? await asPng(figure) : new Blob([figure.source], { type: "image/svg+xml" });
  const name = title.toLowerCase().replace(/\W+/g, "-");
  element("a", { href: URL.createObjectURL(file), download: `${name}.${format}` }).click();
}
