// Playing by mouse, finger and keyboard.

const keys = [...new Set(sites.filter(isTyped).flatMap((site) => site.looks.flatMap(({ text }) => text ?? [])))];
keys.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
const hasLines = sites.some(isLine);
const isPencil = () => byId("pencil").ariaPressed === "true";

/** What a tap makes of an entry: each choice in turn, then a cross, then nothing. @type {(site: number, crosses: boolean) => Entry} */
function tapped(site, crosses) {
  const { choice, isCrossed } = game.entries[site];
  if (crosses || isCrossed) return { ...EMPTY, isCrossed: !isCrossed };
  const next = (choice ?? -1) + 1;
  return next < sites[site].looks.length ? { ...EMPTY, choice: next } : { ...EMPTY, isCrossed: true };
}

/** @type {(site: number, crosses: boolean) => void} */
const tap = (site, crosses) => (isTyped(sites[site]) ? refresh() : enter([site], () => tapped(site, crosses)));

/** @type {(text: string, joins?: boolean) => void} */
function type(text, joins = false) {
  const site = game.cursor;
  const look = site === undefined ? -1 : sites[site].looks.findIndex((look) => look.text?.toLowerCase() === text.toLowerCase());
  if (site === undefined || look < 0) return;
  const { choice, notes } = (joins ? game.earlier[game.earlier.length - 1] : game.entries)[site];
  const toggled = notes.includes(look) ? notes.filter((note) => note !== look) : [...notes, look];
  enter([site], () => (isPencil() ? { ...EMPTY, notes: toggled } : { ...EMPTY, notes, choice: choice === look && !joins ? null : look }), joins);
}

/** In halves of a cell. The ends of a line are no part of it, since other lines meet there. @type {(site: Site, point: Point) => number} */
function distance({ ends: [from, to] }, point) {
  const nearest = [0, 1].map((axis) => {
    const [low, high] = [Math.min(from[axis], to[axis]), Math.max(from[axis], to[axis])];
    return low === high ? low : Math.max(low + 1, Math.min(point[axis], high - 1));
  });
  return Math.max(Math.abs(nearest[0] - point[0]), Math.abs(nearest[1] - point[1]));
}

/** The site of the lowest score, if that is below `most`. @type {(score: (site: Site) => number, most: number) => number | undefined} */
function bestSite(score, most) {
  const scores = sites.map(score);
  const least = scores.reduce((a, b) => Math.min(a, b));
  return least < most ? scores.indexOf(least) : undefined;
}

/** @type {(event: PointerEvent) => Point} */
function pointOf({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM()?.inverse());
  return [(2 * (y - upper)) / height, (2 * (x - left)) / width];
}

/** `entry` is what the drag paints, once it has met a site. @type {{last: Point, crosses: boolean, entry?: Entry} | undefined} */
let drag;

/** A drag paints lines if the puzzle has any, and otherwise cells. @type {(point: Point) => void} */
function paintAt(point) {
  const site = bestSite((site) => (isLine(site) === hasLines && !isTyped(site) ? distance(site, point) : Infinity), hasLines ? 0.5 : 1);
  if (!drag || site === undefined) return;
  const joins = drag.entry !== undefined;
  const next = tapped(site, drag.crosses);
  // Going over what is drawn takes it away.
  const entry = (drag.entry ??= next.isCrossed && !drag.crosses ? EMPTY : next);
  if (game.entries[site] !== entry && (entry.choice ?? 0) < sites[site].looks.length) enter([site], () => entry, joins);
}

picture.addEventListener("contextmenu", (event) => event.preventDefault());
picture.addEventListener("pointerdown", (event) => {
  drag = event.isPrimary ? { last: pointOf(event), crosses: event.button === 2 || isPencil() } : undefined;
  picture.setPointerCapture(event.pointerId);
});
picture.addEventListener("pointermove", (event) => {
  const [from, to] = [drag?.last, pointOf(event)];
  const length = from ? Math.hypot(to[0] - from[0], to[1] - from[1]) : 0;
  if (!drag || !from || length < (drag.entry ? 0.1 : 0.8)) return;
  // A quick hand jumps over sites, so the way is walked in small steps.
  for (let walked = 0; walked <= length; walked += 0.25) paintAt([from[0] + ((to[0] - from[0]) * walked) / length, from[1] + ((to[1] - from[1]) * walked) / length]);
  drag.last = to;
});
picture.addEventListener("pointercancel", () => (drag = undefined));
picture.addEventListener("pointerup", (event) => {
  const site = drag && !drag.entry ? bestSite((site) => distance(site, pointOf(event)), 1) : undefined;
  if (drag && site !== undefined) {
    game.cursor = isTyped(sites[site]) ? site : undefined;
    tap(site, drag.crosses);
  }
  drag = undefined;
});

