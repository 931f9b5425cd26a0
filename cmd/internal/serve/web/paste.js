// The form that takes a pasted or opened position or game. The server reads it.
import { request, onFailure } from "./api.js";
import { $, setText } from "./dom.js";
import { playerName, resultText } from "./text.js";

// offerPaste calls load with the first game of a text, and with any other that is then chosen.
export function offerPaste(signal, load) {
  const chooser = $("#several select");

  async function read(body) {
    const { games } = await request("read", { body, signal });
    setText("#paste-error", "");
    chooser.replaceChildren(...games.map(({ black, white, result }, i) =>
      new Option(`${i + 1}. ${playerName(black || "Black")} – ${playerName(white || "White")}: ${resultText(result)}`)));
    chooser.onchange = () => load(games[chooser.selectedIndex]);
    $("#several").hidden = games.length < 2;
    $("#moves").focus({ preventScroll: true });
    load(games[0]);
  }
  const readOrExplain = (body) => read(body).catch(onFailure((message) => {
    setText("#paste-error", message);
    $("#paste-error").scrollIntoView({ block: "nearest" });
  }));

  $("#paste").onsubmit = (event) => {
    event.preventDefault();
    readOrExplain(new Blob([$("#text").value]));
  };
  $("#to-paste").onclick = () => {
    $("#paste").scrollIntoView({ block: "center" });
    $("#text").focus();
    $("#text").select();
  };
  $("#browse").onclick = () => $("#file").click();
  $("#file").onchange = async ({ target }) => {
    if (target.files.length) await readOrExplain(target.files[0]);
    target.value = "";
  };
  // Pasting anywhere outside a field loads the text at once.
  document.addEventListener("paste", ({ target, clipboardData }) => {
    if (target.closest?.("input, textarea")) return;
    $("#text").value = clipboardData.getData("text");
    $("#paste").requestSubmit();
  }, { signal });
  $("#several").hidden = true;
  setText("#paste-error", "");
}
