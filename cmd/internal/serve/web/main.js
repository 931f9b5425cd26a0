// Starts the page, and shows the view that the address names after its "#".
import { openAnalysis } from "./analysis.js";
import { onFailure, request, retryTime, send } from "./api.js";
import { openDataset } from "./dataset.js";
import { $, all, copyField, keepingFocus, pause, setText, showAlert } from "./dom.js";
import { openGame } from "./game.js";
import { openHome } from "./home.js";
import { Stage } from "./stage.js";

const views = new Map([["home", openHome], ["game", openGame], ["analysis", openAnalysis], ["dataset", openDataset]]);
const stage = new Stage({ pick: (body, signal) => send("pick", { body, signal }), onFailure });
// firstStop is where the keyboard's focus goes when it was in the view that closes.
const firstStop = { home: '[name="mode"]:checked', game: '#board [tabindex="0"]', analysis: "#moves", dataset: "#filters select", none: "nav a" };
let current = new AbortController();

// go opens an address. A game's view may be given its first state.
function go(hash, known) {
  history.pushState(null, "", hash);
  return open(known);
}

async function open(known) {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  const [, name, id, query] = location.hash.match(/^#?(\w*)\/?(\w*)[^?]*\??(.*)$/);
  const page = views.has(name) ? name : "home";
  showAlert("");
  setText("#unsaved", "");
  $("#confirm").close();
  document.title = "Alquerque";
  for (let waited = false; !signal.aborted; waited = true) {
    try {
      const server = await loadServer(signal);
      if (waited) showAlert("");
      await views.get(page)({ server, loadServer, stage, id, query: new URLSearchParams(query), signal, go, known });
      return reveal(page);
    } catch (error) {
      if (signal.aborted) return;
      onFailure((message) => showAlert(error.temporary ? `${message} Trying again…` : message))(error);
      reveal("none");
      if (!error.temporary) return;
      await pause(retryTime, signal);
    }
  }
}

// loadServer asks anew each time, since the server may have been restarted with other options.
async function loadServer(signal) {
  const description = await request("server", { signal });
  $("#dataset-link").hidden = !description.dataset;
  setText("#limit", String(description.start.quiet_limit));
  return description;
}

function reveal(page) {
  document.body.dataset.page = page;
  keepingFocus(firstStop[page], () => all("[data-in]").forEach((part) => (part.hidden = !part.dataset.in.includes(page))));
  for (const link of all("nav a")) link.ariaCurrent = link.dataset.page.includes(page) ? "page" : null;
  $("#moves [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  scrollTo(0, 0);
}

for (const button of all("[data-copy]")) button.onclick = () => copyField(button);
addEventListener("hashchange", () => open());
open();
