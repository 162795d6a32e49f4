// Settles what each dropped file is: a puzzle to open, or the file that stands for one of the paths that a puzzle reads.
import { byId, element, notify } from "./dom.js";
import { fileNameOf } from "./names.js";
import { isToml, pathsRead } from "./solver.js";

const LARGEST_FILE = 100_000_000;

/** A path's ending picks its reader, so a file can stand only for a path that has the same reader. @param {string} name */
const kindOf = (name) => name.slice(name.lastIndexOf(".")).toLowerCase().replace(".xlsm", ".xlsx").replace(".clq", ".col");

/** @type {(source: Source, file: DataFile) => Reading[]} */
const pathsNaming = (source, file) => pathsRead(source).filter(({ path }) => fileNameOf(path) === fileNameOf(file.name));

/**
 * Reads the files. A TOML file is a puzzle, unless the open one or another of them reads it.
 * @type {(dropped: File[], open: Source) => Promise<{puzzle?: Source, data: DataFile[]}>}
 */
export async function readDrop(dropped, open) {
  const huge = dropped.find((file) => file.size > LARGEST_FILE);
  if (huge) {
    notify(`${huge.name} is too large: the limit here is 100 MB.`);
    return { data: [] };
  }
  try {
    const files = await Promise.all(dropped.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()), isExample: false })));
    const texts = files.filter(isToml).map((file) => {
      const text = new TextDecoder("utf-8", { fatal: true }).decode(file.bytes);
      return { file, source: { name: file.name.slice(0, -".toml".length), text, files: files.filter((other) => other !== file) } };
    });
    const readers = [{ ...open, files: [...open.files, ...files] }, ...texts.map(({ source }) => source)];
    const puzzle = texts.find(({ file, source }) => readers.every((reader) => reader === source || pathsNaming(reader, file).length === 0))?.source;
    return puzzle ? { puzzle: { ...puzzle, files: [] }, data: puzzle.files } : { data: files };
  } catch {
    notify("That could not be read. Give files and not folders, and save a puzzle as UTF-8.");
    return { data: [] };
  }
}

/** The puzzle's files, with these among them. @type {(source: Source, data: DataFile[]) => Promise<DataFile[]>} */
export async function withDropped(source, data) {
  const waiting = new Set(data);
  while (waiting.size > 0) {
    // Those that the puzzle names go first, since a file that it uses may name the others.
    const file = [...waiting].find((file) => pathsNaming(source, file).length === 1) ?? [...waiting][0];
    waiting.delete(file);
    source = { ...source, files: await withOne(source, file) };
  }
  return source.files;
}

/** @type {(source: Source, file: DataFile) => Promise<DataFile[]>} */
async function withOne(source, file) {
  const readings = pathsRead(source);
  // A text that is not TOML for the moment names no paths, but the files that it read are still there to be replaced.
  if (readings.length === 0) readings.push(...source.files.filter((file) => file.isExample || file.droppedAs).map((file) => ({ path: file.name, file })));
  const namesakes = (/** @type {string} */ name) => readings.filter(({ path }) => fileNameOf(path) === fileNameOf(name));
  const isSure = readings.length === 0 || namesakes(file.name).length === 1;
  const meant = isSure ? (namesakes(file.name)[0] ?? "nothing") : await askWhatItIs(file, readings);
  if (meant === "cancel") return source.files;
  if (meant === "nothing") return [...source.files.filter(({ name }) => name !== file.name), file];
  // Without its folder the file is still found when the text moves it to another.
  const name = namesakes(meant.path).length === 1 ? meant.path.slice(meant.path.lastIndexOf("/") + 1) : meant.path;
  const others = source.files.filter((old) => old !== meant.file && old.name !== name);
  return [...others, { ...file, name, droppedAs: file.name }];
}

/** @type {(file: DataFile, readings: Reading[]) => Promise<Reading | "nothing" | "cancel">} */
function askWhatItIs(file, readings) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("placing"));
  const fitting = readings.filter(({ path }) => kindOf(path) === kindOf(file.name));
  /** @type {(reading: Reading, place: number) => HTMLElement} */
  function choice({ path, file: held }, place) {
    const effect = held ? `replaces ${held.isExample ? "the sample" : `your ${held.droppedAs ?? held.name}`}` : "missing so far";
    return element("button", { value: String(place) }, [path, element("small", {}, [effect])]);
  }
  byId("placingTitle").textContent = `What does ${file.name} stand for?`;
  byId("placingHelp").textContent = fitting.length > 0
    ? "Choose the file that the puzzle should read it as."
    : `The puzzle reads ${readings.map(({ path }) => path).join(", ")}, and no file of this kind. To have it read, name it under [files].`;
  byId("choices").replaceChildren(...fitting.map(choice));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const chosen = fitting.find((_, place) => String(place) === dialog.returnValue);
      resolve(chosen ?? (dialog.returnValue === "nothing" ? "nothing" : "cancel"));
    };
  });
}
