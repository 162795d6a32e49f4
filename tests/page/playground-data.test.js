// The playground solves the data that was dropped on it, and never passes an old answer off as current.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ask, drop, openExample, save, visit, write } from "./playground.js";

/** @typedef {import("playwright-core").Page} Page */

/** A search for its best goes on for longer than any test. */
const RULER = `files.sizes = "sizes.csv"
variables.mark = { index = "1..20", domain = "0..sizes[1].Most" }
constraints.order = "mark[i] < mark[i+1] for i in 1..19"
constraints.gaps = "all_different(mark[j] - mark[i] for i in 1..20, j in i+1..20)"
goal.minimize = "mark[20]"`;

/** Its one solution is the name in the file. @param {string} path */
const reading = (path) => `files.rows = "${path}"\nvariables.x = "[r.Name for r in rows]"\n`;
/** @param {string} name */
const rows = (name) => `Name,Age\n${name},3\n`;

/** @type {(page: Page) => Promise<string[]>} */
const solved = (page) => ask(page, "as_written").then(() => page.locator("#slide td").allTextContents());

/** @type {(page: Page, ...expected: string[]) => Promise<void>} */
async function expectFiles(page, ...expected) {
  const chips = "#files button:first-child";
  const areShown = ([chips, expected]) => `${[...document.querySelectorAll(chips)].map((chip) => chip.textContent)}` === `${expected}`;
  await page.waitForFunction(areShown, [chips, expected], { timeout: 10_000 }).catch(() => {});
  assert.deepEqual(await page.locator(chips).allTextContents(), expected);
}

/** @type {(page: Page, path: string) => Promise<void>} */
const choose = (page, path) => page.locator("#choices").getByText(path).click();

/** @type {(page: Page) => Promise<string>} */
const status = (page) => page.getAttribute("#verdict", "data-status");

for (const [what, change] of Object.entries({
  "a new text": (/** @type {Page} */ page) => write(page, RULER.replace("1..19", "1..18")),
  "a dropped file": (/** @type {Page} */ page) => drop(page, { "sizes.csv": "Most,Least\n700,0\n" }),
  "a removed file": (/** @type {Page} */ page) => page.getByLabel("Remove sizes.csv").click(),
})) {
  test(`${what} during a search outdates its answer, and Save asks first`, async () => {
    const page = await visit();
    await write(page, RULER);
    await drop(page, { "sizes.csv": "Most,Least\n600,0\n" });
    await page.getByText("20 variables").waitFor();
    await page.click("#solve");
    await page.getByText("Searching: the best so far is").waitFor();
    await change(page);
    await page.getByText("Outdated. Searching").waitFor();
    await page.click("#stop");
    assert.match(await page.textContent("#sentence"), /^Outdated\. Stopped/);
    assert.equal(await status(page), "outdated");

    const seen = [];
    page.on("download", (download) => assert.match(download.suggestedFilename(), /xlsx$/));
    page.on("dialog", (dialog) => (seen.push(dialog.message().split(":")[0]) < 2 ? dialog.dismiss() : dialog.accept()));
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await page.click("#savePicture");
    seen.push((await save(page, "#saveSheet")).name);
    assert.deepEqual(seen, ["This answer is outdated", "This answer is outdated", "sudoku answer.xlsx"]);
  });
}

test("a search that ends after a change is outdated, until the change is undone", async () => {
  const page = await visit();
  await write(page, reading("rows.csv"));
  await drop(page, { "rows.csv": rows("Ann") });
  await page.getByText("1 variable,").waitFor();
  // In one task, so that no news of the search can come between the two.
  await page.evaluate(() => ["#solve", "#files button:last-child"].forEach((button) => document.querySelector(button).click()));
  await page.locator("#slide td").waitFor();
  await page.waitForSelector("#stop", { state: "hidden" });
  assert.equal(await status(page), "outdated");
  await page.click("#undo");
  await page.fill("#name", "another name");
  await page.keyboard.press("Enter");
  assert.match(await status(page), /solved|complete|unique/);
});

test("a workbook of another name is asked about, and stands for the ward's", async () => {
  const page = await visit();
  await openExample(page, "A ward's rota");
  await expectFiles(page, "ward.xlsx sample");
  await drop(page, { "staff.xlsx": "not to be read" });
  await page.getByText("What does staff.xlsx stand for?").waitFor();
  await page.keyboard.press("Escape");
  await expectFiles(page, "ward.xlsx sample");
  for (const name of ["ward (1).xlsx", "Ward.xlsx", "WARD.XLSX"]) {
    await drop(page, { [name]: readFileSync("puzzles/ward.xlsx") });
    await choose(page, "ward.xlsx");
    await expectFiles(page, `${name} as ward.xlsx`);
  }
  await page.reload();
  await expectFiles(page, "WARD.XLSX as ward.xlsx");
  await page.getByText(/\d instance/).waitFor();
  await drop(page, { "ward (2).xlsx": "no workbook" });
  await choose(page, "ward.xlsx");
  await page.locator("#faults").getByText("cannot read").first().waitFor();
});

