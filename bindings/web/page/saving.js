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

/** @param {News} news */
export const reportFailure = (news) => news.kind === "failed" && notify(news.text.split("\n")[0].replace(/^error\S* /, "") || news.sentence);

/** @type {(name: string, job: Job) => Promise<void>} */
async function saveShown(name, job) {
  const news = await lane.first(job, "shown");
  if (news.kind === "shown") download(name, news.bytes);
  reportFailure(news);
}

/** @param {Source} open */
export const saveBlank = (open) => saveShown(freeName(open, open.name, "svg"), { kind: "show", source: open, form: "handout", ticket: "" });

/** @param {Source} open */
export function saveStep(open) {
  const { slide } = answer.onShow();
  if (slide?.step && slide.svg) download(freeName(open, `${open.name} step ${slide.step}`, "svg"), slide.svg);
}

/** The solution on show. A picture can also be had without one, from a search of its own. @type {(open: Source, ending: "svg" | "xlsx") => Promise<void>} */
export async function saveAnswer(open, ending) {
  const { slide, source, near, isOutdated, verdict } = answer.onShow();
  const name = freeName(open, `${open.name} answer`, ending);
  if (source && slide?.ticket) {
    if (isOutdated && !confirm("This answer is outdated: the puzzle or its data has changed since it was asked for. Save it all the same?")) return;
    return saveShown(name, { kind: "show", source, near, form: ending === "xlsx" && verdict ? `xlsx ${verdict}` : ending, ticket: slide.ticket });
  }
  if (ending === "xlsx") return notify("A sheet holds a solution, so solve the puzzle first.");
  lane.run({ kind: "ask", source: open, question: { ask: "unique" } }, (news) => {
    if (news.kind === "slide" && news.slide.ticket) saveShown(name, { kind: "show", source: open, form: "svg", ticket: news.slide.ticket });
    else if (news.kind === "end") notify(news.sentence);
    else reportFailure(news);
  });
}

/** @type {(open: Source, page: string, kind: string) => void} */
export const savePage = (open, page, kind) => download(freeName(open, `${open.name} ${kind}`, "html"), page);

/** @type {(open: Source, ask: "booklet" | "play") => Promise<void>} */
export async function saveForReaders(open, ask) {
  const news = await lane.first({ kind: "ask", source: open, question: { ask } }, "end");
  if (news.kind !== "end") reportFailure(news);
  else if (news.slide.page) savePage(open, news.slide.page, ask);
  else notify(news.sentence);
}

/** @type {(link: string, remark: string) => Promise<void>} */
export async function copyLink(link, remark) {
  try {
    await navigator.clipboard.writeText(link);
    notify(`A link to this puzzle is copied.${remark}`);
  } catch {
    prompt(`Copy this link to the puzzle.${remark}`, link);
  }
}

/** @type {(open: Source, site: string) => Promise<void>} */
export async function linkToSite(open, site) {
  const news = await lane.first({ kind: "ask", source: open, question: { ask: "link", with: site } }, "end");
  if (news.kind === "end" && news.link) await copyLink(news.link, "");
  reportFailure(news);
}
