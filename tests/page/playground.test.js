// The playground's questions, editor and limits.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch, onlyChromium } from "./browser.js";
import { DIST, ask, drop, files, home, openExample, queens, save, verdict, visit, write } from "./playground.js";

test("all of it is under 2.5 MB compressed", () => {
  const size = files.reduce((sum, name) => sum + gzipSync(readFileSync(`${DIST}/${name}`)).length, 0);
  assert.ok(size < 2_500_000, `${size} bytes`);
});

test("each question is answered, and the keyboard is enough to solve", async () => {
  const page = await visit();
  await write(page, queens(8));
  await page.keyboard.press("Control+Enter");
  assert.equal(await verdict(page), "Found 1 of 92 solutions.");
  assert.equal(await ask(page, "count"), "Exactly 92 solutions.");
  assert.match(await ask(page, "unique"), /^The solution is not unique\. Two differ at queen/);
  assert.equal(await page.textContent("#caption"), "Solution 1 of 2");
  await write(page, queens(4));
  assert.equal(await ask(page, "forced"), "The same in every solution: 0 of 4 variables.");
  await ask(page, "tree");
  await page.frameLocator("iframe").getByText("Node 1 of 61").waitFor();
  await page.click("#widen");
  await write(page, queens(2));
  assert.equal(await ask(page, "why"), "There is no solution.");
  assert.match(await page.textContent("#slide"), /diagonals/);
});

test("a slip is marked as one types, at its place beyond ASCII, and expressions have colours", async () => {
  const page = await visit();
  await write(page, `variables.x = "1..9"\nconstraints."😀" = "abs(x) == xx and '한' != ''"`);
  await page.locator("#faults").getByText("did you mean `x`?").waitFor();
  assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ["xx"]);
  assert.deepEqual([await page.textContent(".function"), await page.textContent(".keyword")], ["abs", "and"]);
});

test("a puzzle is made, opened beside its rules, and walked through", async () => {
  const page = await visit();
  await page.click("#make");
  await page.fill("[name=hardest]", "3");
  await page.keyboard.press("Enter");
  await page.getByText("It is open as").waitFor();
  assert.match(await ask(page, "steps"), /^Solved in \d+ deductions, so the solution is unique/);
  const first = await page.getAttribute("#slide img", "src");
  await page.click("#next");
  assert.match(await page.textContent("#caption"), /^Step 2 of/);
  assert.notEqual(await page.getAttribute("#slide img", "src"), first);
});

test("Stop keeps the best so far, which can be saved", async () => {
  const page = await visit();
  await write(page, `variables.mark = { index = "1..20", domain = "0..600" }
    constraints.order = "mark[i] < mark[i+1] for i in 1..19"
    constraints.gaps = "all_different(mark[j] - mark[i] for i in 1..20, j in i+1..20)"
    goal.minimize = "mark[20]"`);
  await page.click("#solve");
  await page.getByText("Searching: the best so far is").waitFor();
  await page.keyboard.press("Escape");
  const [, best] = (await page.textContent("#sentence")).match(/^Stopped\. The best objective so far is (\d+)/);
  assert.equal(await page.locator("#slide td").last().textContent(), best);
  assert.equal((await save(page, "#saveSheet")).bytes.toString("latin1", 0, 2), "PK");
  assert.match((await save(page, "#savePicture")).bytes.toString(), /^<svg/);
});

test("a dropped file is read and survives a reload, but is in no link", async () => {
  const page = await visit();
  const text = `files.rows = "data/rows.csv"\nvariables.x = "[r.Name for r in rows]"\nconstraints.some = "x != 'Bo'"`;
  await write(page, text);
  await drop(page, { "rows.csv": "\ufeffName;Age\r\n<img src=x>;3\r\nBo;4\r\n" });
  await page.getByText("1 variable,").waitFor();
  await page.reload();
  await page.getByText("1 variable,").waitFor();
  await ask(page, "as_written");
  assert.equal(await page.textContent("#slide td"), "<img src=x>");
  // Firefox's driver leaves an empty line before what it fills in.
  assert.equal((await save(page, "#savePuzzle")).bytes.toString().trimStart(), text);
  await page.click("#share");
  await page.getByText("It does not hold your data files.").waitFor();
});

test("a link brings its puzzle, with a gallery's workbook, and destroys nothing", async () => {
  const sender = await visit();
  await openExample(sender, "A ward's rota");
  await sender.click("#share");
  await sender.getByText("is copied").waitFor();
  const link = await sender.evaluate(() => navigator.clipboard.readText());

  const page = await visit();
  await write(page, queens(5));
  await page.goto(link.slice(0, -9));
  await page.getByText("That link is damaged").waitFor();
  await page.goto(link);
  await page.locator("#sentence").getByText("A ward's rota").waitFor();
  await openExample(page, "Sudoku");
  await page.click("#browse");
  await page.locator(".own").getByText("sudoku").click();
  await page.getByText("5 variables").waitFor();
});

test("two tabs on one puzzle both keep their work", async () => {
  const first = await visit();
  await write(first, queens(5));
  const second = await visit(home, first.context());
  await write(second, queens(6));
  await second.getByText("6 variables").waitFor();
  await write(first, queens(7));
  for (const [page, n] of [[first, 7], [second, 6]]) {
    await page.reload();
    await page.getByText(`${n} variables`).waitFor();
  }
});

test("the Sudoku's tree, which is walked only in part, does not deny its solution", async () => {
  const page = await visit();
  assert.match(await ask(page, "tree"), /nodes so far: .* 0 solutions/);
  const tree = page.frameLocator("iframe");
  await tree.locator("#solution").click();
  assert.match(await tree.locator("#notice").textContent(), /^None before the walk stopped/);
});

test("running out of memory gives a message, and the page goes on", onlyChromium, async (context) => {
  const cramped = await launch(["--js-flags=--wasm-max-mem-pages=2000"]);
  context.after(() => cramped.close());
  const page = await visit(home, await cramped.newContext());
  await write(page, queens(2200));
  assert.match(await ask(page, "as_written"), /^Out of memory/);
  await write(page, queens(6));
  assert.equal(await ask(page, "count"), "Exactly 4 solutions.");
});

test("the gallery has the same answers as with the command", async () => {
  const page = await visit();
  for (const name of ["kakuro", "magic_square", "pentominoes", "nurikabe", "subset_sum", "logic_grid"]) {
    await write(page, readFileSync(`puzzles/${name}.toml`, "utf8"));
    const counted = execFileSync(process.env.SOLVE ?? "target/debug/solve", [`puzzles/${name}.toml`, "--count"], { encoding: "utf8" });
    assert.equal(await ask(page, "count"), counted.trim().split("\n").pop());
  }
});
