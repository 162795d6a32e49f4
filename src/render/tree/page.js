/**
 * @typedef {object} TreeNode Nodes are in the order visited, so a subtree is a stretch of them.
 * @property {number} parent
 * @property {number} depth
 * @property {string} value
 * @property {"promising" | "pruned" | "solution"} kind
 * @property {number | null} instance
 * @property {number[]} clash The variables that make the instance false.
 * @property {number} cutOff
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {string} totals
 * @property {{name: string, domain: number}[]} variables
 * @property {string[][]} domains
 * @property {TreeNode[]} nodes
 * @property {{name: string, constraint: number}[]} instances
 * @property {string[]} constraints
 */

/** @type {<T extends HTMLElement>(id: string, kind: new () => T) => T} */
const element = (id, kind) => {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
};
/** @type {(id: string, text: string) => void} */
const say = (id, text) => void (element(id, HTMLElement).textContent = text);

/** @type {Data} */
const data = JSON.parse(element("data", HTMLElement).textContent ?? "");
const { nodes } = data;
const canvas = element("tree", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const position = element("position", HTMLInputElement);
const [HEIGHT, LEVEL, GAP, MOST_ROWS] = [26, 76, 4, 120];
const FONT = "14px system-ui, sans-serif";

pen.font = FONT;
const widths = nodes.map((node) => Math.max(HEIGHT, pen.measureText(node.value).width + 12));
/** The strip at the left that names each level. */
const gutter = data.variables.reduce((most, { name }) => Math.max(most, Math.min(pen.measureText(name).width, 200) + 16), 0);
/** The last node of each subtree. */
const ends = nodes.map((_, index) => index);
for (let index = nodes.length - 1; index > 0; index--) {
  ends[nodes[index].parent] = Math.max(ends[nodes[index].parent], ends[index]);
}
/** @type {Set<number>} */
const folded = new Set();
/** @type {number[]} The nodes that no fold hides. */
let shown = [];
const centres = new Float64Array(nodes.length);
const view = { x: 0, y: 0, zoom: 1 };
let current = 0;
/** @type {number | undefined} */
let timer;

/** @type {(index: number) => number} The nodes below one that are not drawn. */
const unseen = (index) => (folded.has(index) ? ends[index] - index : nodes[index].cutOff);
/** @type {(index: number) => number} */
const after = (index) => (folded.has(index) ? ends[index] : index) + 1;

/** Gives each subtree a strip of its own, and centres its root in it. */
function layOut() {
  shown = [];
  for (let index = 0; index < nodes.length; index = after(index)) shown.push(index);
  const [below, strips, next] = [0, 1, 2].map(() => new Float64Array(nodes.length));
  for (const index of [...shown].reverse()) {
    const note = unseen(index) > 0 ? 8 * `+${unseen(index)}`.length : 0;
    strips[index] = Math.max(below[index], Math.max(widths[index], note) + GAP);
    if (index > 0) below[nodes[index].parent] += strips[index];
  }
  for (const index of shown) {
    const left = index > 0 ? next[nodes[index].parent] : 0;
    next[nodes[index].parent] = left + strips[index];
    next[index] = left + (strips[index] - below[index]) / 2;
    centres[index] = left + strips[index] / 2;
  }
}

/** @type {(index: number) => [number, number]} */
const onScreen = (index) => [centres[index] * view.zoom + view.x, (nodes[index].depth * LEVEL + 40) * view.zoom + view.y];

/** @type {(index: number) => number[]} The nodes from below the root down to this one. */
function pathTo(index) {
  const path = [];
  for (let node = index; node > 0; node = nodes[node].parent) path.push(node);
  return path.reverse();
}

/** @type {(index: number) => void} */
function drawNode(index) {
  const [x, y] = onScreen(index);
  const { kind, value } = nodes[index];
  /** @type {(margin: number, fill: string) => void} */
  const shape = (margin, fill) => {
    const [width, height] = [(widths[index] + 2 * margin) * view.zoom, (HEIGHT + 2 * margin) * view.zoom];
    pen.beginPath();
    pen.roundRect(x - width / 2, y - height / 2, width, height, kind === "pruned" ? 0 : height / 2);
    pen.fillStyle = fill;
    pen.fill();
    pen.stroke();
  };
  pen.globalAlpha = index > current ? 0.25 : 1;
  pen.strokeStyle = "#e09600";
  if (index === current) shape(7, "#ffd98e");
  pen.strokeStyle = kind === "pruned" ? "#b3382c" : "#1f2430";
  pen.setLineDash(kind === "pruned" ? [3, 2] : []);
  if (kind === "solution") shape(3, "white");
  shape(kind === "pruned" ? -2 : 0, { promising: "#dcecfb", pruned: "white", solution: "#9bdc8a" }[kind]);
  pen.setLineDash([]);
  pen.fillStyle = "#1f2430";
  if (view.zoom > 0.4) pen.fillText(value, x, y);
  if (view.zoom > 0.4 && unseen(index) > 0) pen.fillText(`+${unseen(index)}`, x, y + HEIGHT * view.zoom);
}

/** Draws only what is in view, which keeps a large tree smooth. */
function draw() {
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  const path = new Set(pathTo(current));
  const [ahead, behind, active] = [new Path2D(), new Path2D(), new Path2D()];
  const inView = [];
  for (const index of shown) {
    const [[x, y], [parentX, parentY]] = [onScreen(index), onScreen(nodes[index].parent)];
    const reach = widths[index] * view.zoom;
    if (Math.max(x, parentX) < -reach || Math.min(x, parentX) > width + reach || y < -HEIGHT || parentY > height) continue;
    if (x > -reach && x < width + reach) inView.push(index);
    const edges = path.has(index) ? active : index > current ? ahead : behind;
    const middle = (y + parentY) / 2;
    edges.moveTo(parentX, parentY);
    edges.lineTo(parentX, middle);
    edges.lineTo(x, middle);
    edges.lineTo(x, y);
  }
  for (const [edges, colour, thickness] of /** @type {const} */ ([[ahead, "#dfe2e8", 1], [behind, "#7b8494", 1], [active, "#e09600", 3]])) {
    [pen.strokeStyle, pen.lineWidth] = [colour, thickness];
    pen.stroke(edges);
  }
  [pen.lineWidth, pen.textAlign, pen.textBaseline] = [1, "center", "middle"];
  pen.font = FONT.replace("14", String(14 * view.zoom));
  inView.forEach(drawNode);
  [pen.globalAlpha, pen.textAlign, pen.font, pen.fillStyle] = [1, "left", FONT, "#f8f9fb"];
  pen.fillRect(0, 0, gutter, height);
  pen.fillStyle = "#5b6472";
  data.variables.forEach(({ name }, level) => {
    const y = ((level + 1) * LEVEL + 40) * view.zoom + view.y;
    if (view.zoom > 0.25 && y > 0 && y < height) pen.fillText(name, 8, y, gutter - 16);
  });
}

/** @type {(row: HTMLTableRowElement, text: string, scope: string) => void} */
function addHeading(row, text, scope) {
  row.append(Object.assign(document.createElement("th"), { textContent: text, scope }));
}

/** One table for each stretch of variables that share a domain. */
function showMatrix() {
  const [path, { clash }] = [pathTo(current), nodes[current]];
  const first = Math.max(0, path.length - MOST_ROWS + 20);
  /** @type {HTMLTableElement[]} */
  const tables = [];
  data.variables.slice(first, first + MOST_ROWS).forEach(({ name, domain }, offset) => {
    const [level, values] = [first + offset, data.domains[domain]];
    if (offset === 0 || data.variables[level - 1].domain !== domain) {
      tables.push(document.createElement("table"));
      const header = tables[tables.length - 1].insertRow();
      for (const text of ["", ...values]) addHeading(header, text, "col");
    }
    const chosen = level < path.length ? nodes[path[level]].value : undefined;
    const row = tables[tables.length - 1].insertRow();
    addHeading(row, chosen === undefined || values.includes(chosen) ? name : `${name} = ${chosen}`, "row");
    for (const value of values) {
      const mark = clash.includes(level) ? { className: "clash", textContent: "✗" } : { className: "chosen", textContent: "●" };
      Object.assign(row.insertCell(), value === chosen ? mark : {});
    }
  });
  element("matrix", HTMLElement).replaceChildren(...tables);
}

/** @type {(index: number) => void} */
function go(index) {
  current = Math.max(0, Math.min(index, nodes.length - 1));
  const { depth, value, kind, instance, parent, cutOff } = nodes[current];
  if (current > 0 && [0, ...pathTo(parent)].filter((ancestor) => folded.delete(ancestor)).length > 0) layOut();
  const choice = depth === 0 ? "nothing is assigned" : `${data.variables[depth - 1].name} = ${value}`;
  const reason = instance === null ? undefined : data.instances[instance];
  say("step", `Node ${current + 1} of ${nodes.length}: ${choice}${cutOff > 0 ? ` (${cutOff} below it are cut off)` : ""}`);
  say("verdict", reason ? `Pruned by ${reason.name}` : kind === "solution" ? "A solution" : "Promising");
  say("constraint", reason ? data.constraints[reason.constraint] : "");
  say("fold", folded.has(current) ? "Unfold" : "Fold");
  element("verdict", HTMLElement).className = kind;
  position.value = String(current);
  const [x, y] = onScreen(current);
  if (x < gutter + 20 || x > canvas.clientWidth - 20) view.x += canvas.clientWidth / 2 - x;
  if (y < 20 || y > canvas.clientHeight - 30) view.y = Math.min(0, view.y + canvas.clientHeight / 2 - y);
  showMatrix();
  draw();
}

/** @type {(playing: boolean) => void} */
function play(playing) {
  clearTimeout(timer);
  const goesOn = playing && after(current) < nodes.length;
  const step = () => (actions.forward(), play(true));
  timer = goesOn ? setTimeout(step, 1000 / 2 ** element("speed", HTMLInputElement).valueAsNumber) : undefined;
  say("play", goesOn ? "Pause" : "Play");
}

/** @type {(factor: number, x?: number, y?: number) => void} */
function zoom(factor, x = canvas.clientWidth / 2, y = 0) {
  const change = Math.max(0.1, Math.min(view.zoom * factor, 3)) / view.zoom;
  Object.assign(view, { zoom: view.zoom * change, x: x - (x - view.x) * change, y: y - (y - view.y) * change });
  draw();
}

const actions = {
  first: () => go(0),
  last: () => go(shown[shown.length - 1]),
  back: () => go(shown[shown.indexOf(current) - 1] ?? 0),
  forward: () => go(after(current) < nodes.length ? after(current) : current),
  play: () => play(timer === undefined),
  solution: () => {
    const found = nodes.findIndex((node, index) => index > current && node.kind === "solution");
    go(found < 0 ? current : found);
  },
  fold: () => {
    if (!folded.delete(current) && ends[current] > current) folded.add(current);
    const before = centres[current];
    layOut();
    view.x += (before - centres[current]) * view.zoom;
    go(current);
  },
};
/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  Home: actions.first, End: actions.last, ArrowLeft: actions.back, ArrowRight: actions.forward,
  ArrowUp: () => go(nodes[current].parent),
  ArrowDown: () => go(ends[current] + 1 < nodes.length ? ends[current] + 1 : current),
  " ": actions.play, s: actions.solution, S: actions.solution, f: actions.fold, F: actions.fold,
  "+": () => zoom(1.25), "=": () => zoom(1.25), "-": () => zoom(0.8),
};