/** Moves to the nearest site in a direction, keeping to the same row or column if it can. @type {(down: number, right: number) => void} */
function moveCursor(down, right) {
  const [row, column] = game.cursor === undefined ? [0, 0] : middleOf(sites[game.cursor]);
  /** @type {(site: Site) => number} */
  function score(site) {
    const [rows, columns] = [middleOf(site)[0] - row, middleOf(site)[1] - column];
    const [ahead, aside] = [rows * down + columns * right, Math.abs(rows * right + columns * down)];
    // Lines across and lines down alternate, so among those a step goes aslant.
    return ahead > 0 ? ahead + aside * (hasLines ? 0.9 : 1000) : Infinity;
  }
  game.cursor = game.cursor === undefined ? 0 : (bestSite(score, Infinity) ?? game.cursor);
  refresh();
}

/** @type {(act: (site: number) => void) => () => void} */
const atCursor = (act) => () => game.cursor !== undefined && act(game.cursor);

/** @type {Record<string, () => void>} By the id of its button. */
const actions = {
  pencil: () => (byId("pencil").ariaPressed = String(!isPencil())),
  erase: atCursor((site) => enter([site], () => EMPTY)),
  undo: () => travel(game.earlier, game.undone),
  redo: () => travel(game.undone, game.earlier),
  check,
  hint,
  apply: applyHint,
  restart: () => enter([...sites.keys()], () => EMPTY),
  print: () => print(),
};
/** @type {Record<string, (() => void) | undefined>} */
const shortcuts = {
  arrowup: () => moveCursor(-1, 0), arrowdown: () => moveCursor(1, 0), arrowleft: () => moveCursor(0, -1), arrowright: () => moveCursor(0, 1),
  " ": atCursor((site) => tap(site, isPencil())), x: atCursor((site) => tap(site, true)), backspace: actions.erase, delete: actions.erase,
  p: actions.pencil, z: actions.undo, y: actions.redo, c: actions.check, h: actions.hint,
};

/** The last key, so that a number of two digits can be typed. */
let typed = { text: "", site: game.cursor, time: 0 };
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isHeld = event.ctrlKey || event.metaKey;
  if (event.altKey || (isHeld && key !== "z" && key !== "y") || (key === " " && event.target instanceof HTMLButtonElement)) return;
  const joins = typed.site === game.cursor && event.timeStamp - typed.time < 1000 && keys.includes(typed.text + key) && game.earlier.length > 0;
  const isEntry = !isHeld && (joins || keys.some((text) => text.toLowerCase() === key));
  if (!isEntry && !shortcuts[key]) return;
  event.preventDefault();
  if (isEntry) type(joins ? typed.text + key : key, joins && typed.text !== "");
  else if (key === "z" && event.shiftKey) actions.redo();
  else shortcuts[key]?.();
  typed = { text: isEntry && !joins ? key : "", site: game.cursor, time: isEntry && !joins ? event.timeStamp : -Infinity };
});

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("keypad").append(...keys.map((textContent) => Object.assign(document.createElement("button"), { textContent, onclick: () => type(textContent) })));
if (keys.length === 0) byId("pencil").textContent = "Crosses";
byId("help").textContent = `${keys.length > 0
  ? "Choose a cell, and type or tap what goes there."
  : `Tap or drag to ${hasLines ? "draw" : "fill"}. A further tap, or a right click, puts a cross where nothing goes. Space taps, and X crosses.`
} The arrow keys move, P is the pencil, Z undoes, C checks and H hints.`;
show(game.entries);
