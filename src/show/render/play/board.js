// The scripts of this folder are joined into one, in the order board, game, input.
// This one draws the reader's entries over the blank puzzle.

/**
 * @typedef {[number, number]} Point A row and a column, in halves of a cell from the grid's corner.
 * @typedef {{text?: string, shade?: string | null, circle?: boolean, line?: number}} Look
 * @typedef {{ends: [Point, Point], looks: Look[]}} Site A place to fill in, and the choices there.
 * @typedef {{choice: number | null, isCrossed: boolean, notes: number[]}} Entry
 * @typedef {{wrong?: number[], sites?: number[], premises?: Point[], causes?: Point[]}} Marks What a check or a hint points out.
 */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{firstCell: [number, number, number, number], sites: Site[], secrets: string}} */
const data = JSON.parse(byId("data").textContent ?? "");
const { sites } = data;
const [left, upper, width, height] = data.firstCell;
const picture = /** @type {SVGSVGElement} */ (byId("board").querySelector("svg"));
const [INK, ACCENT, SOFT, BAD] = ["#1f2430", "#1d5fbf", "#6b7482", "#d9480f"];

/** @type {(tag: string, attributes: Record<string, string | number>, text?: string) => SVGElement} */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}
const overlay = picture.appendChild(shape("g", { id: "entries" }));

/** @type {(point: Point) => [number, number]} */
const pixels = ([row, column]) => [left + (column * width) / 2, upper + (row * height) / 2];
/** @type {(site: Site) => Point} */
const middleOf = ({ ends: [from, to] }) => [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
/** @type {(site: Site) => boolean} */
const isLine = (site) => site.looks[0].line !== undefined;
/** A site with several texts is typed into. Any other is tapped until it is right. @type {(site: Site) => boolean} */
const isTyped = (site) => site.looks.filter((look) => look.text !== undefined).length > 1;

/** @type {(point: Point, attributes: Record<string, string | number>) => SVGElement} */
function square(point, attributes) {
  const [x, y] = pixels(point);
  return shape("rect", { x: x - width / 2, y: y - height / 2, width, height, ...attributes });
}

/** @type {(point: Point, radius: number, attributes: Record<string, string | number>) => SVGElement} */
function disc(point, radius, attributes) {
  const [cx, cy] = pixels(point);
  return shape("circle", { cx, cy, r: radius * height, ...attributes });
}

/** @type {(site: Site, strands: number, colour: string) => SVGElement[]} */
function strandsOf(site, strands, colour) {
  const [[x1, y1], [x2, y2]] = site.ends.map(pixels);
  const length = Math.hypot(x2 - x1, y2 - y1);
  const [dx, dy] = [(x2 - x1) / length, (y2 - y1) / length];
  // Where there may be several strands, they are bridges between circles, and stop short of those.
  const gap = site.looks.length > 1 ? 0.37 * height : 0;
  return Array.from({ length: strands }, (_, strand) => {
    const shift = (strand - (strands - 1) / 2) * 8;
    const ends = { x1: x1 + gap * dx + shift * dy, y1: y1 + gap * dy - shift * dx, x2: x2 - gap * dx + shift * dy, y2: y2 - gap * dy - shift * dx };
    return shape("line", { ...ends, stroke: colour, "stroke-width": gap ? 2.5 : 4 });
  });
}

/** @type {(site: Site, entry: Entry, isWrong: boolean) => SVGElement[]} */
function drawnEntry(site, { choice, isCrossed, notes }, isWrong) {
  const [middle, colour] = [middleOf(site), isWrong ? BAD : ACCENT];
  const [x, y] = pixels(middle);
  /** @type {(text: string | undefined, size: number, fill: string, dx?: number, dy?: number) => SVGElement} */
  const written = (text, size, fill, dx = 0, dy = 0) => shape("text", { x: x + dx, y: y + dy + 0.35 * size, "font-size": size, fill }, text);
  if (choice === null) {
    const perRow = Math.ceil(Math.sqrt(site.looks.length));
    const offset = (/** @type {number} */ place) => ((place + 0.5) / perRow - 0.5) * 0.8;
    const note = (/** @type {number} */ look) =>
      written(site.looks[look].text, (0.75 * height) / perRow, SOFT, offset(look % perRow) * width, offset(Math.floor(look / perRow)) * height);
    return isCrossed ? [written("×", 14, isWrong ? BAD : SOFT)] : notes.map(note);
  }
  const { text, shade, circle, line } = site.looks[choice];
  if (line !== undefined) return strandsOf(site, line, colour);
  if (circle !== undefined) return [disc(middle, 0.33, { fill: circle ? INK : "#ffe9a8", stroke: colour, "stroke-width": 2 })];
  if (text !== undefined) return [written(text, 0.55 * height, colour)];
  // A tint leaves the cell's own number and walls in sight.
  return [square(middle, { fill: isWrong ? BAD : shade ? "#aab4c2" : "#5b6575", class: "tint" })];
}

/** @type {(entries: Entry[], cursor: number | undefined, marks: Marks) => void} */
function draw(entries, cursor, { wrong = [], sites: hinted = [], premises = [], causes = [] }) {
  /** @type {(point: Point, fill: string) => SVGElement} */
  const glow = (point, fill) =>
    point.every((half) => half % 2 === 1) ? square(point, { fill, class: "tint passing" }) : disc(point, 0.25, { fill, class: "tint passing" });
  const ring = { fill: "none", "stroke-width": 2.5, class: "passing" };
  const chosen = cursor === undefined ? [] : [sites[cursor]];
  overlay.replaceChildren(
    ...premises.map((point) => glow(point, "#cfe6fb")),
    ...hinted.map((site) => glow(middleOf(sites[site]), "#ffd36b")),
    ...wrong.map((site) => glow(middleOf(sites[site]), "#fbd5d0")),
    ...sites.flatMap((site, index) => drawnEntry(site, entries[index], wrong.includes(index))),
    ...causes.map((point) => disc(point, 0.45, { ...ring, stroke: BAD })),
    ...chosen.map((site) => (isLine(site) ? disc(middleOf(site), 0.22, { ...ring, stroke: ACCENT }) : square(middleOf(site), { ...ring, stroke: ACCENT }))),
  );
}