test("a file of another ending stands for a path only if one reader reads both", async () => {
  const page = await visit();
  await write(page, `files = { a = "a.xlsx", b = "b.col", c = "c.csv" }\nvariables.x = "1..2"`);
  for (const [name, paths] of Object.entries({ "new.xlsm": ["a.xlsx"], "new.clq": ["b.col"], "new.ods": [] })) {
    await drop(page, { [name]: "not to be read" });
    await page.getByText(`What does ${name} stand for?`).waitFor();
    assert.deepEqual(await page.locator("#choices button").allTextContents(), paths.map((path) => `${path}missing so far`));
    await page.locator("#placing").getByText("Cancel").click();
  }
  await expectFiles(page);
});

test("a file stands for the path of an entry that is a table", async () => {
  const page = await visit();
  await write(page, `files.rows = { path = "data/rows.csv", header = 2 }\nvariables.x = "[r.Name for r in rows]"`);
  await drop(page, { "Rows.csv": `Ward,North\n${rows("Ann")}` });
  await choose(page, "data/rows.csv");
  await page.getByText("1 variable,").waitFor();
  assert.deepEqual(await solved(page), ["Ann"]);
});

test("a file that nothing reads says so, and again at Solve", async () => {
  const page = await visit();
  await write(page, reading("rows.csv"));
  await drop(page, { "rows.csv": rows("Ann"), "rows.ods": "of another kind" });
  await page.getByText("no file of this kind").waitFor();
  await page.getByText("just add it").click();
  await expectFiles(page, "rows.csv", "rows.ods not read");
  await page.getByText("1 variable,").waitFor();
  await page.evaluate(() => document.querySelector("#notice").replaceChildren());
  assert.deepEqual(await solved(page), ["Ann"]);
  assert.match(await page.textContent("#notice"), /does not read rows\.ods/);
});

test("a sample can be replaced while the text is broken", async () => {
  const page = await visit();
  await openExample(page, "A ward's rota");
  await write(page, "[files");
  await drop(page, { "<b>.xlsx": readFileSync("puzzles/ward.xlsx") });
  await page.getByText("What does <b>.xlsx stand for?").waitFor();
  await choose(page, "ward.xlsx");
  await write(page, readFileSync("puzzles/ward.toml", "utf8"));
  await expectFiles(page, "<b>.xlsx as ward.xlsx");
});

test("one file does not stand for two paths that end alike", async () => {
  const page = await visit();
  await write(page, `files = { a = "old/rows.csv", b = 'new/rows.csv' }\nvariables = { x = "[a[1].Name]", y = "[b[1].Name]" }`);
  await drop(page, { "rows.csv": rows("Ann") });
  await choose(page, "old/rows.csv");
  await page.locator("#faults").getByText("cannot read `new/rows.csv`").waitFor();
  await drop(page, { "rows.csv": rows("Bo") });
  await choose(page, "new/rows.csv");
  await page.getByText("2 variables").waitFor();
  assert.deepEqual(await solved(page), ["Ann", "Bo"]);
});

test("a puzzle is dropped with the file that it uses, and with the data that only that one names", async () => {
  const page = await visit();
  await drop(page, { "Rows (1).csv": rows("Ann"), "rules.toml": reading("../data/rows.csv"), "mine.toml": 'use = "lib/rules.toml"' });
  await choose(page, "data/rows.csv");
  await expectFiles(page, "rules.toml", "Rows (1).csv as rows.csv");
  assert.equal(await page.inputValue("#name"), "mine");
  assert.deepEqual(await solved(page), ["Ann"]);
});

test("a saved sheet has no input's name, and a file that is replaced can be had back", async () => {
  const page = await visit();
  await write(page, `files.rows = "data/Sudoku answer.xlsx#Staff"\nvariables.x = "1..2"`);
  await drop(page, { "Sudoku answer.xlsx": readFileSync("puzzles/ward.xlsx") });
  await page.getByText("1 variable,").waitFor();
  await ask(page, "as_written");
  const sheet = await save(page, "#saveSheet");
  assert.equal(sheet.name, "sudoku answer 2.xlsx");
  await drop(page, { [sheet.name]: sheet.bytes });
  await page.getByText("replaces your Sudoku answer.xlsx").click();
  await expectFiles(page, "sudoku answer 2.xlsx as Sudoku answer.xlsx");
  await page.click("#undo");
  await expectFiles(page, "Sudoku answer.xlsx");

  await write(page, reading("rows.csv"));
  await page.getByLabel("Remove Sudoku answer.xlsx").click();
  await drop(page, { "rows.csv": rows("Ann") });
  await drop(page, { "rows.csv": rows("Bo") });
  await page.getByText("1 variable,").waitFor();
  assert.deepEqual(await solved(page), ["Bo"]);
  await page.click("#undo");
  assert.deepEqual(await solved(page), ["Ann"]);
});
