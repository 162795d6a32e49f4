// The dialog with one's own puzzles and the gallery, in the groups of the gallery's page.
import galleryPage from "../../../docs/gallery.md";
import { addressOf, byId, element } from "./dom.js";
import * as shelf from "./shelf.js";
import { exampleFile, gallery } from "./solver.js";

/** @type {(carried: import("./link.js").Carried) => Source} */
export function withExampleFiles({ name, text, files }) {
  const found = [...new Set(files)].map((name) => ({ name, bytes: exampleFile(name), isExample: true }));
  return { name, text, files: /** @type {DataFile[]} */ (found.filter(({ bytes }) => bytes)) };
}

/** @type {(heading: string, className: string, items: HTMLElement[]) => HTMLElement[]} */
const group = (heading, className, items) => (items.length ? [element("h3", {}, [heading]), element("ul", { className }, items)] : []);

/** @param {{current?: string, openOwn: (id: string) => void, openExample: (source: Source) => void}} actions */
export function browse({ current, openOwn, openExample }) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("library"));
  /** @type {(open: () => void, children: (Node | string)[]) => HTMLElement} */
  const opener = (open, children) => element("button", { onclick: () => (dialog.close(), open()) }, children);

  /** @param {shelf.Entry} entry */
  function own(entry) {
    const changed = new Date(entry.changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const item = element("li", {}, [opener(() => openOwn(entry.id), [entry.name, element("small", {}, [changed])])]);
    const onclick = () => confirm(`Delete ${entry.name} for good?`) && shelf.remove(entry.id).then(() => item.remove());
    item.append(element("button", { onclick, disabled: entry.id === current, ariaLabel: `Delete ${entry.name}` }, ["Delete"]));
    return item;
  }

  /** @param {(typeof gallery)[number]} example */
  function card(example) {
    const title = example.text.match(/^title = "(.*)"/m)?.[1] ?? example.name;
    const picture = element("img", { loading: "lazy", alt: "" });
    import(`../../../docs/pictures/${example.name}.svg`).then((svg) => (picture.src = addressOf(svg.default)));
    return element("li", {}, [opener(() => openExample(withExampleFiles(example)), [picture, title])]);
  }

  const groups = galleryPage.split("\n## ").slice(1).flatMap((section) => {
    const names = Array.from(section.matchAll(/^\| \[(\w+)\]/gm), (row) => row[1]);
    const examples = names.flatMap((name) => gallery.filter((example) => example.name === name));
    return group(section.split("\n")[0], "cards", examples.map(card));
  });
  byId("shelves").replaceChildren(...group("Yours, kept in this browser", "own", shelf.entries().map(own)), ...groups);
  dialog.showModal();
  dialog.scrollTop = 0;
}
