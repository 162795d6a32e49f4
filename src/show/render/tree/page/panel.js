// The panel: what happened at the current node, and the board of its values.

const MOST_ROWS = 120;
/** In pixels. */
const [SMALLEST_CELL, LARGEST_CELL] = [22, 72];

/** @type {(id: string, text: string) => void} */
const say = (id, text) => void (element(id, HTMLElement).textContent = text);

/** @type {(row: HTMLTableRowElement, text: string, scope: string) => void} */
function addHeading(row, text, scope) {
  row.append(Object.assign(document.createElement("th"), { textContent: text, scope }));
}

/** One table for each stretch of variables that share a domain. */
function showMatrix() {
  const [path, { clash }] = [pathTo(tree.current), nodes[tree.current]];
  const first = Math.max(0, path.length - MOST_ROWS + 20);
  /** @type {HTMLTableElement[]} */
  const tables = [];
  data.variables.slice(first, first + MOST_ROWS).forEach(({ name, domain }, offset) => {
    const [level, values] = [first + offset, data.domains[domain]];
    if (offset === 0 || data.variables[level - 1].domain !== domain) {
      tables.push(document.createElement("table"));
      const header = tables[tables.length - 1].insertRow();
      // Long names stand upright, so that their columns are no wider than the others.
      header.classList.toggle("upright", values.some((value) => value.length > 3));
      for (const text of ["", ...values]) addHeading(header, text, "col");
    }
    const chosen = level < path.length ? nodes[path[level]].value : undefined;
    const row = Object.assign(tables[tables.length - 1].insertRow(), { className: level === path.length - 1 ? "newest" : "" });
    addHeading(row, chosen === undefined || values.includes(chosen) ? name : `${name} = ${chosen}`, "row");
    for (const value of values) {
      const mark = clash.includes(level) ? { className: "clash", textContent: "✗" } : { className: "chosen", textContent: "●" };
      Object.assign(row.insertCell(), value === chosen ? mark : {});
    }
  });
  const matrix = element("matrix", HTMLElement);
  const columns = data.domains.reduce((most, values) => Math.max(most, values.length), 1);
  const room = Math.min((matrix.clientWidth - gutter - 20) / columns, (matrix.clientHeight - 40) / data.variables.length);
  matrix.style.setProperty("--cell", `${Math.floor(Math.max(SMALLEST_CELL, Math.min(room, LARGEST_CELL)))}px`);
  const { scrollTop, scrollLeft } = matrix;
  matrix.replaceChildren(...tables);
  const newest = matrix.querySelector(".newest")?.getBoundingClientRect();
  const box = matrix.getBoundingClientRect();
  matrix.scrollTop = newest ? scrollTop : 0;
  if (newest && (newest.top < box.top + SMALLEST_CELL || newest.bottom > box.bottom)) matrix.scrollTop += newest.top - box.top - box.height / 2;
  matrix.scrollLeft = scrollLeft;
  const mark = matrix.querySelector(".newest :is(.chosen, .clash)")?.getBoundingClientRect();
  if (mark && (mark.right > box.right || mark.left < box.left + gutter)) matrix.scrollLeft += mark.right - box.right + SMALLEST_CELL;
}

function showPanel() {
  const { depth, value, kind, instance, detail, clash } = nodes[tree.current];
  const choice = depth === 0 ? "nothing is assigned" : `${data.variables[depth - 1].name} = ${value}`;
  const reason = instance === null ? undefined : data.instances[instance];
  const cutOff = cutOffs[tree.current];
  const path = pathTo(tree.current);
  const values = clash.slice(-6).map((level) => `${data.variables[level].name} = ${nodes[path[level]].value}`);
  say("step", `Node ${tree.current + 1} of ${nodes.length}: ${choice}${cutOff > 0 ? ` (${cutOff} below it are cut off)` : ""}`);
  say("verdict", reason ? `Pruned by ${reason.name}` : kind === "solution" ? "A solution" : "Promising");
  say("constraint", reason ? data.constraints[reason.constraint] : "");
  say("detail", detail ?? (values.length > 0 ? `It cannot hold with ${clash.length > values.length ? "…, " : ""}${values.join(", ")}.` : ""));
  say("notice", "");
  say("fold", tree.folded.has(tree.current) ? "Unfold" : "Fold");
  say("foldAll", tree.followsPath ? "Unfold all" : "Fold all");
  element("verdict", HTMLElement).className = kind;
  element("position", HTMLInputElement).value = String(tree.current);
  showMatrix();
}
