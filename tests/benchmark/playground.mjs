// Times the playground's WebAssembly under Node.js, beside the command on one thread. Build both first.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Puzzle, initSync } from "../../bindings/web/generated/solver.js";

const RUNS = 3;
const ROWS = [
  ["puzzles/queens8.toml", "count", "n = 14"],
  ["puzzles/pentominoes.toml", "count"],
  ...["autocorrelation", "bandwidth", "bin_packing", "fair_teams", "independent_set", "nurses", "set_cover", "squared_square"].map(
    (name) => [`tests/benchmark/wide/${name}.toml`, "as_written"],
  ),
];

/** @type {(text: string, ask: string) => number} */
function native(text, ask) {
  const flags = ["-", "--json", "--stats", "--threads", "1", ...(ask === "count" ? ["--count"] : [])];
  const { stdout } = spawnSync(process.env.SOLVE ?? "target/release/solve", flags, { input: text, encoding: "utf8", maxBuffer: 1e9 });
  return JSON.parse(stdout.trim().split("\n").pop()).stats.search_seconds;
}

/** @type {(text: string, ask: string) => number} */
function web(text, ask) {
  const puzzle = new Puzzle("puzzle.toml", text, [], []);
  const start = performance.now();
  puzzle.ask(JSON.stringify({ ask: { solve: { goal: ask } } }), undefined, () => {});
  return (performance.now() - start) / 1000;
}

initSync({ module: readFileSync("bindings/web/generated/solver_bg.wasm") });
let product = 1;
for (const [path, ask, param] of ROWS) {
  const text = readFileSync(path, "utf8").replace(/^n = \d+/m, (line) => param ?? line);
  const [ours, theirs] = [web, native].map((time) => Math.min(...Array.from({ length: RUNS }, () => time(text, ask))));
  product *= ours / theirs;
  console.log(`${path.padEnd(46)} ${theirs.toFixed(2)} s native, ${ours.toFixed(2)} s here, ${(ours / theirs).toFixed(1)} times`);
}
console.log(`geometric mean ${(product ** (1 / ROWS.length)).toFixed(1)}`);
