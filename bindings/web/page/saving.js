// Saves the puzzle, or what is on show of it, under a name that none of its inputs has.
import * as answer from "./answer.js";
import { download, notify } from "./dom.js";
import { fileNameOf, unlike } from "./names.js";
import { Lane, pathsRead } from "./solver.js";

const lane = new Lane();

/** A file that had an input's name would replace it when it is dropped back. @type {(source: Source, stem: string, ending: string) => string} */
function freeName(source, stem, ending) {
  const inputs = [...pathsRead(source).map(({ path }) => path), ...source.files.flatMap(({ name, droppedAs }) => [name, droppedAs ?? name])];
  return unlike(inputs.map(fileNameOf), (number) => `${stem}${number}.${ending}`);
}

/** @param {Source} open */
export const savePuzzle = (open) => download(freeName(open, open.name, "toml"), open.text);

/** @type {(open: Source, ending: "svg" | "xlsx") => void} */
export function saveAnswer(open, ending) {
  const { slide, source, isOutdated, verdict } = answer.onShow();
  const drawn = source && ending === "svg" ? slide?.svg : undefined;
  const isAnswer = Boolean(drawn || slide?.ticket);
  if (!isAnswer && ending === "xlsx") return notify("A sheet holds a solution, so solve the puzzle first.");
  if (isAnswer && isOutdated && !confirm("This answer is outdated: the puzzle or its data has changed since it was asked for. Save it all the same?")) return;
  const name = freeName(open, ending === "xlsx" ? `${open.name} answer` : open.name, ending);
  if (drawn) return download(name, drawn);
  const form = ending === "xlsx" && verdict ? `xlsx ${verdict}` : ending;
  const wanted = source && slide?.ticket ? { source, form, ticket: slide.ticket } : { source: open, form: "handout", ticket: "" };
  lane.run({ kind: "show", ...wanted }, (news) => {
    if (news.kind === "shown") download(name, news.bytes);
    if (news.kind === "failed") notify(`${news.sentence} ${news.text.split("\n")[0]}`);
  });
}
