// A puzzle in a link's fragment, which no server sees. Of the data files, only the gallery's are named.

const LEAD = "#puzzle=";
/** A few bytes can unpack to any size. */
const MOST_BYTES = 10_000_000;

/** @typedef {{name: string, text: string, files: string[]}} Carried */

/** @param {Source} source */
export async function linkTo({ name, text, files }) {
  /** @type {Carried} */
  const carried = { name, text, files: files.filter((file) => file.isExample).map((file) => file.name) };
  const packed = new Blob([JSON.stringify(carried)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const letters = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return new URL(LEAD + letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location.href).href;
}

export const hasLink = () => location.hash.startsWith(LEAD);

/** Throws if the link is damaged. @returns {Promise<Carried>} */
export async function readLink() {
  // Whatever follows the letters, such as a full stop, belongs to the message that the link came in.
  const letters = location.hash.slice(LEAD.length).replace(/[^\w-].*/s, "").replaceAll("-", "+").replaceAll("_", "/");
  let size = 0;
  const limit = new TransformStream({
    transform: (chunk, stream) => ((size += chunk.length) > MOST_BYTES ? stream.error() : stream.enqueue(chunk)),
  });
  const packed = new Blob([Uint8Array.from(atob(letters), (letter) => letter.charCodeAt(0))]).stream();
  const { name, text, files } = await new Response(packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).json();
  return { name: name.slice(0, 80).toWellFormed(), text: text.toWellFormed(), files: files.map(String) };
}
