// An organiser, a setter and a newcomer each finish their work in the playground.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { onlyChromium } from "./browser.js";
import { ask, home, newContext, openExample, save, verdict, visit, write } from "./playground.js";

/** @typedef {import("playwright-core").Page} Page */

const ROTA = readFileSync("puzzles/rota.toml", "utf8");
/** @type {(page: Page, name: string, day: number) => import("playwright-core").Locator} */
const shiftOf = (page, name, day) => page.locator("#slide tr", { hasText: name }).first().locator("td").nth(day);

test("after a change it offers to stay near the last answer, and lists the changes", async () => {
  const page = await visit();
  await write(page, ROTA);
  await ask(page, "as_written");
  const shift = await shiftOf(page, "Eve", 4).textContent();
  await write(page, ROTA.replace("[constraints]", `[constraints]\nnew = "shift.Eve.Fri != '${shift}'"`));
  await ask(page, "as_written");
  await page.click("#near");
  const [, changes] = (await verdict(page)).match(/^Optimal: the objective is (\d+)/);
  assert.equal(await page.locator("#slide .table").last().locator("tbody tr").count(), Number(changes));
  assert.equal(await page.locator("#slide h3").last().textContent(), "Changes made");
});

test("a rota that is edited by hand or in a sheet is checked", async () => {
  const page = await visit();
  await write(page, ROTA);
  await ask(page, "as_written");
  const sheet = await save(page, "#saveSheet");
  await shiftOf(page, "Ann", 0).fill("night");
  await page.click("#checkEdits");
  await page.locator("#report.invalid").getByText("leave").waitFor();
  assert.equal(await shiftOf(page, "Ann", 0).textContent(), "night");
  await page.evaluate((bytes) => {
    const [picker, transfer] = [document.querySelector("#answerPicker"), new DataTransfer()];
    picker.click = () => {};
    document.querySelector("#verify").click();
    transfer.items.add(new File([Uint8Array.from(bytes)], "rota.xlsx"));
    picker.files = transfer.files;
    picker.dispatchEvent(new Event("change"));
  }, [...sheet.bytes]);
  await page.locator("#report.valid").waitFor();
});

test("with no solution it offers the least that must give way", async () => {
  const page = await visit();
  await write(page, ROTA.replace('Dev = ["Wed"]', 'Dev = ["Wed"], Eve = ["Wed"]'));
  assert.match(await ask(page, "as_written"), /^There is no solution/);
  await page.click("#offerRelax");
  await verdict(page);
  assert.equal(await page.locator("#slide h3").first().textContent(), "What must give way");
  assert.equal(await page.locator("#slide .table").first().locator("tbody tr").count(), 1);
});

test("an answer outlasts a reload, and gives way to the live picture once a given changes", async () => {
  const page = await visit();
  assert.equal(await ask(page, "as_written"), "The solution is unique.");
  const solved = await page.getAttribute("#slide img", "src");
  await page.waitForFunction(async () => (await indexedDB.databases()).length > 0);
  await page.reload();
  await page.getByText("The solution is unique.").waitFor();
  assert.equal(await page.getAttribute("#slide img", "src"), solved);
  await write(page, readFileSync("puzzles/sudoku.toml", "utf8").replace(". 8 6 |", "1 8 6 |"));
  await page.locator("#showOld").waitFor();
  assert.notEqual(await page.getAttribute("#slide img", "src"), solved);
  await page.click("#showOld");
  assert.equal(await page.getAttribute("#slide img", "src"), solved);
});

test("the blank, a step, the answer, a booklet and a page to play on are each saved under their own name", async () => {
  const page = await visit();
  await ask(page, "steps");
  await page.click("#next");
  const saved = [];
  for (const button of ["#saveBlank", "#saveStep", "#savePicture", "#saveBooklet", "#savePlay"]) saved.push(await save(page, button));
  assert.deepEqual(saved.map(({ name }) => name), ["sudoku.svg", "sudoku step 2.svg", "sudoku answer.svg", "sudoku booklet.html", "sudoku play.html"]);
  assert.deepEqual([0, 2].map((place) => saved[place].bytes.toString().match(/>\s*\d\s*</g).length), [30, 81]);
});

test("a link is imported and played", async () => {
  const page = await visit();
  page.on("dialog", (dialog) => dialog.accept("https://puzz.link/p?slither/5/5/cbcbcddad"));
  await page.click("#browse");
  await page.click("#import");
  await page.getByText("60 variables").waitFor();
  await ask(page, "play");
  await page.frameLocator("iframe").locator("#hint").click();
  await page.frameLocator("iframe").getByText("See the 0 at r5c2").waitFor();
});

test("a newcomer gets completion, hover and the manual", async () => {
  const page = await visit();
  await write(page, 'variables.queen = "1..8"\nconstraints.some = "abs(queen) > 1"');
  await page.hover(".function");
  await page.locator(".tip").getByText("abs(number)").waitFor();
  for (const key of ["Control+End", "ArrowLeft", ..." + qu"]) await page.keyboard.press(key);
  await page.locator(".cm-tooltip-autocomplete").getByText("queen: a variable in 1..8").waitFor();
  await page.click("#help");
  await page.getByText("Open this puzzle").first().click();
  assert.equal(await page.inputValue("#name"), "example");
});

test("N queens has its board, and a link may end a sentence", async () => {
  const page = await visit(`${home}${readFileSync("tests/page/ward-version-1.link", "utf8").trim()}.`);
  assert.equal(await page.inputValue("#name"), "ward");
  await openExample(page, "N queens");
  await ask(page, "as_written");
  assert.equal(await page.locator("#slide img").count(), 1);
});

test("a range of difficulty that runs backwards is not taken", async () => {
  const page = await visit();
  await page.click("#make");
  await page.fill("[name=easiest]", "5");
  await page.fill("[name=hardest]", "2");
  await page.click("[value=make]");
  assert.equal(await page.locator("#making[open] [name=hardest]:invalid").count(), 1);
});

test("at 320 px nothing overflows, an error neither", onlyChromium, async () => {
  const page = await visit(home, await newContext({ viewport: { width: 320, height: 600 } }));
  await write(page, `variables.x = "1..9"\nconstraints.long = "${"x + ".repeat(20)}unknown > 3"`);
  await page.locator("#faults button").waitFor();
  const overflowing = (parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.id);
  assert.deepEqual(await page.locator("html, header, #questions, #questions > button, #faults").evaluateAll(overflowing), []);
});

test("if the solver cannot be downloaded the page says so", onlyChromium, async () => {
  const page = await (await newContext()).newPage();
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(home);
  await page.getByText("The solver could not be loaded").waitFor();
});