for (const [id, action] of Object.entries(actions)) element(id, HTMLElement).addEventListener("click", action);
position.addEventListener("input", () => go(position.valueAsNumber));
addEventListener("resize", draw);
addEventListener("keydown", (event) => {
  const isNative = event.target instanceof HTMLInputElement || (event.key === " " && event.target instanceof HTMLButtonElement);
  const action = keys[event.key];
  if (!action || isNative || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons !== 1) return;
  Object.assign(view, { x: view.x + event.movementX, y: view.y + event.movementY });
  draw();
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(2 ** (-event.deltaY / 400), event.offsetX, event.offsetY);
});
/** @type {(event: MouseEvent) => number | undefined} */
const nodeAt = ({ offsetX, offsetY }) =>
  shown.find((index) => {
    const [x, y] = onScreen(index);
    return Math.abs(x - offsetX) <= (widths[index] / 2) * view.zoom && Math.abs(y - offsetY) <= (HEIGHT / 2) * view.zoom;
  });
canvas.addEventListener("click", (event) => {
  const index = nodeAt(event);
  if (index !== undefined) go(index);
});
canvas.addEventListener("dblclick", (event) => nodeAt(event) === current && actions.fold());

document.title = data.title;
say("title", data.title);
say("totals", data.totals);
position.max = String(nodes.length - 1);
layOut();
view.zoom = Math.max(0.65, Math.min(1, (canvas.clientWidth - gutter - 40) / (2 * centres[0])));
view.x = (canvas.clientWidth + gutter) / 2 - centres[0] * view.zoom;
go(0);
