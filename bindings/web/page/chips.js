// The puzzle's files, under the editor. Each says if it is a sample, stands for another name, or is not read at all.
import { byId, download, element } from "./dom.js";
import { fileNameOf } from "./names.js";
import { pathsRead } from "./solver.js";

/** @param {Source} source */
export function unreadFiles(source) {
  const read = source.files.length > 0 ? pathsRead(source).map(({ file }) => file) : [];
  return source.files.filter((file) => !read.includes(file));
}

/** @type {(source: Source, remove: (file: DataFile) => void) => void} */
export function showFiles(source, remove) {
  const unread = unreadFiles(source);
  /** @param {DataFile} file */
  function chip(file) {
    const shown = file.droppedAs ?? file.name;
    const role = shown === file.name ? "" : `as ${file.name}`;
    const remark = unread.includes(file) ? "not read" : file.isExample ? "sample" : role;
    const save = () => download(fileNameOf(shown), new Uint8Array(file.bytes));
    return element("li", { className: unread.includes(file) ? "unread" : "" }, [
      element("button", { onclick: save, title: "Save this file" }, remark ? [`${shown} `, element("small", {}, [remark])] : [shown]),
      element("button", { onclick: () => remove(file), ariaLabel: `Remove ${shown}` }, ["×"]),
    ]);
  }
  byId("files").replaceChildren(...source.files.map(chip));
}
