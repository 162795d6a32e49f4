// Holds the puzzle that is open, and joins the editor, the checker, the files and the buttons to it.
import starter from "../../../src/shells/cli/starter.toml";
import * as answer from "./answer.js";
import { showFiles, unreadFiles } from "./chips.js";
import { byId, control, counted, element, notify } from "./dom.js";
import { readDrop, withDropped } from "./drop.js";
import { Editor } from "./editor.js";
import { browse, withExampleFiles } from "./library.js";
import { hasLink, linkTo, readLink } from "./link.js";
import { connectMaking } from "./making.js";
import { showManual } from "./manual.js";
import { unlike } from "./names.js";
import { connectPlanning } from "./planning.js";
import * as saving from "./saving.js";
import * as shelf from "./shelf.js";
import { Lane, gallery } from "./solver.js";

/** Milliseconds without a key, before the text is checked. */
const LULL = 150;
const STARTER = { name: "puzzle", text: starter, files: [] };

/** @type {Work} */
let work;
/** The work's files before each change that took one away, the latest last. @type {DataFile[][]} */
let earlierFiles = [];
/** The text had no error when it was last checked. Otherwise it is not known for sure which files it reads. */
let isSound = false;
let checkTimer = 0;
/** A drop may have to ask a question, so the next one waits for it. */
let drops = Promise.resolve();
const [checker, assistant] = [new Lane(), new Lane()];
const editor = new Editor(byId("editor"), (text) => change({ text }), async (offset) => {
  const news = await assistant.first({ kind: "assist", source: snapshot(), offset }, "assisted");
  return news.kind === "assisted" ? news.assistance : undefined;
});

/** @type {() => Source} */
const snapshot = () => ({ name: work.name, text: work.text, files: work.files });

/** Leaves the answer as it is. @param {Work} next */
function edit(next) {
  work = next;
  earlierFiles = [];
  shelf.setCurrent(work);
  control("name").value = work.name;
  editor.open(work.text);
  listFiles();
  check();
}

/** @param {Work} next */
function open(next) {
  answer.clear();
  showPane("puzzle");
  setWide(false);
  edit(next);
}

/** @param {Partial<Source>} changes */
function change(changes) {
  Object.assign(work, changes);
  shelf.keep(work, "files" in changes);
  shelf.setCurrent(work);
  control("name").value = work.name;
  if (changes.files) listFiles();
  answer.compareWith(work);
  clearTimeout(checkTimer);
  checkTimer = setTimeout(check, LULL);
}

function check() {
  const source = snapshot();
  let [title, description] = [source.name, ""];
  document.title = `${source.name} · solve`;
  byId("health").textContent = "Checking…";
  checker.run({ kind: "check", source }, (news) => {
    if (source.text !== work.text) return;
    if (news.kind === "checked") {
      showFaults(news.faults, news.facts);
      isSound = news.facts !== undefined;
      if (isSound) listFiles();
      [title, description] = [news.facts?.title ?? title, news.facts?.description ?? ""];
      if (news.facts) answer.preview(title, description || "Press Solve.", news.facts.has_picture ? undefined : "");
    } else if (news.kind === "preview") {
      answer.preview(title, description || "Press Solve.", news.svg);
    } else if (news.kind === "failed") {
      showFaults([]);
      byId("health").textContent = news.sentence;
    }
  });
}

/** @type {(faults: Fault[], facts?: Facts) => void} */
function showFaults(faults, facts) {
  const isHere = (/** @type {Fault} */ fault) => fault.file === `${work.name}.toml`;
  /** @param {Fault} fault */
  const listed = (fault) => element("button", { className: fault.severity, onclick: () => isHere(fault) && editor.goTo(fault) }, [fault.text]);
  editor.mark(faults.filter(isHere));
  byId("faults").replaceChildren(...faults.map(listed));
  byId("faults").hidden = faults.length === 0;
  if (faults.length > 0) editor.keepCaretInView();
  byId("health").dataset.isSound = String(facts !== undefined);
  byId("health").textContent = facts
    ? `${counted(facts.variables, "variable")}, ${counted(facts.instances, "instance")}`
    : counted(faults.filter((fault) => fault.severity === "error").length, "error");
}

function listFiles() {
  showFiles(work, (file) => changeFiles(work.files.filter((other) => other !== file)));
  byId("undo").hidden = earlierFiles.length === 0;
}

/** @param {DataFile[]} files */
function changeFiles(files) {
  if (files === work.files) return;
  if (earlierFiles.length > 0 || work.files.some((file) => !files.includes(file))) earlierFiles.push(work.files);
  change({ files });
}

/** @param {File[]} dropped */
function takeFiles(dropped) {
  async function take() {
    const { puzzle, data } = await readDrop(dropped, work);
    if (puzzle) open(shelf.add(puzzle));
    const target = work;
    const files = await withDropped(snapshot(), data);
    // A link, or a puzzle that was being made, may have opened while the question was on show.
    if (work !== target) return notify("Another puzzle has opened meanwhile, so no file was added.");
    changeFiles(files);
    if (data.length > 0) warnOfUnreadFiles();
  }
  drops = drops.then(take).catch(reportError);
}

function warnOfUnreadFiles() {
  const unread = unreadFiles(work).filter((file) => !file.isExample).map((file) => file.droppedAs ?? file.name);
  if (unread.length > 0) notify(`The puzzle does not read ${unread.join(" or ")}. To have a file read, name it under [files].`);
}

/** On a phone there is room for one. @param {string} pane */
function showPane(pane) {
  document.body.dataset.pane = pane;
}

