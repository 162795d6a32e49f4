// Drives the page that `solve tree -o` writes, in a headless browser. SOLVE names the binary.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, onlyChromium } from "./browser.js";

const folder = mkdtempSync(join(tmpdir(), "solve-page-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @type {(flags: string[], input?: string, screen?: object) => Promise<import("playwright-core").Page>} */
async function open(flags, input, screen = {}) {
  const file = join(folder, "tree.html");
  const { status, stderr } = spawnSync(process.env.SOLVE ?? "target/debug/solve", ["tree", ...flags, "-o", file], { input });
  // A tree with no solution exits with 1.
  assert.ok(status === 0 || status === 1, `${stderr}`);
  const page = await browser.newPage(screen);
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
  const name = "</script><u>";
  const puzzle = `title = "${name}"
    variables.x = { index = "1..2", domain = ["${name}", "<!--"] }
    constraints."${name}" = "x[1] != '${name}'"`;
  const page = await open(["-"], puzzle);
  assert.equal(await press(page, "ArrowRight"), `Node 2 of 5: x[1] = ${name} | Pruned by ${name}`);
  assert.equal(await page.title(), name);
  assert.equal(await page.locator("u").count(), 0);
});

test("a tree of 20,000 nodes opens, and says what is cut off", async () => {
  const page = await open(["puzzles/queens8.toml", "--set", "n=9"]);
  assert.match(await press(page), /^Node 1 of 20000: nothing is assigned \(\d+ below it are cut off\)/);
  assert.match(await press(page, "End", "ArrowLeft"), /^Node 19999 /);
});

/** @type {(page: import("playwright-core").Page) => Promise<{zoom: number, isInView: boolean, x: number, y: number}>} */
async function view(page) {
  const box = await page.locator("canvas").boundingBox();
  const [x, y] = (await page.getAttribute("canvas", "data-current")).split(" ").map(Number);
  const zoom = Number(await page.getAttribute("canvas", "data-zoom"));
  return { zoom, isInView: x > 0 && x < box.width && y > 0 && y < box.height, x: box.x + x, y: box.y + y };
}

test("a pruned sum says whether it is too much or too little, and a solution has its display", async () => {
  const page = await open(["puzzles/subset_sum.toml"]);
  const details = [];
  for (let step = 0; step < 40; step++) details.push(await press(page, "ArrowRight").then(() => page.textContent("#detail")));
  const sum = "`sum(w for (i, w) in items(weights) if take[i])`";
  const tooLittle = `${sum} is too little: it is 0 so far, and can only end from 0 to 16, but must equal \`target\`, which is 21.`;
  assert.ok(details.includes(tooLittle), details.join("\n"));
  assert.ok(details.some((detail) => detail.startsWith(`${sum} is too much`)) && details.includes("weights = [10, 11]\n"));
});

test("every case of a reason is in view", async () => {
  const page = await open(["-"], `variables."x, y, z" = "1..4"\nconstraints.rule = "x + y == 3 or x - y == -3 or x + y > z + 3"`);
  await press(page, "ArrowRight", "ArrowRight");
  assert.match(await page.textContent("#detail"), /^One of 3 cases/);
  assert.ok(await page.locator("#report").evaluate((report) => report.scrollHeight <= report.clientHeight));
});

test("what is cut off is counted, and a search for a solution in vain says why", async () => {
  const page = await open(["puzzles/queens8.toml", "--set", "n=4", "--max-nodes", "10"]);
  assert.match(await press(page, "s"), /\(51 below it are cut off\)/);
  assert.match(await page.textContent("#totals"), /10 are drawn, and 51 cut off/);
  assert.match(await page.textContent("#notice"), /cut off/);
  const whole = await open(["puzzles/queens8.toml", "--set", "n=4"]);
  await press(whole, "s", "s", "s");
  assert.match(await whole.textContent("#notice"), /no solution after/);
});

test("a walk that was stopped claims nothing about the rest of the tree", async () => {
  /** @type {(page: import("playwright-core").Page) => Promise<string>} */
  const noticeAtTheEnd = (page) => press(page, "End", "s").then(() => page.textContent("#notice"));
  const first = await open(["puzzles/queens8.toml", "--set", "n=4", "--first"]);
  assert.match(await noticeAtTheEnd(first), /^None before the walk stopped/);
  const cut = await open(["puzzles/queens8.toml", "--set", "n=4", "--first", "--depth", "2"]);
  assert.match(await noticeAtTheEnd(cut), /^The solutions that the walk found are in the part that is cut off/);
  const none = await open(["puzzles/queens8.toml", "--set", "n=3", "--first"]);
  assert.equal(await noticeAtTheEnd(none), "This tree has no solution.");
  // Two nodes that differ only in a hidden variable are one solution, so they do not make up for the one that is cut off.
  const twice = await open(["-", "--max-nodes", "4"], 'variables = { x = "1..2", h = { domain = "1..2", hidden = true } }');
  assert.match(await noticeAtTheEnd(twice), /^The other solutions .* cut off/);
});

test("Space plays whatever has the focus, and moving by hand pauses", async () => {
  const page = await open(["puzzles/queens8.toml", "--set", "n=4"]);
  for (const control of ["#back", "#speed"]) {
    await page.click(control);
    await press(page, " ");
    assert.equal(await page.textContent("#play"), "Pause");
    await page.click("#forward");
    assert.equal(await page.textContent("#play"), "Play");
  }
});

test("labels are readable, and the current node stays in view through zooming and resizing", async () => {
  const page = await open(["puzzles/queens8.toml", "--set", "n=4"], undefined, { viewport: { width: 1280, height: 720 } });
  assert.ok((await view(page)).zoom >= 0.8 && (await page.textContent("#foldAll")) === "Fold all");
  await press(page, "End", "+", "+", "+", "+");
  await page.setViewportSize({ width: 720, height: 500 });
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  assert.ok((await view(page)).isInView);
});

test("the board follows the current variable", async () => {
  const page = await open(["puzzles/star_battle.toml"]);
  await page.fill("#position", "400");
  const [row, board] = [await page.locator("tr.newest").boundingBox(), await page.locator("#matrix").boundingBox()];
  assert.ok(row.y >= board.y && row.y + row.height <= board.y + board.height + 1);
});

test("on a phone a pinch zooms, and a drag chooses nothing", onlyChromium, async () => {
  const page = await open(["puzzles/queens8.toml"], undefined, { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });
  const before = await view(page);
  const session = await page.context().newCDPSession(page);
  const fingers = (/** @type {number} */ spread) => [-1, 1].map((side, id) => ({ id, x: before.x + side * spread, y: before.y + 20 }));
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(20) });
  await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(60) });
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.waitForFunction((zoom) => Number(document.querySelector("canvas").dataset.zoom) > 2 * zoom, before.zoom);
  assert.match(await press(page), /^Node 1 /);
});

test("the wheel zooms about the pointer, a double click beside the tree zooms too, and folding all fits again", onlyChromium, async () => {
  const page = await open(["puzzles/queens8.toml", "--set", "n=6"], undefined, { viewport: { width: 1280, height: 720 } });
  const before = await view(page);
  await page.mouse.dblclick(150, 650);
  assert.ok((await view(page)).zoom > before.zoom && (await page.textContent("#fold")) === "Fold");
  await page.mouse.wheel(0, -800);
  await page.waitForFunction(() => document.querySelector("canvas").dataset.zoom === "4");
  assert.ok(!(await view(page)).isInView);
  for (const button of ["#foldAll", "#fit", "#foldAll"]) await page.click(button);
  assert.ok((await view(page)).zoom >= 0.8 && (await view(page)).isInView);
});
