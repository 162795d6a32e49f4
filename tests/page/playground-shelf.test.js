// The playground loses no puzzle: not a link's, nor one that was made, nor another tab's, nor one in an earlier format.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { ask, drop, home, openExample, queens, save, visit, write } from "./playground.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {(name: string, text: string, files?: string[]) => string} */
const linkTo = (name, text, files = []) => `${home}#puzzle=${deflateSync(JSON.stringify({ name, text, files })).toString("base64url")}`;

/** The names under Puzzles, in the order of the alphabet. @type {(page: Page) => Promise<string[]>} */
async function kept(page) {
  await page.click("#browse");
  const names = await page.locator(".own button:first-child").evaluateAll((buttons) => buttons.map((button) => button.firstChild.textContent));
  await page.keyboard.press("Escape");
  return names.sort();
}

/** @type {(page: Page, name: string) => Promise<void>} */
async function openOwn(page, name) {
  await page.click("#browse");
  await page.getByLabel(`Delete ${name}`, { exact: true }).locator("..").locator("button").first().click();
  await page.waitForFunction((name) => document.querySelector("#name").value === name, name);
}

/** @type {(page: Page, name: string) => Promise<void>} */
async function rename(page, name) {
  await page.bringToFront();
  await page.locator("#name").selectText();
  await page.keyboard.type(`${name}\n`);
}

/** @type {(page: Page, name: string) => Promise<void>} */
const addFile = (page, name) => drop(page, { [name]: "a,b\n1,2\n" }).then(() => page.getByLabel(`Remove ${name}`).waitFor());

/** @type {(page: Page) => Promise<string[]>} */
const filesOf = (page) => page.locator("#files button:first-child").evaluateAll((chips) => chips.map((chip) => chip.firstChild.textContent.trim()));

test("a link's puzzle is kept, once, whatever is opened next in any tab", async () => {
  const page = await visit(linkTo("five", queens(5)));
  await page.getByText("5 variables").waitFor();
  const other = await visit(home, page.context());
  await openExample(other, "Sudoku");
  await page.reload();
  await page.getByText("5 variables").waitFor();
  for (const [name, n] of [["six", 6], ["five", 5]]) {
    await page.goto(linkTo(name, queens(n)));
    await page.getByText(`${n} variables`).waitFor();
  }
  await openExample(page, "A ward's rota");
  await page.reload();
  await page.locator("#sentence").getByText("A ward's rota").waitFor();
  assert.deepEqual(await kept(page), ["five", "six"]);
});

test("in two tabs a name and files are not lost, and the later tab says that it has a copy", async () => {
  const first = await visit(linkTo("mine", queens(5)));
  await first.getByText("5 variables").waitFor();
  const second = await visit(home, first.context());
  const third = await visit(home, first.context());
  await addFile(first, "first.csv");
  await addFile(second, "second.csv");
  assert.equal(await second.inputValue("#name"), "mine (copy)");
  await rename(third, "renamed");
  await third.getByText("this tab goes on with a copy: “renamed (copy)”").waitFor();

  const fourth = await visit(home, first.context());
  await openOwn(fourth, "mine");
  await rename(fourth, "ours");
  await write(first, queens(6));
  assert.deepEqual(await kept(first), ["mine (copy 2)", "mine (copy)", "ours", "renamed (copy)"]);
  for (const [name, files] of Object.entries({ "mine (copy)": ["second.csv"], "mine (copy 2)": ["first.csv"], "renamed (copy)": [], ours: ["first.csv"] })) {
    await openOwn(fourth, name);
    assert.deepEqual(await filesOf(fourth), files, name);
  }
});

test("two tabs that change one example keep two puzzles, and one that another tab deleted comes back whole", async () => {
  const first = await visit();
  const second = await visit(home, first.context());
  await addFile(first, "first.csv");
  await write(second, queens(5));
  assert.deepEqual(await kept(second), ["sudoku", "sudoku 2"]);
  second.on("dialog", (dialog) => dialog.accept());
  await second.click("#browse");
  await second.getByLabel("Delete sudoku", { exact: true }).click();
  await second.getByLabel("Delete sudoku", { exact: true }).waitFor({ state: "detached" });
  await second.keyboard.press("Escape");
  await write(first, queens(6));
  await first.getByText("6 variables").waitFor();
  await openOwn(second, "sudoku");
  assert.deepEqual(await filesOf(second), ["first.csv"]);
});