/** @param {boolean} isWide */
function setWide(isWide) {
  document.body.classList.toggle("wide", isWide);
  byId("widen").ariaPressed = String(isWide);
}

/** @param {Question} question */
function ask(question) {
  const isPage = ["tree", "play"].includes(question.ask);
  if (isPage || answer.onShow().slide?.page) setWide(isPage);
  showPane("answer");
  if (isSound) warnOfUnreadFiles();
  const source = snapshot();
  answer.ask(source, question, ({ puzzle: text, booklet }) => {
    if (text) keepMade({ ...source, text });
    if (booklet) saving.savePage(source, booklet, "booklet");
  });
}

/** A new puzzle is opened at once, so that every button acts on it, unless that would take away a text that is being edited. @param {Source} made */
function keepMade(made) {
  const stem = made.name.replace(/^new (.*?)( \d+)?$/, "$1");
  const kept = shelf.add({ ...made, name: unlike(shelf.names(), (number) => `new ${stem}${number}`) });
  if (answer.onShow().isOutdated) return notify(`The new puzzle follows the rules as they were. It is under Puzzles, as “${kept.name}”.`);
  edit(kept);
  answer.adopt(snapshot());
}

async function share() {
  await saving.copyLink(await linkTo(work), work.files.some((file) => !file.isExample) ? " It does not hold your data files." : "");
}

/** @type {(stem: string, text: string) => void} */
const openNew = (stem, text) => open(shelf.add({ name: unlike(shelf.names(), (number) => stem + number), text, files: [] }));

async function importLink() {
  const link = prompt("Paste a link of puzz.link, f-puzzles or SudokuPad. It is read here, and no site is asked.");
  if (!link) return;
  const lane = new Lane();
  const news = await lane.first({ kind: "import", link }, "imported");
  lane.stop();
  if (news.kind === "imported") openNew("from a link", news.text);
  else saving.reportFailure(news);
}

/** The fragment is cleared, so that a reload comes back to the work and not to the link. */
async function followLink() {
  if (!hasLink()) return;
  try {
    const source = withExampleFiles(await readLink());
    open((await shelf.twinOf(source)) ?? shelf.add(source));
  } catch {
    notify("That link is damaged or cut short, so it was not opened.");
  }
  history.replaceState(null, "", location.pathname + location.search);
}

/** What this tab had open; or else the newest work; or else an example. */
async function resume() {
  const [current, entries] = [await shelf.current(), shelf.entries()];
  const example = (/** @type {unknown} */ name) => [...gallery, STARTER].find((example) => example.name === name);
  const entry = example(current) ? undefined : (entries.find(({ id }) => id === current) ?? entries[0]);
  return (entry && (await shelf.take(entry.id))) ?? withExampleFiles(example(current) ?? example("sudoku") ?? gallery[0]);
}

/** @param {string} id */
async function openOwn(id) {
  const kept = await shelf.take(id);
  if (kept) open(kept);
  else notify("That puzzle has been deleted in another tab.");
}

const resumed = await resume();
const lastAnswer = await shelf.answerOf({ name: resumed.name, text: resumed.text, files: resumed.files });
open(resumed);
if (lastAnswer) answer.restore(lastAnswer);
await followLink();

for (const button of document.querySelectorAll("button")) {
  const { ask: asked, offer, pane, site } = button.dataset;
  const question = asked ?? offer;
  if (question) button.onclick = () => ask({ ask: question });
  if (site) button.onclick = () => saving.linkToSite(snapshot(), site);
  if (pane) button.onclick = () => showPane(pane);
}
byId("browse").onclick = () => browse({ current: work.id, openOwn, openExample: open });
byId("begin").onclick = () => open({ ...STARTER });
byId("name").onchange = () => change({ name: control("name").value.replaceAll(/[/\\]/g, "-").trim() || "puzzle" });
byId("share").onclick = share;
byId("import").onclick = importLink;
byId("help").onclick = () => showManual((text) => openNew("example", text));
for (const menu of [byId("saving"), byId("planning")]) menu.onclick = () => menu.hidePopover();
byId("saving").addEventListener("beforetoggle", () => (byId("saveStep").hidden = !answer.onShow().slide?.step));
byId("savePuzzle").onclick = () => saving.savePuzzle(snapshot());
byId("saveBlank").onclick = () => saving.saveBlank(snapshot());
byId("saveStep").onclick = () => saving.saveStep(snapshot());
byId("savePicture").onclick = () => saving.saveAnswer(snapshot(), "svg");
byId("saveSheet").onclick = () => saving.saveAnswer(snapshot(), "xlsx");
byId("saveBooklet").onclick = () => saving.saveForReaders(snapshot(), "booklet");
byId("savePlay").onclick = () => saving.saveForReaders(snapshot(), "play");
connectMaking(ask);
connectPlanning(snapshot, ask);
byId("widen").onclick = () => setWide(byId("widen").ariaPressed !== "true");
byId("add").onclick = () => byId("picker").click();
byId("picker").onchange = () => {
  takeFiles([...(control("picker").files ?? [])]);
  control("picker").value = "";
};
byId("undo").onclick = () => change({ files: earlierFiles.pop() ?? work.files });

addEventListener("hashchange", followLink);
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
// Before the editor, which would paste a file's text.
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  event.stopPropagation();
  takeFiles([...event.dataTransfer.files]);
}, { capture: true });
addEventListener("keydown", ({ key, ctrlKey, metaKey, defaultPrevented }) => {
  if (document.querySelector("dialog[open], :popover-open") || defaultPrevented) return;
  if (key === "Enter" && (ctrlKey || metaKey)) ask({ ask: "as_written" });
  if (key === "Escape") answer.stop();
});
