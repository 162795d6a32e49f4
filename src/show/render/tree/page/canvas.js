// Drawing the tree, and the view of it.

pen.font = font(15);
/** The strip at the left that names each level. */
const gutter = data.variables.reduce((most, { name }) => Math.max(most, Math.min(pen.measureText(name).width, 110) + 14), 0);
/** Below this zoom a room cannot read the labels, or a finger hit a node. */
const READABLE = matchMedia("(pointer: coarse)").matches ? 1.1 : 0.8;
const [LARGEST_FIT, MARGIN, TOP] = [1.7, 14, 72];
/** `level` is the distance between two depths. Until the user zooms, the view fits itself to the tree. */
const view = { x: 0, y: 0, zoom: 1, level: 76, fitsItself: true };

/** @type {(index: number) => [number, number]} */
const onScreen = (index) => [tree.centres[index] * view.zoom + view.x, nodes[index].depth * view.level * view.zoom + view.y];
const zoomThatFits = () => Math.min(LARGEST_FIT, (canvas.clientWidth - gutter - 2 * MARGIN) / tree.width);

/** @type {(least: number) => void} Fills the canvas, with a zoom no smaller than this. */
function fit(least) {
  const height = canvas.clientHeight - TOP - 56;
  const levels = Math.max(1, tree.followsPath ? Math.min(data.variables.length, Math.max(tree.depth, 8)) : tree.depth);
  view.zoom = Math.max(least, Math.min(zoomThatFits(), height / levels / 56));
  view.level = Math.max(56, Math.min(height / levels, 170) / view.zoom);
  [view.x, view.y] = [(canvas.clientWidth + gutter - tree.width * view.zoom) / 2, TOP];
}

/** Moves the view as little as shows the current node, and its parent if there is room. */
function keepInView() {
  for (const index of [nodes[tree.current].parent, tree.current]) {
    const [x, y] = onScreen(index);
    const reach = (widths[index] / 2 + 10) * view.zoom;
    view.x += Math.max(gutter + reach, Math.min(x, canvas.clientWidth - reach)) - x;
    view.y += Math.max(TOP, Math.min(y, canvas.clientHeight - 40 * view.zoom)) - y;
  }
}

/** @type {(factor: number, centre: [number, number]) => void} */
function zoom(factor, [x, y]) {
  const change = Math.max(Math.min(0.1, zoomThatFits()), Math.min(view.zoom * factor, 4)) / view.zoom;
  Object.assign(view, { zoom: view.zoom * change, x: x - (x - view.x) * change, y: y - (y - view.y) * change, fitsItself: false });
}

/** @type {(x: number, y: number) => number | undefined} The nearest node, if it is within a finger's reach. */
function nodeAt(x, y) {
  let [nearest, least] = [/** @type {number | undefined} */ (undefined), 22];
  for (const index of tree.shown) {
    const [nodeX, nodeY] = onScreen(index);
    const distance = Math.hypot(Math.max(0, Math.abs(nodeX - x) - ((widths[index] - SIZE) / 2) * view.zoom), nodeY - y);
    if (distance < least || distance < (SIZE / 2) * view.zoom) [nearest, least] = [index, distance];
  }
  return nearest;
}

/** @type {(index: number, colour: (name: string) => string) => void} */
function drawNode(index, colour) {
  const [x, y] = onScreen(index);
  const { kind, value } = nodes[index];
  /** @type {(margin: number, fill: string) => void} */
  const shape = (margin, fill) => {
    const [width, height] = [(widths[index] + 2 * margin) * view.zoom, (SIZE + 2 * margin) * view.zoom];
    pen.beginPath();
    pen.roundRect(x - width / 2, y - height / 2, width, height, kind === "pruned" ? 0 : height / 2);
    pen.fillStyle = colour(fill);
    pen.fill();
    pen.stroke();
  };
  pen.strokeStyle = colour(index === tree.current ? "path" : "paper");
  shape(index === tree.current ? 7 : -2, index === tree.current ? "current" : "paper");
  pen.globalAlpha = index > tree.current ? 0.45 : 1;
  pen.strokeStyle = colour(kind === "pruned" ? "pruned" : "ink");
  pen.setLineDash(kind === "pruned" ? [3, 2] : []);
  if (kind === "solution") shape(3, "paper");
  shape(kind === "pruned" ? -2 : 0, kind === "pruned" ? "paper" : kind);
  pen.setLineDash([]);
  pen.fillStyle = colour("ink");
  if (view.zoom > 0.3) {
    pen.font = font(LABEL * view.zoom);
    pen.fillText(value, x, y + view.zoom);
    pen.font = font(12 * view.zoom);
    pen.fillText(noteOf(index), x, y + (SIZE - 4) * view.zoom);
  }
  pen.globalAlpha = 1;
}

/** Draws only what is in view, which keeps a large tree smooth. */
function draw() {
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas);
  const colours = new Map();
  /** @type {(name: string) => string} */
  const colour = (name) => colours.get(name) ?? colours.set(name, style.getPropertyValue(`--${name}`)).get(name);
  const path = new Set(pathTo(tree.current));
  const [ahead, behind, active] = [new Path2D(), new Path2D(), new Path2D()];
  const inView = [];
  for (const index of tree.shown) {
    const [[x, y], [parentX, parentY]] = [onScreen(index), onScreen(nodes[index].parent)];
    const reach = widths[index] * view.zoom;
    if (Math.max(x, parentX) < -reach || Math.min(x, parentX) > width + reach || y < -SIZE || parentY > height) continue;
    if (x > -reach && x < width + reach && index !== tree.current) inView.push(index);
    const edges = path.has(index) ? active : index > tree.current ? ahead : behind;
    const middle = y - (y - parentY) * 0.42;
    edges.moveTo(parentX, parentY);
    edges.lineTo(parentX, middle);
    edges.lineTo(x, middle);
    edges.lineTo(x, y);
  }
  for (const [edges, name, thickness] of /** @type {const} */ ([[ahead, "faint", 1], [behind, "soft", 1], [active, "path", 3]])) {
    [pen.strokeStyle, pen.lineWidth] = [colour(name), thickness];
    pen.stroke(edges);
  }
  [pen.lineWidth, pen.textAlign, pen.textBaseline] = [1, "center", "middle"];
  for (const index of [...inView, tree.current]) drawNode(index, colour);
  [pen.textAlign, pen.font, pen.fillStyle] = ["left", font(15), colour("panel")];
  pen.fillRect(0, 0, gutter, height);
  pen.fillStyle = colour("soft");
  data.variables.forEach(({ name }, level) => {
    const y = (level + 1) * view.level * view.zoom + view.y;
    if (view.level * view.zoom > 16 && y > 0 && y < height) pen.fillText(name, 7, y, gutter - 14);
  });
  // For whoever cannot see the canvas, such as a test.
  [canvas.dataset.zoom, canvas.dataset.current] = [String(view.zoom), onScreen(tree.current).map(Math.round).join(" ")];
}
