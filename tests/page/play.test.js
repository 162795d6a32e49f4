// Drives the page that `solve play` writes. SOLVE names the binary.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, onlyChromium } from "./browser.js";

/** @typedef {import("playwright-core").Page} Page */

const folder = mkdtempSync(join(tmpdir(), "solve-play-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @type {(name: string, screen?: object, input?: string) => Promise<Page>} */
async function open(name, screen = {}, input = undefined) {
  const file = join(folder, `${name}.html`);
  execFileSync(process.env.SOLVE ?? "target/debug/solve", ["play", input ? "-" : `puzzles/${name}.toml`, "-o", file], { input });
  const page = await browser.newPage(screen);
  page.on("pageerror", assert.fail);
  page.on("request", (request) => assert.match(request.url(), /^file:/));
  await page.goto(pathToFileURL(file).href);
  return page;
}

/** Where on the screen a place lies, whose row and column count from 1. @type {(page: Page, row: number, column: number) => Promise<[number, number]>} */
const at = (page, row, column) =>
  page.evaluate(([row, column]) => {
    const [left, top, width, height] = JSON.parse(document.querySelector("#data").textContent).firstCell;
    const { x, y } = new DOMPoint(left + (column - 0.5) * width, top + (row - 0.5) * height).matrixTransform(document.querySelector("svg").getScreenCTM());
    return [x, y];
  }, [row, column]);

/** @type {(page: Page, button: string) => Promise<string>} */
const said = (page, button) => page.click(button).then(() => page.textContent("#message"));
/** @type {(page: Page) => Promise<string[]>} */
const written = (page) => page.locator("#entries text").allTextContents();

test("digits are typed, pencilled, checked, undone and kept over a reload", async () => {
  const page = await open("sudoku");
  await page.mouse.click(...(await at(page, 1, 1)));
  for (const key of ["p", "1", "5", "p"]) await page.keyboard.press(key);
  assert.deepEqual(await written(page), ["1", "5"]);
  await page.keyboard.press("5");
  assert.equal(await said(page, "#check"), "One entry is wrong.");
  await page.keyboard.press("Control+z");
  await page.locator("#keypad").getByText("1").click();
  assert.equal(await said(page, "#check"), "All is right so far.");
  for (const key of ["ArrowRight", "7"]) await page.keyboard.press(key);
  await page.reload();
  assert.deepEqual(await written(page), ["1", "7"]);
  assert.match(await said(page, "#hint"), /^The only place for a \d in /);
});

test("a line is dragged, crossed out and taken away", async () => {
  const page = await open("masyu");
  await page.mouse.move(...(await at(page, 8, 1)));
  await page.mouse.down();
  await page.mouse.move(...(await at(page, 8, 3)));
  await page.mouse.up();
  assert.equal(await page.locator("#entries line").count(), 2);
  assert.equal(await said(page, "#check"), "All is right so far.");
  await page.mouse.click(...(await at(page, 7.5, 1)), { button: "right" });
  assert.equal(await said(page, "#check"), "One entry is wrong.");
  await page.click("#undo");
  await page.click("#undo");
  assert.equal(await page.locator("#entries > *").count(), 0);
});

test("a finger shades a cell, and the page fits a phone", onlyChromium, async () => {
  const page = await open("nurikabe", { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true });
  await page.touchscreen.tap(...(await at(page, 1, 2)));
  assert.equal(await page.locator("#entries rect").count(), 1);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
});

for (const name of ["sudoku6", "slitherlink", "hashi", "akari", "yajilin", "tents", "kakuro", "nonogram", "numberlink", "lits"]) {
  test(`the hints of ${name} lead to its solution`, async () => {
    const page = await open(name);
    await page.evaluate(() => {
      const [hint, apply] = ["#hint", "#apply"].map((id) => document.querySelector(id));
      for (hint.click(); !apply.hidden; hint.click()) apply.click();
    });
    assert.equal(await page.textContent("#message"), "Solved. Well done!");
  });
}

test("the source shows no answer, users' text stays text, and the print has no buttons", onlyChromium, async () => {
  const page = await open("own", {}, `use = "sudoku4"\ntitle = "</title><u>"\nwords.rows = "</script><u>{r}"`);
  assert.doesNotMatch(readFileSync(join(folder, "own.html"), "utf8"), /only place|"answer"/);
  await page.click("#hint");
  assert.deepEqual([await page.title(), await page.locator("u").count()], ["</title><u>", 0]);
  await page.emulateMedia({ media: "print" });
  assert.deepEqual([await page.isVisible("#board svg"), await page.isVisible("#hint")], [true, false]);
});
