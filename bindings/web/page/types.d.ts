// What the page, its workers and the crate's `bridge` say to each other.

declare module "*.md" { const text: string; export default text; }
declare module "*.toml" { const text: string; export default text; }

/** The puzzle reads it as `name`, whatever it was `droppedAs`. `isExample` says that it is the gallery's file of that name. */
interface DataFile { name: string; bytes: Uint8Array; isExample: boolean; droppedAs?: string }
interface Source { name: string; text: string; files: DataFile[] }

/** A path that a puzzle reads, and the file that stands for it. */
interface Reading { path: string; file?: DataFile }

/** An open puzzle, with its `id` on the shelf. An example can be had again, so it has none until it is changed. */
interface Work extends Source { id?: string }

interface Fault {
  severity: "error" | "warning" | "note"; message: string; help: string | null; text: string;
  file: string | null; line: number; column: number; end_line: number; end_column: number;
}
interface Facts { title: string | null; description: string | null; has_picture: boolean; variables: number; instances: number }

interface Table { title: string; header: string[] | null; has_row_keys: boolean; is_variable: boolean; rows: [string, string[]][] }
/** `ticket` stands for a solution, whose `values` are JSON. `page` is a tree's, or one to play on. `step` counts from 1. */
interface Slide { svg?: string | null; tables?: Table[]; text?: string; ticket?: string; values?: string; page?: string; step?: number }

/** Someone's answer: JSON, or a file. */
type Attempt = string | DataFile;
/** `with` is what the solver's question of that name holds. `near` is an answer to stay near, and `attempt` one to check. */
interface Question { ask: string; with?: unknown; near?: Attempt; attempt?: Attempt }
type Job =
  | { kind: "check"; source: Source }
  | { kind: "ask"; source: Source; question: Question; seed?: number }
  | { kind: "show"; source: Source; near?: Attempt; form: string; ticket: string }
  | { kind: "assist"; source: Source; offset: number }
  | { kind: "import"; link: string };

interface Assistance { hover: string | null; starts: number; suggestions: { label: string; type: string; detail: string; info: string | null }[] }

type News =
  | { kind: "checked"; faults: Fault[]; facts?: Facts }
  | { kind: "preview"; svg: string }
  | { kind: "slide"; slide: Slide; isBetter: boolean }
  | { kind: "progress"; ifStopped: string; count: string; nodes: number; done: number | null; objective?: string; bound?: string }
  | { kind: "end"; status: string; sentence: string; slide: Slide; puzzle?: string; booklet?: string; link?: string }
  | { kind: "assisted"; assistance: Assistance }
  | { kind: "imported"; text: string }
  | { kind: "shown"; bytes: Uint8Array<ArrayBuffer> }
  | { kind: "failed"; sentence: string; text: string }
  | { kind: "idle" };
