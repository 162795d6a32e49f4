// The reader's entries, their history, and what Check and Hint say of them.

/** @typedef {{text: string[], sites: number[], premises: Point[], causes: Point[]}} Hint */

const scrambled = data.secrets.match(/../g) ?? [];
/** @type {{answer: (number | null)[], hints: Hint[]}} */
const { answer, hints } = JSON.parse(new TextDecoder().decode(Uint8Array.from(scrambled, (byte, place) => parseInt(byte, 16) ^ place)));

/** @type {Entry} */
const EMPTY = { choice: null, isCrossed: false, notes: [] };
/** Each puzzle keeps its work under a digest of its own, since all pages from one disk or site share their storage. */
const STORAGE_KEY = `solve-play:${[...data.secrets].reduce((digest, letter) => (digest * 31 + letter.charCodeAt(0)) % 2 ** 47, 7)}`;

/** Storage may be switched off, and then the work lasts until the page is closed. @returns {Entry[]} */
function keptEntries() {
  try {
    const kept = JSON.parse(localStorage[STORAGE_KEY]);
    if (kept.length === sites.length) return kept;
  } catch {
    // Nothing has been kept.
  }
  return sites.map(() => EMPTY);
}

const game = {
  entries: keptEntries(),
  /** @type {Entry[][]} */
  earlier: [],
  /** @type {Entry[][]} */
  undone: [],
  /** @type {number | undefined} */
  cursor: undefined,
  /** @type {Marks} */
  marks: {},
};

const isSolved = () => game.entries.every(({ choice }, site) => choice === answer[site]);
const refresh = () => draw(game.entries, game.cursor, game.marks);

/** @type {(lines: string[], mood?: string, marks?: Marks) => void} */
function say(lines, mood = "", marks = {}) {
  byId("message").replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("p"), { textContent })));
  byId("message").className = mood;
  byId("apply").hidden = !marks.sites;
  game.marks = marks;
  refresh();
}

/** @type {(entries: Entry[]) => void} */
function show(entries) {
  game.entries = entries;
  try {
    localStorage[STORAGE_KEY] = JSON.stringify(entries);
  } catch {
    // See `keptEntries`.
  }
  byId("undo").toggleAttribute("disabled", game.earlier.length === 0);
  byId("redo").toggleAttribute("disabled", game.undone.length === 0);
  byId("board").classList.toggle("solved", isSolved());
  say(isSolved() ? ["Solved. Well done!"] : [], "good");
}

/** The changes of one drag `join` the first, so that they are undone together. @type {(changed: number[], entryAt: (site: number) => Entry, joins?: boolean) => void} */
function enter(changed, entryAt, joins = false) {
  if (!joins) game.earlier.push(game.entries);
  game.undone = [];
  const chosen = new Set(changed);
  show(game.entries.map((entry, site) => (chosen.has(site) ? entryAt(site) : entry)));
}

/** @type {(from: Entry[][], to: Entry[][]) => void} */
function travel(from, to) {
  const entries = from.pop();
  if (!entries) return;
  to.push(game.entries);
  show(entries);
}

/** Says so, if anything is wrong. */
function pointOutMistakes() {
  /** @type {(entry: Entry, site: number) => boolean} */
  const isWrong = ({ choice, isCrossed }, site) => {
    const right = answer[site];
    // One strand is not yet wrong where two belong.
    const isOnItsWay = choice !== null && right !== null && (sites[site].looks[choice].line ?? Infinity) < (sites[site].looks[right].line ?? 0);
    return (choice !== null || isCrossed) && choice !== right && !isOnItsWay;
  };
  const wrong = game.entries.flatMap((entry, site) => (isWrong(entry, site) ? [site] : []));
  if (wrong.length > 0) say([wrong.length === 1 ? "One entry is wrong." : `${wrong.length} entries are wrong.`], "bad", { wrong });
  return wrong.length > 0;
}

function check() {
  if (!pointOutMistakes()) say([isSolved() ? "Solved. Well done!" : "All is right so far."], "good");
}

/** The first step that settles something which the reader has not, after the steps that only lead up to it. */
function hint() {
  if (isSolved()) return check();
  if (pointOutMistakes()) return;
  /** @type {(site: number) => boolean} */
  const isOpen = (site) => (answer[site] === null ? !game.entries[site].isCrossed : game.entries[site].choice !== answer[site]);
  const last = hints.findIndex((step) => step.sites.some(isOpen));
  if (last < 0) return say(["There is no hint for what is left."]);
  const steps = hints.slice(hints.slice(0, last).findLastIndex((step) => step.sites.length > 0) + 1, last + 1);
  say(steps.flatMap((step) => step.text), "", { ...hints[last], sites: hints[last].sites.filter(isOpen) });
}

const applyHint = () => enter(game.marks.sites ?? [], (site) => ({ ...EMPTY, choice: answer[site], isCrossed: answer[site] === null }));
