// A slide as elements: its picture, its tables and its text.
import { addressOf, element } from "./dom.js";

/** More would hold the page up. The sheet has them all. */
const MOST_CELLS = 20_000;

/** @param {string} svg */
function picture(svg) {
  return element("figure", {}, [element("img", { src: addressOf(svg), alt: "The puzzle's picture" })]);
}

/** The cells of an array of variables can be edited, to try a change by hand. @type {(table: Table, isEditable: boolean) => HTMLElement} */
function tabulated({ title, header, has_row_keys: hasKeys, is_variable: isVariable, rows }, isEditable) {
  /** @type {(tag: "th" | "td", key: string, cells: string[]) => HTMLElement} */
  function row(tag, key, cells) {
    const made = cells.map((cell) => element(tag, { className: /^-?[\d.]+$/.test(cell) ? "amount" : "" }, [cell]));
    for (const [column, cell] of tag === "td" && isEditable && isVariable ? made.entries() : []) {
      Object.assign(cell, { contentEditable: "plaintext-only", spellcheck: false });
      cell.dataset.place = JSON.stringify([title, key, header?.[column] ?? String(column + 1)]);
    }
    return element("tr", {}, [...(hasKeys ? [element("th", { scope: "row" }, [key])] : []), ...made]);
  }
  let room = MOST_CELLS;
  const shown = rows.filter(([, cells]) => (room -= cells.length) >= 0);
  const caption = [title, shown.length < rows.length ? `(the first ${shown.length} rows of ${rows.length})` : ""].join(" ").trim();
  const table = element("table", {}, [
    element("thead", {}, header ? [row("th", "", header)] : []),
    element("tbody", {}, shown.map(([key, cells]) => row("td", key, cells))),
  ]);
  const scroller = element("div", { className: "table" }, [table]);
  return element("div", {}, caption ? [element("h3", {}, [caption]), scroller] : [scroller]);
}

/** The values of a solution, as JSON, with the cells that have been edited. @type {(values: string, shown: HTMLElement) => string} */
export function withEdits(values, shown) {
  const edited = JSON.parse(values);
  /** @type {(within: unknown, key: string) => string | number} */
  const slot = (within, key) => (Array.isArray(within) ? Number(key) - 1 : key);
  for (const cell of shown.querySelectorAll("td")) {
    if (!cell.classList.contains("edited")) continue;
    const [name, key, column] = JSON.parse(cell.dataset.place ?? "");
    const [row, text] = [edited[name][slot(edited[name], key)], cell.textContent.trim()];
    const isPlain = typeof row[slot(row, column)] !== "string" && /^(true|false|-?(0|[1-9]\d*)(\.\d+)?)$/.test(text);
    row[slot(row, column)] = isPlain ? JSON.parse(text) : text || null;
  }
  return JSON.stringify(edited);
}

/** @type {(slide: Slide) => HTMLElement[]} */
export function drawn({ svg, tables = [], text, page, values, step }) {
  if (page) {
    const frame = element("iframe", { title: "The tree, or the puzzle to play", onload: () => frame.focus() });
    frame.sandbox.add("allow-scripts", "allow-modals");
    // The verdict above the frame says the same as the tree's heading.
    return [Object.assign(frame, { srcdoc: `${page}<style>#title, #totals { display: none; }</style>` })];
  }
  const names = Object.keys(JSON.parse(values ?? "{}"));
  const words = text ? [element("pre", { className: step ? "step" : "" }, [text.trimEnd()])] : [];
  return [...(svg ? [picture(svg)] : []), ...tables.map((table) => tabulated(table, names.includes(table.title))), ...words];
}
