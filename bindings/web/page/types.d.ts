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

interface Table { title: string; header: string[] | null; has_row_keys: boolean; rows: [string, string[]][] }
/** `ticket` stands for a solution, and `page` is a tree's. */
interface Slide { svg?: string | null; tables?: Table[]; text?: string; ticket?: string; page?: string }

interface Question { ask: string; symmetry?: string; difficulty?: [number, number]; keep?: boolean }
type Job = { source: Source } & (
  | { kind: "check" }
  | { kind: "ask"; question: Question; seed?: number }
  | { kind: "show"; form: string; ticket: string }
);

type News =
  | { kind: "checked"; faults: Fault[]; facts?: Facts }
  | { kind: "preview"; svg: string }
  | { kind: "slide"; slide: Slide; isBetter: boolean }
  | { kind: "progress"; ifStopped: string; count: string; nodes: number; done: number | null; objective?: string; bound?: string }
  | { kind: "end"; status: string; sentence: string; slide: Slide; puzzle?: string }
  | { kind: "shown"; bytes: Uint8Array<ArrayBuffer> }
  | { kind: "failed"; sentence: string; text: string }
  | { kind: "idle" };
