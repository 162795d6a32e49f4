// Loads the page's code, which waits for the solver. If that cannot be downloaded, the page says so.
import { byId } from "./dom.js";

import("./main.js").catch((error) => {
  byId("health").textContent = "Not loaded";
  byId("verdict").dataset.status = "failed";
  byId("sentence").textContent = "The solver could not be loaded. Check the connection, and reload the page.";
  byId("aside").textContent = `${error}`;
  document.body.dataset.pane = "answer";
});
