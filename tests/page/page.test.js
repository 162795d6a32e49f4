// Drives the page that `solve tree -o` writes, in headless Chromium. SOLVE names the binary.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "solve-page-"));
const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @type {(flags: string[], input?: string) => Promise<import("playwright-core").Page>} */
async function open(flags, input) {
  const file = join(folder, "tree.html");
  execFileSync(process.env.SOLVE ?? "target/debug/solve", ["tree", ...flags, "-o", file], { input });
  const page = await browser.newPage({ offline: true });
  page.on("pageerror", assert.fail);
  page.on("request", (request) => assert.match(request.url(), /^file:/));
  await page.goto(pathToFileURL(file).href);
  return page;
}

/** @type {(page: import("playwright-core").Page, ...keys: string[]) => Promise<string>} */
async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  return `${await page.textContent("#step")} | ${await page.textContent("#verdict")}`;
}

test("the keyboard walks the tree, and the matrix marks the clash", async () => {
  const page = await open(["puzzles/queens8.toml", "--set", "n=4"]);
  assert.equal(
    await press(page, "ArrowRight", "ArrowRight", "ArrowRight"),
    "Node 4 of 61: queen[2] = 2 | Pruned by diagonals, i = 1, j = 2",
  );
  assert.match(await page.textContent("#constraint"), /^abs\(queen\[i\] - queen\[j\]\)/);
  assert.deepEqual([await page.locator("td").count(), await page.locator("td.clash").count()], [16, 2]);
  assert.match(await press(page, "ArrowLeft"), /^Node 3 .* Pruned by columns$/);
  assert.match(await press(page, "s"), /queen\[4\] = 3 \| A solution/);
  assert.equal(await page.locator("td.chosen").count(), 4);
  assert.match(await press(page, "End"), /^Node 61 /);
});

test("a folded subtree is stepped over, and playing runs to the end", async () => {
  const page = await open(["puzzles/queens8.toml", "--set", "n=4"]);
  assert.match(await press(page, "ArrowRight", "f", "ArrowRight"), /^Node 19 of 61: queen\[1\] = 2/);
  assert.match(await press(page, "ArrowLeft", "f", "ArrowRight"), /^Node 3 /);
  await page.fill("#speed", "6");
  await page.click("#play");
  await page.getByText("Node 61 of 61").waitFor();
  assert.equal(await page.textContent("#play"), "Play");
});

test("users' text stays text", async () => {
  const name = "</script><b>";
  const puzzle = `title = "${name}"
    variables.x = { index = "1..2", domain = ["${name}", "<!--"] }
    constraints."${name}" = "x[1] != '${name}'"`;
  const page = await open(["-"], puzzle);
  assert.equal(await press(page, "ArrowRight"), `Node 2 of 5: x[1] = ${name} | Pruned by ${name}`);
  assert.equal(await page.title(), name);
  assert.equal(await page.locator("b").count(), 0);
});

test("a tree of 20,000 nodes opens, and says what is cut off", async () => {
  const page = await open(["puzzles/queens8.toml", "--set", "n=9"]);
  assert.match(await press(page), /^Node 1 of 20000: nothing is assigned \(\d+ below it are cut off\)/);
  assert.match(await press(page, "End", "ArrowLeft"), /^Node 19999 /);
});
