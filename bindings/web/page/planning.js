// What an organiser does with a plan: check one that was edited by hand, and stay near an earlier one.
import * as answer from "./answer.js";
import { byId, control } from "./dom.js";
import { withEdits } from "./slides.js";
import { Lane } from "./solver.js";

const lane = new Lane();

/** @param {(file: DataFile) => void} use */
function pickAnswer(use) {
  control("answerPicker").onchange = async () => {
    const [file] = control("answerPicker").files ?? [];
    use({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()), isExample: false });
    control("answerPicker").value = "";
  };
  byId("answerPicker").click();
}

/** The report stands above the plan, so that the edits stay to be mended. @type {(source: Source, attempt: Attempt) => Promise<void>} */
async function verify(source, attempt) {
  Object.assign(byId("report"), { hidden: false, className: "", textContent: "Checking…" });
  const news = await lane.first({ kind: "ask", source, question: { ask: "verify", attempt } }, "end");
  if (news.kind !== "end" && news.kind !== "failed") return;
  const [className, text] = news.kind === "end" ? [news.status, news.slide.text] : ["invalid", news.text];
  Object.assign(byId("report"), { className, textContent: `${news.sentence}\n\n${text}`.trim() });
}

/** @type {(snapshot: () => Source, ask: (question: Question) => void) => void} */
export function connectPlanning(snapshot, ask) {
  byId("verify").onclick = () => pickAnswer((file) => ((document.body.dataset.pane = "answer"), verify(snapshot(), file)));
  byId("nearFile").onclick = () => pickAnswer((near) => ask({ ask: "as_written", near }));
  byId("near").onclick = () => ask({ ask: "as_written", near: answer.lastValues() });
  byId("checkEdits").onclick = () => verify(snapshot(), withEdits(answer.onShow().slide?.values ?? "{}", byId("slide")));
  byId("slide").oninput = ({ target }) => {
    /** @type {HTMLElement} */ (target).classList.add("edited");
    byId("checkEdits").hidden = false;
    // A better solution would take the edited one's place.
    answer.stop();
  };
  byId("slide").onkeydown = (event) => {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || byId("checkEdits").hidden) return;
    event.preventDefault();
    byId("checkEdits").click();
  };
}
