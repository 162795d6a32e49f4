// The right-hand pane: the puzzle as it is handed out, until a question is asked, and then the answer as it comes.
import { byId, control, counted } from "./dom.js";
import { drawn } from "./slides.js";
import { Lane } from "./solver.js";

const lane = new Lane();

/** @type {{source: Source, noun: string, start: number, ifStopped: string, isRunning: boolean, onMade: (text: string) => void} | undefined} */
let asked;
/** @type {Slide[]} */
let slides = [];
let place = 0;
let said = { status: "", sentence: "", aside: "" };
/** The puzzle's text or files are no longer those that were asked about. */
let isOutdated = false;

/** What is on show, and the puzzle that it came from. */
export function onShow() {
  // The verdict of a search that improves speaks of its last solution.
  const isJudged = !asked?.isRunning && said.status !== "failed" && place === slides.findLastIndex(({ ticket }) => ticket);
  return { slide: /** @type {Slide | undefined} */ (slides[place]), source: asked?.source, isOutdated, verdict: isJudged ? said.sentence : "" };
}

/** @type {(status: string, sentence: string, aside?: string) => void} */
function say(status, sentence, aside = "") {
  said = { status, sentence, aside };
  byId("verdict").dataset.status = isOutdated ? "outdated" : status;
  byId("sentence").textContent = isOutdated ? `Outdated. ${sentence}` : sentence;
  byId("aside").textContent = isOutdated ? "The puzzle or its data has changed since this was asked." : aside;
}

function updatePager() {
  byId("pager").hidden = slides.length < 2;
  Object.assign(control("place"), { max: slides.length - 1, value: place });
  byId("caption").textContent = `${asked?.noun} ${place + 1} of ${slides.length}`;
}

/** @param {number} wanted */
function turnTo(wanted) {
  place = Math.max(0, Math.min(wanted, slides.length - 1));
  byId("slide").replaceChildren(...drawn(slides[place] ?? {}));
  updatePager();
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
    if (news.kind === "end" && news.puzzle) asked?.onMade(news.puzzle);
  }
}

/** `onMade` is given the text of a new puzzle. @type {(source: Source, question: Question, onMade: (text: string) => void) => void} */
export function ask(source, question, onMade) {
  clear();
  const noun = question.ask === "steps" ? "Step" : "Solution";
  asked = { source, noun, start: performance.now(), ifStopped: "Stopped.", isRunning: true, onMade };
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
}

export function clear() {
  stop();
  asked = undefined;
  isOutdated = false;
  slides = [];
  say("", "");
  turnTo(0);
}

/** An answer may have taken long to find, so it stays and a search goes on; a fault has most likely been mended. @param {Source} now */
export function compareWith(now) {
  if (!asked) return;
  const { text, files } = asked.source;
  isOutdated = now.text !== text || now.files.length !== files.length || now.files.some((file) => !files.includes(file));
  if (isOutdated && said.status === "failed") clear();
  else say(said.status, said.sentence, said.aside);
}

/** The puzzle on show, which has just been made, is now the open one. @param {Source} made */
export function adopt(made) {
  if (asked) asked.source = made;
  say(said.status, said.sentence, `It is open as “${made.name}”.`);
}

/** @type {(title: string, description: string, svg?: string) => void} */
export function preview(title, description, svg) {
  if (asked) return;
  say("", title, description);
  if (svg !== undefined) add({ svg }, true);
}

byId("stop").onclick = stop;
byId("previous").onclick = () => turnTo(place - 1);
byId("next").onclick = () => turnTo(place + 1);
byId("place").oninput = () => turnTo(control("place").valueAsNumber);
