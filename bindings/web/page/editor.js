// CodeMirror, with colours for the expressions inside the strings, and the solver's diagnostics.
import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Prec } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { element } from "./dom.js";
import { colours } from "./solver.js";

/** A longer text would take long enough to colour that typing lagged. */
const LONGEST_COLOURED = 200_000;

const tomlStyle = HighlightStyle.define([
  { tag: tags.comment, class: "comment" },
  { tag: tags.propertyName, class: "key" },
  { tag: tags.atom, class: "heading" },
  { tag: tags.number, class: "number" },
  { tag: tags.string, class: "string" },
]);

const expressionColours = EditorView.decorations.compute(["doc"], ({ doc }) => {
  /** @type {[number, number, string][]} */
  const tokens = doc.length > LONGEST_COLOURED ? [] : JSON.parse(colours(doc.toString()));
  return Decoration.set(tokens.map(([from, to, kind]) => Decoration.mark({ class: kind }).range(from, to)));
});

/** The solver's help is Markdown, of which only indented code and backticks occur. @param {string} help */
const tip = (help) => element("pre", { className: "tip" }, [help.replaceAll(/^ {4}|`/gm, "").trim()]);

/** @typedef {(offset: number) => Promise<Assistance | undefined>} Assist */

/** @param {Assist} assist */
function assistance(assist) {
  /** @type {import("@codemirror/autocomplete").CompletionSource} */
  async function complete(context) {
    const found = (context.explicit || context.matchBefore(/[\p{L}_.']/u)) && (await assist(context.pos));
    if (!found) return null;
    const options = found.suggestions.map(({ info, ...rest }) => ({ ...rest, info: info ? () => tip(info) : undefined }));
    return { from: found.starts, options, validFor: /^[\p{L}\p{N}_]*$/u };
  }
  const hover = hoverTooltip(async (_view, pos) => {
    const help = (await assist(pos))?.hover;
    return help ? { pos, above: true, create: () => ({ dom: tip(help) }) } : null;
  });
  return [autocompletion({ override: [complete] }), hover];
}

export class Editor {
  #view;
  #extensions;

  /** @param {HTMLElement} parent @param {(text: string) => void} onChange @param {Assist} assist */
  constructor(parent, onChange, assist) {
    this.#view = new EditorView({ parent });
    const keys = defaultKeymap.filter(({ key }) => key !== "Mod-Enter");
    this.#extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      bracketMatching(),
      closeBrackets(),
      assistance(assist),
      StreamLanguage.define(toml),
      syntaxHighlighting(tomlStyle),
      Prec.highest(expressionColours),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The puzzle file" }),
      keymap.of([...closeBracketsKeymap, ...keys, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ];
  }

  /** @param {string} text */
  open(text) {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTop = 0;
  }

  /** The solver counts code points from 1. @type {(line: number, column: number) => number} */
  #offset(line, column) {
    const { doc } = this.#view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    return from + [...text].slice(0, column - 1).join("").length;
  }

  /** @param {Fault[]} faults Those that lie in this text. */
  mark(faults) {
    const marks = faults.map((fault) => ({
      from: this.#offset(fault.line, fault.column),
      to: this.#offset(fault.end_line, fault.end_column),
      severity: /** @type {const} */ ({ error: "error", warning: "warning", note: "info" })[fault.severity],
      message: fault.help ? `${fault.message}\nhelp: ${fault.help}` : fault.message,
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  /** For when the list of errors has taken some of the editor's room. */
  keepCaretInView() {
    if (this.#view.hasFocus) this.#view.dispatch({ effects: EditorView.scrollIntoView(this.#view.state.selection.main.head, { yMargin: 24 }) });
  }

  /** @param {Fault} fault */
  goTo({ line, column }) {
    this.#view.dispatch({ selection: { anchor: this.#offset(line, column) }, scrollIntoView: true });
    this.#view.focus();
  }
}
