// Does one job at a time, and sends news as it goes. The page stops it by ending it.
import { Puzzle, initSync } from "../generated/solver.js";

/** More solutions are only counted. */
const MOST_LISTED = 200;
/** Milliseconds between two pieces of news on a search, at least. */
const PAUSE = 100;

/** @type {(news: News) => void} */
const tell = (news) => postMessage(news);

/** @type {(puzzle: Puzzle, form: string, ticket?: string) => string} */
const shown = (puzzle, form, ticket = "") => new TextDecoder().decode(puzzle.show(form, ticket));

/** @param {Source} source */
const load = ({ name, text, files }) => new Puzzle(`${name}.toml`, text, files.map((file) => file.name), files.map((file) => file.bytes));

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
const MOST_WALKED = 2_000_000;

/** A button's question, as the solver takes it. @param {Question} question */
function request({ ask, ...wanted }) {
  if (ask === "why") return ask;
  if (ask === "forced") return { forced: {} };
  if (ask === "steps") return { steps: null };
  if (ask === "make") return { make: wanted };
  if (ask === "tree") return { tree: { max_walked: MOST_WALKED } };
  return { solve: { goal: ask } };
}

/** @type {(puzzle: Puzzle, question: Question, seed?: number) => void} */
function ask(puzzle, question, seed) {
  /** @type {{ticket: string, isBetter: boolean}[]} */
  let waiting = [];
  let listed = 0;
  let due = 0;
  let hasFailed = false;
  /** @type {{svg?: string, puzzle?: string}} */
  let made = {};

  function flush() {
    const start = performance.now();
    for (const { ticket, isBetter } of waiting) {
      tell({ kind: "slide", slide: { ...JSON.parse(shown(puzzle, "slide", ticket)), ticket }, isBetter });
    }
    waiting = [];
    due = performance.now() + Math.max(PAUSE, 4 * (performance.now() - start));
  }

  /** @param {any} event */
  function take(event) {
    if (event.event === "solution" && event.objective !== undefined) {
      waiting = [{ ticket: event.ticket, isBetter: true }];
    } else if (event.event === "solution" && listed++ < MOST_LISTED) {
      waiting.push({ ticket: event.ticket, isBetter: false });
    } else if (event.event === "step" && !event.is_clue) {
      // The page wraps lines by its own width.
      tell({ kind: "slide", slide: { svg: event.svg, text: event.text.replaceAll(/\n(?!by {4}|since |$) */g, " ") }, isBetter: false });
    } else if (event.event === "progress" && performance.now() >= due) {
      flush();
      const { count, nodes, done, rank } = event;
      const [objective, bound] = [event.objective, rank === 1 ? event.bound : undefined];
      tell({ kind: "progress", ifStopped: event.sentence, count, nodes, done, objective, bound });
    } else if (event.event === "made") {
      made = { svg: event.svg, puzzle: event.puzzle };
    } else if (event.event === "end") {
      flush();
      const { status, sentence, svg, tables, text, html: page, puzzle } = { ...event, ...made };
      tell({ kind: "end", status, sentence, puzzle, slide: { svg, tables, text, page } });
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
    return { kind: "failed", sentence: "The puzzle has a fault.", text: errors.map((fault) => fault.text).join("\n\n") };
  }
  const isTooLarge = error instanceof WebAssembly.RuntimeError || error instanceof RangeError || /capacity overflow|recursion/.test(`${error}`);
  return isTooLarge
    ? { kind: "failed", sentence: "Out of memory. This puzzle is too large for a browser; the solve command has more room.", text: "" }
    : { kind: "failed", sentence: "solve has crashed, which is a bug in solve.", text: `${error}` };
}

onmessage = (/** @type {MessageEvent<{module: WebAssembly.Module, job: Job}>} */ { data: { module, job } }) => {
  try {
    initSync({ module });
    const puzzle = load(job.source);
    if (job.kind === "check") check(puzzle);
    else if (job.kind === "ask") ask(puzzle, job.question, job.seed);
    else tell({ kind: "shown", bytes: /** @type {Uint8Array<ArrayBuffer>} */ (puzzle.show(job.form, job.ticket)) });
    puzzle.free();
  } catch (error) {
    const hasFaults = job.kind === "check" && typeof error === "string";
    tell(hasFaults ? { kind: "checked", faults: JSON.parse(error) } : failure(error));
  }
  tell({ kind: "idle" });
};
