// Does one job at a time, and sends news as it goes. The page stops it by ending it.
import { Puzzle, assist, booklet, importLink, initSync } from "../generated/solver.js";

/** More solutions are only counted. */
const MOST_LISTED = 200;
/** Milliseconds between two pieces of news on a search, at least. */
const PAUSE = 100;

/** @type {(news: News) => void} */
const tell = (news) => postMessage(news);

/** @type {(puzzle: Puzzle, form: string, ticket?: string) => string} */
const shown = (puzzle, form, ticket = "") => new TextDecoder().decode(puzzle.show(form, ticket));

/** An answer's file lies in a folder of its own, since it may have the name of a data file. @param {DataFile} file */
const pathOfAnswer = (file) => `answer/${file.name}`;
/** @param {Attempt} attempt */
const asAttempt = (attempt) => (typeof attempt === "string" ? { json: attempt } : { file: pathOfAnswer(attempt) });

/** @type {(source: Source, near?: Attempt, attempt?: Attempt) => Puzzle} */
function load({ name, text, files }, near, attempt) {
  const answers = [near, attempt].flatMap((file) => (typeof file === "object" ? [{ ...file, name: pathOfAnswer(file) }] : []));
  const all = [...files, ...answers];
  return new Puzzle(`${name}.toml`, text, all.map((file) => file.name), all.map((file) => file.bytes), near && JSON.stringify(asAttempt(near)));
}

/** @param {Puzzle} puzzle */
function check(puzzle) {
  /** @type {Facts} */
  const facts = JSON.parse(puzzle.facts());
  tell({ kind: "checked", faults: JSON.parse(puzzle.diagnostics()), facts });
  try {
    if (facts.has_picture) tell({ kind: "preview", svg: shown(puzzle, "blank") });
  } catch (error) {
    if (typeof error !== "string") throw error;
  }
}

/** An objective is kept as it is written, since a double would round it. @param {string} json */
const readEvent = (json) =>
  JSON.parse(json, /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
    (key, value, context) => (key === "objective" || key === "bound" ? (context?.source ?? value) : value));

/** A tree larger than its page shows is only counted, and not for long. */
const MOST_WALKED = 30_000;

/** A button's question, as the solver takes it. @param {Question} question */
function request({ ask, with: argument, attempt }) {
  if (attempt) return { [ask]: asAttempt(attempt) };
  if (argument) return { [ask]: argument };
  if (["why", "play", "booklet"].includes(ask)) return ask;
  if (ask === "forced") return { forced: {} };
  if (ask === "relax") return { relax: [] };
  if (ask === "steps") return { steps: null };
  if (ask === "tree") return { tree: { max_walked: MOST_WALKED } };
  return { solve: { goal: ask } };
}

/** @type {(puzzle: Puzzle, question: Question, seed?: number) => void} */
function ask(puzzle, question, seed) {
  /** @type {{event: any, isBetter: boolean}[]} */
  let waiting = [];
  let listed = 0;
  let due = 0;
  let hasFailed = false;
  let steps = 0;
  /** @type {{svg: string, puzzle: string, leaf: unknown}[]} */
  const made = [];

  function flush() {
    const start = performance.now();
    for (const { event, isBetter } of waiting) {
      const slide = JSON.parse(shown(puzzle, "slide", event.ticket));
      // The rules that a relaxed solution drops come first, since they are the answer.
      slide.tables.unshift(...(event.tables ?? []));
      tell({ kind: "slide", slide: { ...slide, ticket: event.ticket, values: shown(puzzle, "json", event.ticket) }, isBetter });
    }
    waiting = [];
    due = performance.now() + Math.max(PAUSE, 4 * (performance.now() - start));
  }

  /** @param {any} event */
  function take(event) {
    if (event.event === "solution" && event.objective !== undefined) {
      waiting = [{ event, isBetter: true }];
    } else if (event.event === "solution" && listed++ < MOST_LISTED) {
      waiting.push({ event, isBetter: false });
    } else if (event.event === "step" && !event.is_clue) {
      tell({ kind: "slide", slide: { svg: event.svg, text: event.text, step: ++steps }, isBetter: false });
    } else if (event.event === "progress" && performance.now() >= due) {
      flush();
      const { count, nodes, done, rank } = event;
      const [objective, bound] = [event.objective, rank === 1 ? event.bound : undefined];
      tell({ kind: "progress", ifStopped: event.sentence, count, nodes, done, objective, bound });
    } else if (event.event === "made") {
      made.push(event);
    } else if (event.event === "end") {
      flush();
      const { status, sentence, svg, tables, text, html: page, link } = event;
      const bound = made.length > 1 ? booklet(JSON.stringify(made.map(({ leaf }) => leaf))) : undefined;
      tell({ kind: "end", status, sentence, link, puzzle: made[0]?.puzzle, booklet: bound, slide: { svg: made[0]?.svg ?? svg, tables, text, page } });
    }
  }

  puzzle.ask(JSON.stringify({ ask: request(question), afterthoughts: true, pictures: true, forms: ["html"] }), seed, (/** @type {string} */ json) => {
    try {
      if (!hasFailed) take(readEvent(json));
    } catch (error) {
      hasFailed = true;
      tell(failure(error));
    }
  });
}

/** @type {(error: unknown) => News} */
function failure(error) {
  if (typeof error === "string") {
    const errors = /** @type {Fault[]} */ (JSON.parse(error)).filter((fault) => fault.severity === "error");
    return { kind: "failed", sentence: errors.some((fault) => fault.file) ? "The puzzle has a fault." : "That cannot be done.", text: errors.map((fault) => fault.text).join("\n\n") };
  }
  const isTooLarge = error instanceof WebAssembly.RuntimeError || error instanceof RangeError || /capacity overflow|recursion/.test(`${error}`);
  return isTooLarge
    ? { kind: "failed", sentence: "Out of memory. This puzzle is too large for a browser; the solve command has more room.", text: "" }
    : { kind: "failed", sentence: "solve has crashed, which is a bug in solve.", text: `${error}` };
}

/** @param {Job} job */
function run(job) {
  if (job.kind === "import") return tell({ kind: "imported", text: importLink(job.link) });
  const { name, text, files } = job.source;
  if (job.kind === "assist") {
    const assistance = assist(`${name}.toml`, text, files.map((file) => file.name), files.map((file) => file.bytes), job.offset);
    return tell({ kind: "assisted", assistance: JSON.parse(assistance) });
  }
  const puzzle = job.kind === "ask" ? load(job.source, job.question.near, job.question.attempt) : load(job.source, job.kind === "show" ? job.near : undefined);
  if (job.kind === "check") check(puzzle);
  else if (job.kind === "ask") ask(puzzle, job.question, job.seed);
  else tell({ kind: "shown", bytes: /** @type {Uint8Array<ArrayBuffer>} */ (puzzle.show(job.form, job.ticket)) });
  puzzle.free();
}

onmessage = (/** @type {MessageEvent<{module: WebAssembly.Module, job: Job}>} */ { data: { module, job } }) => {
  try {
    initSync({ module });
    run(job);
  } catch (error) {
    const hasFaults = job.kind === "check" && typeof error === "string";
    tell(hasFaults ? { kind: "checked", faults: JSON.parse(error) } : failure(error));
  }
  tell({ kind: "idle" });
};
