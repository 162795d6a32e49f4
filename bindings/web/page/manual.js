// The manual, in a dialog.
import { marked } from "marked";
import data from "../../../docs/data.md";
import functions from "../../../docs/functions.md";
import language from "../../../docs/language.md";
import pictures from "../../../docs/pictures.md";
import playground from "../../../docs/playground.md";
import tutorial from "../../../docs/tutorial.md";
import { byId, control, element } from "./dom.js";

/** @type {Record<string, string>} */
const PAGES = { tutorial, playground, language, functions, data, pictures };

/** The name that a link to a heading has. @param {Element} heading */
const anchorOf = (heading) => heading.textContent.toLowerCase().replaceAll(/[^\w ]/g, "").replaceAll(" ", "-");

/** `tryOut` opens an example's text. @type {(name: string, anchor: string | undefined, tryOut: (text: string) => void) => void} */
function turnTo(name, anchor, tryOut) {
  const article = byId("article");
  control("chapter").value = name;
  // The pages are the project's own, so their markup can be trusted. Their pictures are not in the download.
  article.innerHTML = marked.parse(PAGES[name].replaceAll(/!\[.*?\]\(.*?\)/g, ""), { async: false });
  for (const link of article.querySelectorAll("a")) {
    const [page, place] = (link.getAttribute("href") ?? "").split("#");
    const target = page.replace(".md", "") || name;
    if (target in PAGES) link.onclick = (event) => (event.preventDefault(), turnTo(target, place, tryOut));
    else link.replaceWith(...link.childNodes);
  }
  for (const code of article.querySelectorAll("code.language-toml")) {
    code.parentElement?.after(element("button", { onclick: () => tryOut(code.textContent) }, ["Open this puzzle"]));
  }
  byId("manual").scrollTop = 0;
  [...article.querySelectorAll("h2, h3")].find((heading) => anchorOf(heading) === anchor)?.scrollIntoView();
}

/** @param {(text: string) => void} openText */
export function showManual(openText) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("manual"));
  const tryOut = (/** @type {string} */ text) => (dialog.close(), openText(text));
  dialog.showModal();
  // It opens again where it was left.
  if (byId("chapter").children.length > 0) return;
  byId("chapter").append(...Object.entries(PAGES).map(([value, text]) => element("option", { value }, [text.slice(2, text.indexOf("\n"))])));
  byId("chapter").onchange = () => turnTo(control("chapter").value, undefined, tryOut);
  turnTo("tutorial", undefined, tryOut);
}
