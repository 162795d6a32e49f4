// The dialog that says what kind of puzzle to make.
import { byId } from "./dom.js";

/** @param {(question: Question) => void} ask */
export function connectMaking(ask) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("making"));
  const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
  byId("make").onclick = () => dialog.showModal();
  form.oninput = () => {
    const isBackwards = form.easiest.valueAsNumber > form.hardest.valueAsNumber;
    form.hardest.setCustomValidity(isBackwards ? "The lower rating comes first." : "");
  };
  form.onsubmit = ({ submitter }) => {
    if (submitter?.getAttribute("value") !== "make") return;
    const [easiest, hardest] = [form.easiest.value, form.hardest.value];
    const between = easiest || hardest ? { between: [Number(easiest), Number(hardest || Number.MAX_VALUE)] } : null;
    const [rows, columns = rows] = form.size.value.match(/\d+/g)?.map(Number) ?? [];
    const wanted = { n: form.n.valueAsNumber, symmetry: form.symmetry.value, keep: form.keep.checked, layout: form.layout.checked };
    ask({ ask: "make", with: { ...wanted, difficulty: form.level.value || between, size: rows === undefined ? null : [rows, columns] } });
  };
}
