// The right-hand pane: the puzzle as it is handed out, until a question is asked, and then the answer as it comes.
import { byId, control, counted } from "./dom.js";
import { keepAnswer } from "./shelf.js";
import { drawn } from "./slides.js";
import { Lane } from "./solver.js";

/** @typedef {(end: Extract<News, {kind: "end"}>) => void} OnEnd */
/** @typedef {{source: Source, question: Question, slides: Slide[], said: typeof said}} Kept */

const lane = new Lane();

/** @type {{source: Source, question: Question, start: number, ifStopped: string, isRunning: boolean, onEnd: OnEnd} | undefined} */
let asked;
/** @type {Slide[]} */
let slides = [];
let place = 0;
let said = { status: "", sentence: "", aside: "" };
/** The puzzle's text or files are no longer those that were asked about. */
let isOutdated = false;
/** The picture of the puzzle as it now stands. It takes an outdated answer's place, unless that is asked for. @type {{title: string, description: string, svg: string} | undefined} */
let live;
/** The values of the solution that was on show before the puzzle was changed and solved again. @type {string | undefined} */
let earlier;

const showsLive = () => isOutdated && live !== undefined && !asked?.isRunning;
/** An answer to stay near, if the puzzle has changed since there was one. */
export const lastValues = () => (isOutdated ? slides[place]?.values : undefined) ?? earlier;

/** What is on show, and the puzzle that it came from. */
export function onShow() {
  // The verdict of a search that improves speaks of its last solution.
  const isJudged = !asked?.isRunning && said.status !== "failed" && place === slides.findLastIndex(({ ticket }) => ticket);
  const slide = /** @type {Slide | undefined} */ (showsLive() ? undefined : slides[place]);
  return { slide, source: asked?.source, near: asked?.question.near, isOutdated, verdict: isJudged ? said.sentence : "" };
}

/** @type {(status: string, sentence: string, aside?: string) => void} */
function say(status, sentence, aside = "") {
  said = { status, sentence, aside };
  const outdated = ["outdated", `Outdated. ${sentence}`, "The puzzle or its data has changed since this was asked."];
  const shown = live && showsLive() ? ["", live.title, live.description] : isOutdated ? outdated : [status, sentence, aside];
  [byId("verdict").dataset.status, byId("sentence").textContent, byId("aside").textContent] = shown;
  const hasNone = status === "unsatisfiable" && !isOutdated && asked?.question.ask !== "relax";
  byId("offerRelax").hidden = !hasNone;
  byId("offerWhy").hidden = !hasNone || slides.length > 0;
  byId("near").hidden = lastValues() === undefined || showsLive();
  byId("showOld").hidden = !showsLive();
}

function updatePager() {
  byId("pager").hidden = slides.length < 2 || showsLive();
  Object.assign(control("place"), { max: slides.length - 1, value: place });
  byId("caption").textContent = `${asked?.question.ask === "steps" ? "Step" : "Solution"} ${place + 1} of ${slides.length}`;
}

/** @param {number} wanted */
function turnTo(wanted) {
  place = Math.max(0, Math.min(wanted, slides.length - 1));
  byId("slide").replaceChildren(...drawn((showsLive() ? live : slides[place]) ?? {}));
  byId("checkEdits").hidden = byId("report").hidden = true;
  updatePager();
}

function redraw() {
  say(said.status, said.sentence, said.aside);
  turnTo(place);
}

/** A search that is cut off by a reload is kept as if it had been stopped. */
function keep() {
  if (!asked || !slides.some(({ ticket }) => ticket)) return;
  const last = asked.isRunning ? { status: "stopped", sentence: asked.ifStopped, aside: elapsed() } : said;
  keepAnswer({ source: asked.source, question: asked.question, slides, said: last });
}

/** @type {(slide: Slide, replaces: boolean) => void} */
function add(slide, replaces) {
  slides = replaces ? [slide] : [...slides, slide];
  if (slides.length === 1) turnTo(0);
  else updatePager();
}

