// The scripts of this folder are joined into one, in the order layout, panel, canvas, walk.
// This one has the tree, what of it is folded, and where each node lies.

/**
 * @typedef {object} TreeNode Nodes are in the order visited, so a subtree is a stretch of them.
 * @property {number} parent
 * @property {number} depth
 * @property {string} value
 * @property {"promising" | "pruned" | "solution"} kind
 * @property {number | null} instance
 * @property {number[]} clash The variables that make the instance false.
 * @property {string | null} detail The numbers that pruned it, or the display of a solution.
 * @property {number} cutOff Not counting those below its children.
 *
 * @typedef {object} Data
 * @property {string} title
 * @property {string} totals
 * @property {number} solutionsCutOff
 * @property {boolean} isExhaustive The walk came to the end of the tree.
 * @property {{name: string, domain: number}[]} variables
 * @property {string[][]} domains
 * @property {TreeNode[]} nodes
 * @property {{name: string, constraint: number}[]} instances
 * @property {string[]} constraints
 */

/** @type {<T extends HTMLElement>(id: string, kind: new () => T) => T} */
const element = (id, kind) => {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
};

/** @type {Data} */
const data = JSON.parse(element("data", HTMLElement).textContent ?? "");
const { nodes } = data;
const canvas = element("tree", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
/** In pixels, before zooming. */
const [SIZE, GAP, BETWEEN_COUSINS, LABEL] = [28, 2, 5, 20];
/** @type {(size: number) => string} */
const font = (size) => `${size}px system-ui, sans-serif`;

pen.font = font(LABEL);
const widths = nodes.map((node) => Math.max(SIZE, pen.measureText(node.value).width + 12));
/** The last node of each subtree, and how many are cut off in it. */
const ends = nodes.map((_, index) => index);
const cutOffs = nodes.map((node) => node.cutOff);
for (let index = nodes.length - 1; index > 0; index--) {
  ends[nodes[index].parent] = Math.max(ends[nodes[index].parent], ends[index]);
  cutOffs[nodes[index].parent] += cutOffs[index];
}

const tree = {
  current: 0,
  /** @type {Set<number>} Folded by hand, so that a step passes over them. */
  folded: new Set(),
  /** Whether all is folded but the path to the current node. A step then opens the way. */
  followsPath: false,
  /** @type {number[]} The nodes that no fold hides. */
  shown: [],
  centres: new Float64Array(nodes.length),
  width: 0,
  depth: 0,
};

/** @type {(index: number) => boolean} */
const isClosed = (index) =>
  ends[index] > index && (tree.folded.has(index) || (tree.followsPath && !(index <= tree.current && tree.current <= ends[index])));

/** A count of four digits would run into its neighbours. */
const rounded = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 0 });

/** @type {(index: number) => string} What is written under a node about those that are not drawn. */
function noteOf(index) {
  if (isClosed(index)) return `+${rounded.format(ends[index] - index + cutOffs[index])}`;
  return nodes[index].cutOff > 0 ? `✂${nodes[index].cutOff}` : "";
}

/** @type {(index: number) => number[]} The nodes from below the root down to this one. */
function pathTo(index) {
  const path = [];
  for (let node = index; node > 0; node = nodes[node].parent) path.push(node);
  return path.reverse();
}

/** Subtrees stand as close as their outlines allow, and a parent is centred over its children. */
function layOut() {
  const { centres } = tree;
  tree.shown = [];
  for (let index = 0; index < nodes.length; index = (isClosed(index) ? ends[index] : index) + 1) tree.shown.push(index);
  /** @type {Map<number, [number, number][]>} How far a subtree reaches left and right of its root, at each depth. */
  const outlines = new Map();
  for (const index of [...tree.shown].reverse()) {
    /** @type {[number, number][]} */
    const below = [];
    const children = [];
    for (let child = index + 1; !isClosed(index) && child <= ends[index]; child = ends[child] + 1) {
      const outline = outlines.get(child) ?? [];
      outlines.delete(child);
      const clear = below.slice(0, outline.length).map(([, right], depth) => right - outline[depth][0] + (depth > 0 ? BETWEEN_COUSINS : 0));
      const x = clear.reduce((most, next) => Math.max(most, next), 0);
      outline.forEach(([left, right], depth) => (below[depth] = [below[depth]?.[0] ?? x + left, x + right]));
      centres[child] = x;
      children.push(child);
    }
    const middle = children.length > 0 ? centres[children[children.length - 1]] / 2 : 0;
    for (const child of children) centres[child] -= middle;
    const half = (Math.max(widths[index], 7.5 * noteOf(index).length) + GAP) / 2;
    outlines.set(index, [[-half, half], ...below.map(([left, right]) => /** @type {[number, number]} */ ([left - middle, right - middle]))]);
  }
  const whole = outlines.get(0) ?? [];
  centres[0] = whole.reduce((most, [left]) => Math.max(most, -left), 0);
  for (const index of tree.shown.slice(1)) centres[index] += centres[nodes[index].parent];
  tree.width = centres[0] + whole.reduce((most, [, right]) => Math.max(most, right), 0);
  tree.depth = whole.length - 1;
}
