// Serves bindings/web/dist from a bare static server, and does in a headless browser what a user would.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { after } from "node:test";
import { isFirefox, launch } from "./browser.js";

export const DIST = "bindings/web/dist";
const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };
export const files = readdirSync(DIST, { recursive: true }).filter((name) => name.includes("."));
const server = createServer((request, response) => {
  const name = request.url.replace("/some/folder/", "") || "index.html";
  if (request.method !== "GET" || !files.includes(name)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[name.split(".").pop()] ?? "application/octet-stream" });
  response.end(readFileSync(`${DIST}/${name}`));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
export const home = `http://127.0.0.1:${server.address().port}/some/folder/`;
const browser = await launch();
after(() => browser.close().then(() => server.close()));

/** @typedef {import("playwright-core").Page} Page */

/** @param {object} screen */
export const newContext = (screen = {}) => browser.newContext({ ...screen, permissions: isFirefox ? [] : ["clipboard-read", "clipboard-write"] });

/** @type {(address?: string, context?: import("playwright-core").BrowserContext) => Promise<Page>} */
export async function visit(address = home, context = undefined) {
  const page = await (context ?? (await newContext())).newPage();
  page.setDefaultTimeout(60_000);
  // Firefox reports the stream of a link that is cut short, although the page has caught that error.
  page.on("pageerror", (error) => assert.match(String(error), /Failed to read data from the ReadableStream/));
  page.on("request", (request) => assert.ok(request.url().startsWith(home) || /^(data|blob):/.test(request.url()), request.url()));
  await page.goto(address);
  await page.getByText(/\d instance/).waitFor();
  return page;
}

/** @type {(page: Page, text: string) => Promise<void>} */
export const write = (page, text) => page.bringToFront().then(() => page.fill(".cm-content", text));

/** @type {(page: Page, title: string) => Promise<void>} */
export async function openExample(page, title) {
  await page.click("#browse");
  await page.locator(".cards").getByRole("button", { name: title, exact: true }).click();
}

/** @type {(page: Page) => Promise<string>} */
export const verdict = (page) => page.waitForSelector("#stop", { state: "hidden" }).then(() => page.textContent("#sentence"));

/** @type {(page: Page, question: string) => Promise<string>} */
export const ask = (page, question) => page.click(`[data-ask=${question}]`).then(() => verdict(page));

/** Firefox does not tell its driver of a download, so there the file is read from the link that the page clicks. */
const nextDownload = () =>
  new Promise((resolve) => {
    HTMLAnchorElement.prototype.click = async function () {
      resolve({ name: this.download, bytes: [...(await (await fetch(this.href)).bytes())] });
    };
  });

/** @type {(page: Page, button: string) => Promise<{name: string, bytes: Buffer}>} */
export async function save(page, button) {
  await page.getByRole("button", { name: "Save", exact: true }).click();
  if (isFirefox) {
    const [{ name, bytes }] = await Promise.all([page.evaluate(nextDownload), page.click(button)]);
    return { name, bytes: Buffer.from(bytes) };
  }
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** @type {(page: Page, files: Record<string, string | Buffer>) => Promise<void>} */
export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of files) transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]));
  await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
}

export const queens = (/** @type {number} */ n) => readFileSync("puzzles/queens8.toml", "utf8").replace("n = 8", `n = ${n}`);