test("a link of format version 1 opens whole, with the gallery's workbook", async () => {
  const page = await visit(home + readFileSync("tests/page/ward-version-1.link", "utf8").trim());
  assert.equal(await page.inputValue("#name"), "ward");
  assert.deepEqual(await filesOf(page), ["ward.xlsx"]);
  assert.match((await save(page, "#savePuzzle")).bytes.toString(), /^# Four weeks for a ward[^]*\n\[goal\]\n/);
  await page.click("#solve");
  await page.locator("#slide").getByRole("row", { name: /^Aoife/ }).first().waitFor();
});

test("work that is stored in format version 1 opens whole, and a link's puzzle among it stays", async () => {
  const page = await visit();
  const text = `files.rows = "data/rows.csv"\nvariables.x = "[r.Name for r in rows]"`;
  await page.evaluate(async ([text, linked]) => {
    localStorage.setItem("solve:1-1", JSON.stringify({ id: "1-1", name: "old", text, isFresh: false, changed: 1 }));
    localStorage.setItem("solve:2-2", JSON.stringify({ id: "2-2", name: "linked", text: linked, isFresh: true, changed: 2 }));
    sessionStorage.setItem("solve-current", "1-1");
    const opening = indexedDB.open("keyval-store");
    opening.onupgradeneeded = () => opening.result.createObjectStore("keyval");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const writing = opening.result.transaction("keyval", "readwrite");
    writing.objectStore("keyval").put([{ name: "rows.csv", bytes: new TextEncoder().encode("Name,Age\nAnn,3\n"), isExample: false }], "solve:1-1");
    await new Promise((resolve) => (writing.oncomplete = resolve));
  }, [text, queens(5)]);
  await page.reload();
  await page.getByText("1 variable,").waitFor();
  await ask(page, "as_written");
  assert.equal(await page.textContent("#slide td"), "Ann");
  await write(page, `${text}\n`);
  await openOwn(page, "linked");
  await page.getByText("5 variables").waitFor();
  await openExample(page, "Sudoku");
  assert.deepEqual(await kept(page), ["linked", "old"]);
});

/** @type {(page: Page) => Promise<void>} */
async function make(page) {
  await page.click("#make");
  await page.click("[value=make]");
}

test("after Make every button acts on the new puzzle, which is kept", async () => {
  const page = await visit();
  const old = await save(page, "#savePuzzle");
  await make(page);
  await page.getByText("It is open as “new sudoku”").waitFor();
  const made = await save(page, "#savePuzzle");
  assert.equal(made.name, "new sudoku.toml");
  assert.notDeepEqual(made.bytes, old.bytes);
  assert.equal((await save(page, "#saveBlank")).name, "new sudoku.svg");

  /** @type {(page: Page) => Promise<string>} */
  const firstStep = (page) => ask(page, "steps").then(() => page.getAttribute("#slide img", "src"));
  assert.equal(await firstStep(page), await firstStep(await visit(linkTo("made", made.bytes.toString()))));
  await make(page);
  await page.getByText("It is open as “new sudoku 2”").waitFor();
  await openOwn(page, "new sudoku");
  assert.deepEqual((await save(page, "#savePuzzle")).bytes, made.bytes);
});

test("a puzzle that is made while its rules are edited is kept, and leaves the editor alone", async () => {
  const page = await visit();
  await page.click("#make");
  // In one task, so that the text changes before the puzzle can be made.
  await page.evaluate(async () => {
    document.querySelector("[value=make]").click();
    document.querySelector(".cm-content").focus();
    document.execCommand("insertText", false, "# mine");
  });
  await page.getByText("It is under Puzzles, as “new sudoku”").waitFor();
  assert.match((await save(page, "#savePuzzle")).bytes.toString(), /# mine/);
  assert.deepEqual(await kept(page), ["new sudoku", "sudoku"]);
});
