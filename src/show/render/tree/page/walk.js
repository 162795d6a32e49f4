// Walking the tree by keyboard, buttons, mouse and fingers.

/** @type {number | undefined} */
let timer;

function refresh() {
  if (view.fitsItself) fit(READABLE);
  keepInView();
  showPanel();
  draw();
}

/** @type {(change: () => void) => void} The current node stays where it is on the screen. */
function refold(change) {
  const before = tree.centres[tree.current];
  change();
  layOut();
  view.x += (before - tree.centres[tree.current]) * view.zoom;
  refresh();
}

/** @type {(index: number) => void} */
function go(index) {
  const opened = index > 0 ? [0, ...pathTo(nodes[index].parent)].filter((ancestor) => tree.folded.delete(ancestor)) : [];
  if (opened.length > 0 || tree.followsPath) return refold(() => (tree.current = index));
  tree.current = index;
  keepInView();
  showPanel();
  draw();
}

const following = () => (tree.folded.has(tree.current) ? ends[tree.current] : tree.current) + 1;
/** @type {(index: number) => number} The node itself, or the fold that hides it. */
const outermost = (index) => [0, ...pathTo(index)].find((node) => tree.folded.has(node)) ?? index;

/** @type {(playing: boolean) => void} */
function play(playing) {
  clearTimeout(timer);
  const goesOn = playing && following() < nodes.length;
  const step = () => (moves.forward(), play(true));
  timer = goesOn ? setTimeout(step, 1000 / 2 ** element("speed", HTMLInputElement).valueAsNumber) : undefined;
  say("play", goesOn ? "Pause" : "Play");
}

function nextSolution() {
  const found = nodes.findIndex((node, index) => index > tree.current && node.kind === "solution");
  if (found >= 0) return go(found);
  const isAnyDrawn = nodes.some((node) => node.kind === "solution");
  if (data.solutionsCutOff > 0) say("notice", `The ${isAnyDrawn ? "other " : ""}solutions that the walk found are in the part that is cut off.`);
  else if (!data.isExhaustive) say("notice", "None before the walk stopped. The rest of the tree may have some.");
  else say("notice", isAnyDrawn ? "There is no solution after this node." : "This tree has no solution.");
}

/** Each of these pauses the play. */
const moves = {
  first: () => go(0),
  last: () => go(outermost(nodes.length - 1)),
  back: () => go(outermost(Math.max(0, tree.current - 1))),
  forward: () => go(following() < nodes.length ? following() : tree.current),
  solution: nextSolution,
};
/** @type {(move: () => void) => () => void} */
const byHand = (move) => () => (play(false), move());
/** @type {(factor: number) => () => void} */
const zoomBy = (factor) => () => (zoom(factor, onScreen(tree.current)), refresh());

/** @type {Record<string, () => void>} By the id of its button. */
const actions = {
  ...Object.fromEntries(Object.entries(moves).map(([id, move]) => [id, byHand(move)])),
  play: () => {
    if (timer === undefined && following() >= nodes.length) refold(() => (tree.folded.delete(0), (tree.current = 0)));
    play(timer === undefined);
  },
  fold: () => refold(() => tree.folded.delete(tree.current) || (ends[tree.current] > tree.current && tree.folded.add(tree.current))),
  foldAll: () => refold(() => (tree.folded.clear(), (tree.followsPath = !tree.followsPath), (view.fitsItself = true))),
  fit: () => {
    fit(0);
    view.fitsItself = view.zoom >= READABLE;
    refresh();
  },
  zoomIn: zoomBy(1.25),
  zoomOut: zoomBy(0.8),
};
/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  home: actions.first, end: actions.last, arrowleft: actions.back, arrowright: actions.forward,
  arrowup: byHand(() => go(nodes[tree.current].parent)),
  arrowdown: byHand(() => go(ends[tree.current] + 1 < nodes.length ? ends[tree.current] + 1 : tree.current)),
  " ": actions.play, s: actions.solution, f: actions.fold, a: actions.foldAll,
  "+": actions.zoomIn, "=": actions.zoomIn, "-": actions.zoomOut, 0: actions.fit,
};

for (const [id, action] of Object.entries(actions)) element(id, HTMLElement).addEventListener("click", action);
const position = element("position", HTMLInputElement);
position.addEventListener("input", byHand(() => go(position.valueAsNumber)));
addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  const movesSlider = event.target instanceof HTMLInputElement && /^(Arrow|Home|End)/.test(event.key);
  if (!action || movesSlider || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
// Space always plays, so it must not also press the button that has the focus. Enter does that.
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());

/** @type {Map<number, [number, number]>} */
const pointers = new Map();
let dragged = 0;
canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  dragged = 0;
});
for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) canvas.addEventListener(end, (event) => pointers.delete(event.pointerId));
canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
  const before = pointers.get(pointerId);
  if (!before) return;
  const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
  pointers.set(pointerId, [x, y]);
  dragged += Math.hypot(x - before[0], y - before[1]);
  if (other) zoom(Math.hypot(x - other[0], y - other[1]) / Math.max(1, Math.hypot(before[0] - other[0], before[1] - other[1])), other);
  else Object.assign(view, { x: view.x + x - before[0], y: view.y + y - before[1] });
  draw();
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(2 ** (-event.deltaY / 400), [event.offsetX, event.offsetY]);
  draw();
});
/** A finger that only taps still moves this many pixels. */
const LONGEST_TAP = 8;
/** The first tap of two may move the node away, so the second cannot tell whether there was one. */
let isTapOnNode = false;
canvas.addEventListener("click", (event) => {
  if (event.detail > 1) return;
  const index = nodeAt(event.offsetX, event.offsetY);
  isTapOnNode = index !== undefined;
  if (index !== undefined && dragged < LONGEST_TAP) byHand(() => go(index))();
});
canvas.addEventListener("dblclick", ({ offsetX: x, offsetY: y }) => {
  if (isTapOnNode) return actions.fold();
  zoom(2, [x, y]);
  draw();
});

document.title = data.title;
say("title", data.title);
say("totals", cutOffs[0] > 0 ? `${data.totals}. ${nodes.length} are drawn, and ${cutOffs[0]} cut off.` : data.totals);
position.max = String(nodes.length - 1);
element("matrix", HTMLElement).nextElementSibling?.toggleAttribute("open", innerWidth > 700 && innerHeight > 800);
layOut();
tree.followsPath = zoomThatFits() < READABLE;
layOut();
refresh();
if (tree.followsPath) say("notice", "Each level tries the values of one variable. Only the path to the current node is unfolded: press Play.");
new ResizeObserver(() => {
  if (view.fitsItself) fit(READABLE);
  keepInView();
  showMatrix();
  draw();
}).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