/** @param {boolean} isRunning */
function setRunning(isRunning) {
  if (asked) asked.isRunning = isRunning;
  if (!isRunning && document.activeElement === byId("stop")) byId("solve").focus();
  byId("stop").hidden = byId("progress").hidden = !isRunning;
  byId("progress").removeAttribute("value");
  // A reader of the screen should hear the end, and not every figure on the way.
  byId("sentence").ariaBusy = String(isRunning);
}

function elapsed() {
  const seconds = (performance.now() - (asked?.start ?? 0)) / 1000;
  return `${seconds.toFixed(seconds < 10 ? 2 : 0)} s`;
}

/** @param {News} news */
function hear(news) {
  if (news.kind === "slide") {
    add(news.slide, news.isBetter);
    if (news.isBetter) setTimeout(keep, 50);
  } else if (news.kind === "progress" && asked) {
    const { count, nodes, done, objective, bound } = news;
    const best = `the best so far is ${objective}${bound === undefined ? "" : `, and none is better than ${bound}`}`;
    asked.ifStopped = news.ifStopped;
    say("running", `Searching: ${objective === undefined ? `${counted(count, "solution")} so far` : best}.`, `${counted(nodes, "node")} in ${elapsed()}`);
    if (done !== null) byId("progress").setAttribute("value", String(done));
  } else if (news.kind === "end" || news.kind === "failed") {
    const slide = news.kind === "end" ? news.slide : { text: news.text };
    if (Object.values(slide).some((part) => part?.length)) add(slide, true);
    say(news.kind === "end" ? news.status : "failed", news.sentence, elapsed());
    setRunning(false);
    keep();
    if (showsLive()) redraw();
    if (news.kind === "end") asked?.onEnd(news);
  }
}

/** @type {(source: Source, question: Question, onEnd: OnEnd) => void} */
export function ask(source, question, onEnd) {
  const before = question.ask === "as_written" && !question.near && !showsLive() ? lastValues() : undefined;
  clear();
  earlier = before;
  asked = { source, question, start: performance.now(), ifStopped: "Stopped.", isRunning: true, onEnd };
  say("running", "Working…");
  setRunning(true);
  const seed = question.ask === "make" ? crypto.getRandomValues(new Uint32Array(1))[0] : undefined;
  lane.run({ kind: "ask", source, question, seed }, hear);
}

export function stop() {
  if (!asked?.isRunning) return;
  lane.stop();
  say("stopped", asked.ifStopped, elapsed());
  setRunning(false);
  keep();
}

/** Shows an answer from before the page was loaded. @param {Kept} kept */
export function restore({ source, question, ...kept }) {
  asked = { source, question, start: 0, ifStopped: "", isRunning: false, onEnd: () => {} };
  ({ slides, said } = kept);
  redraw();
}

export function clear() {
  stop();
  asked = live = earlier = undefined;
  isOutdated = false;
  slides = [];
  say("", "");
  turnTo(0);
}

/** An answer may have taken long to find, so it stays and a search goes on; a fault has most likely been mended. @param {Source} now */
export function compareWith(now) {
  if (!asked) return;
  const [{ text, files }, wasLive] = [asked.source, showsLive()];
  isOutdated = now.text !== text || now.files.length !== files.length || now.files.some((file) => !files.includes(file));
  if (isOutdated && said.status === "failed") clear();
  else if (wasLive !== showsLive()) redraw();
  else say(said.status, said.sentence, said.aside);
}

/** The puzzle on show, which has just been made, is now the open one. @param {Source} made */
export function adopt(made) {
  if (asked) asked.source = made;
  say(said.status, said.sentence, `It is open as “${made.name}”.`);
}

/** @type {(title: string, description: string, svg?: string) => void} */
export function preview(title, description, svg) {
  if (asked && isOutdated && svg !== undefined) {
    live = svg ? { title, description, svg } : undefined;
    if (!asked.isRunning) redraw();
  }
  if (asked) return;
  say("", title, description);
  if (svg !== undefined) add({ svg }, true);
}

byId("stop").onclick = stop;
byId("showOld").onclick = () => ((live = undefined), redraw());
byId("previous").onclick = () => turnTo(place - 1);
byId("next").onclick = () => turnTo(place + 1);
byId("place").oninput = () => turnTo(control("place").valueAsNumber);
