// The solver: on this thread for what takes no time, and in workers for the rest.
import start, { examples, pathsRead as readPaths } from "../generated/solver.js";

export { colours, exampleFile } from "../generated/solver.js";

const response = await fetch("solver_bg.wasm");
if (!response.ok) throw new Error(`solver_bg.wasm: ${response.status} ${response.statusText}`);
const module = await WebAssembly.compile(await response.arrayBuffer());
await start({ module_or_path: module });

/** @type {{name: string, text: string, files: string[]}[]} */
export const gallery = JSON.parse(examples());

/** @param {DataFile} file */
export const isToml = (file) => /\.toml$/i.test(file.name);

/** Only a TOML file can name others, so the rest are passed empty, and a large workbook costs nothing. @type {(source: Source) => Reading[]} */
export function pathsRead({ name, text, files }) {
  const contents = files.map((file) => (isToml(file) ? file.bytes : new Uint8Array()));
  /** @type {{path: string, file: number | null}[]} */
  const read = JSON.parse(readPaths(`${name}.toml`, text, files.map((file) => file.name), contents));
  return read.map(({ path, file }) => ({ path, file: file === null ? undefined : files[file] }));
}

/** Runs one job at a time. A newer job ends an older one. */
export class Lane {
  /** @type {Worker | undefined} */
  #worker;
  #isBusy = false;

  /** @type {(job: Job, listener: (news: News) => void) => void} */
  run(job, listener) {
    if (this.#isBusy) this.stop();
    const worker = (this.#worker ??= new Worker("worker.js", { type: "module" }));
    this.#isBusy = true;
    /** @param {News} news */
    const hear = (news) => {
      if (news.kind === "idle") this.#isBusy = false;
      // After a failure its memory is not to be trusted, and it may be huge.
      if (news.kind === "failed") this.stop();
      listener(news);
    };
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = () => hear({ kind: "failed", sentence: "The solver could not be started.", text: "" });
    worker.postMessage({ module, job });
  }

  /** The first news of a kind, or of a failure. It never comes if a newer job ends this one. @type {(job: Job, kind: News["kind"]) => Promise<News>} */
  first(job, kind) {
    return new Promise((resolve) => this.run(job, (news) => (news.kind === kind || news.kind === "failed") && resolve(news)));
  }

  stop() {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#isBusy = false;
  }
}
