// The puzzles that this browser keeps. Texts go to localStorage, which has them before a page can close; files to IndexedDB.
import { del, get, set } from "idb-keyval";
import { notify } from "./dom.js";
import { unlike } from "./names.js";

const PREFIX = "solve:";
/** In sessionStorage, so that each tab comes back to its own. It holds an entry's id, or an example's name. */
const CURRENT = "solve-current";

/** `revision` is new at each change, even of the files alone. @typedef {{id: string, name: string, text: string, changed: number, revision?: string}} Entry */

/** Each entry as this tab last read or wrote it, by id. @type {Map<string, string>} */
const known = new Map();

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** Storage may be full, or switched off. @template T @param {() => T} use */
async function carefully(use) {
  try {
    return await use();
  } catch {
    notify("This browser cannot keep your work, so save the puzzle before you leave.");
  }
}

/** The newest first. @returns {Entry[]} */
export function entries() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage[key])).sort((a, b) => b.changed - a.changed);
  } catch {
    return [];
  }
}

export const names = () => entries().map(({ name }) => name);

/** What this tab had open before the page was loaded. */
export const current = () => carefully(() => sessionStorage.getItem(CURRENT));

/** @param {Work} work */
export const setCurrent = (work) => carefully(() => sessionStorage.setItem(CURRENT, work.id ?? work.name));

/** Nothing, if it has been deleted. @type {(id: string) => Promise<Work | undefined>} */
export async function take(id) {
  const entry = await carefully(() => localStorage.getItem(PREFIX + id));
  if (!entry) return undefined;
  known.set(id, entry);
  const { name, text } = JSON.parse(entry);
  return { id, name, text, files: (await carefully(() => get(PREFIX + id))) ?? [] };
}

/** The entry that is just this puzzle, so that a link that is opened twice is kept once. @param {Source} source */
export async function twinOf({ name, text, files }) {
  const listed = (/** @type {DataFile[]} */ files) => JSON.stringify(files.map((file) => file.isExample && file.name));
  for (const entry of entries()) {
    const twin = entry.name === name && entry.text === text && listed((await carefully(() => get(PREFIX + entry.id))) ?? []) === listed(files);
    if (twin) return take(entry.id);
  }
  return undefined;
}

/** @param {Source} source */
export function add(source) {
  const work = { ...source, id: newId() };
  keep(work);
  return work;
}

/**
 * An example that is kept for the first time gets an id, and a name of its own. So does a work that another tab has
 * changed meanwhile: this tab goes on with a copy.
 * @type {(work: Work, hasNewFiles?: boolean) => void}
 */
export function keep(work, hasNewFiles = false) {
  carefully(() => {
    const before = work.id ? localStorage.getItem(PREFIX + work.id) : null;
    const isCopy = before !== null && before !== known.get(work.id ?? "");
    if (isCopy) {
      work.name = unlike(names(), (number) => `${work.name} (copy${number})`);
      notify(`Another tab has changed this puzzle, so this tab goes on with a copy: “${work.name}”. Both are under Puzzles.`);
    }
    if (!work.id) work.name = unlike(names(), (number) => work.name + number);
    if (isCopy || !work.id) work.id = newId();
    const entry = JSON.stringify({ id: work.id, name: work.name, text: work.text, changed: Date.now(), revision: newId() });
    localStorage.setItem(PREFIX + work.id, entry);
    known.set(work.id, entry);
    return hasNewFiles || isCopy || before === null ? set(PREFIX + work.id, work.files) : undefined;
  });
}

/** The answer that was found last in this browser. Only one is kept, since it holds a copy of the puzzle's files. */
const ANSWER = "solve-answer";

/** @param {import("./answer.js").Kept} kept */
export const keepAnswer = (kept) => set(ANSWER, kept).catch(() => {});

/** That answer, if it is of this very text and these very files. @type {(source: Source) => Promise<import("./answer.js").Kept | undefined>} */
export async function answerOf(source) {
  /** @type {import("./answer.js").Kept | undefined} */
  const kept = await get(ANSWER).catch(() => undefined);
  /** @type {(file: DataFile, place: number) => boolean} */
  const isSame = ({ name, bytes }, place) => name === source.files[place].name && indexedDB.cmp(new Uint8Array(bytes), new Uint8Array(source.files[place].bytes)) === 0;
  const fits = kept?.source.text === source.text && kept.source.files.length === source.files.length && kept.source.files.every(isSame);
  return fits ? { ...kept, source } : undefined;
}

/** @param {string} id */
export function remove(id) {
  return carefully(() => {
    localStorage.removeItem(PREFIX + id);
    return del(PREFIX + id);
  });
}
