// The first view: a new game, and the games to go back to.
import { insist, request, onFailure } from "./api.js";
import { $, all, element, keepingFocus, pause, setText, showAlert } from "./dom.js";
import { choices, keepChoices, keepSeat, seats } from "./storage.js";
import { counted, isOver, opponent, playerName, resultText, title } from "./text.js";

const form = $("#setup");
const usualLevel = 3;
const listedGames = 6;
// A server can be restarted with other bots, or without its folder, while this view is open.
const serverPollTime = 2000;

const formValues = () => Object.fromEntries(new FormData(form));

export async function openHome({ server, loadServer, stage, query, signal, go }) {
  const given = query.get("fen") && (await request("replay", { body: { start: query.get("fen"), partial: true }, signal }));
  if (given?.fault) showAlert(`This link may have been cut off, so the board shows the usual start. ${given.fault}`);
  const fen = given && !given.fault ? query.get("fen") : "";
  const board = () => (fen ? given.boards[0] : server.start);

  // start opens a new game, perhaps with its first move.
  async function start(move, seen) {
    const chosen = formValues();
    const { mode, bot, name, first_name, second_name } = chosen;
    const players = { bot: { name, bot }, shared: { name: first_name, second_name }, room: { name } }[mode];
    let state = await request("games", { body: { mode, fen, side: sideOf(chosen), ...players }, signal });
    keepChoices(chosen);
    keepSeat(state);
    if (move) state = await request(`games/${state.id}/actions`, { body: { action: "move", move, fen: seen }, token: state.token, signal });
    await go(`#game/${state.id}`, state);
  }

  function update() {
    const chosen = formValues();
    const [side, button] = [sideOf(chosen), chosen.mode === "room" ? "Open the room" : "Start the game"];
    for (const field of all("[data-modes]")) field.hidden = !field.dataset.modes.includes(chosen.mode);
    setText("#start", button);
    const other = { bot: { name: playerName(chosen.bot ?? ""), note: "computer" }, room: { name: "Open seat" } }[chosen.mode];
    const locked = !fen && server.openings ? `The server chooses the opening: press “${button}”.`
      : other && side !== board().side && `Your opponent moves first: press “${button}”.`;
    stage.flip(side === "white");
    stage.show({
      board: board(), players: other && { [side]: { name: "You" }, [opponent(side)]: other },
      status: "New game", advice: locked || "Move a piece, or start below.", locked,
    });
  }

  function draw(chosen) {
    fillForm(server, chosen);
    setText("#setup-note", [
      fen && `The game starts from the position shown, with ${title(board().side)} to move.`,
      server.unsaved ? "This server cannot save games just now." : server.saving && "This server keeps finished games, with the players' names.",
    ].filter(Boolean).join(" "));
    update();
    listGames(signal).catch(onFailure(showAlert));
  }

  async function followServer() {
    for (await pause(serverPollTime, signal); !signal.aborted; await pause(serverPollTime, signal)) {
      // A server that is away is reported when a game is started.
      const latest = !document.hidden && (await loadServer(signal).catch(onFailure(() => {})));
      if (!latest || JSON.stringify(latest) === JSON.stringify(server)) continue;
      server = latest;
      showAlert("");
      draw(formValues());
    }
  }

  // Only a whole move starts the game, so that the view does not change while it is entered.
  stage.claim({ signal, onMove: start });
  form.onchange = update;
  form.onsubmit = (event) => {
    event.preventDefault();
    stage.enqueue(() => start());
  };
  draw(choices());
  followServer();
}

const sideOf = ({ mode, side }) => (mode === "shared" ? "black" : side);

function fillForm({ bots, levels }, { mode = "bot", side = "black", name = "", first_name = "", second_name = "", bot }) {
  const ends = { 0: " (weakest)", [levels.length - 1]: " (strongest)" };
  const groups = [
    element("optgroup", { label: "This server's bots" }, ...bots.map((name) => new Option(playerName(name), name))),
    element("optgroup", { label: "Levels" }, ...levels.map((name, i) => new Option(playerName(name) + (ends[i] ?? ""), name))),
  ];
  const fields = form.elements;
  fields.bot.replaceChildren(...groups.filter((group) => group.children.length));
  // Whoever starts a server with a bot wants it played, whatever level was chosen before.
  fields.bot.value = (bots.length ? bots : levels).includes(bot) ? bot : bots[0] ?? levels[usualLevel - 1] ?? levels[0];
  for (const [field, value] of Object.entries({ mode, side, name, first_name, second_name })) fields[field].value = value;
}

// listGames shows every game that goes on, and the others as far as there is room.
async function listGames(signal) {
  const list = $("#recent ul");
  list.replaceChildren();
  const { games } = await insist("seats", { body: { seats: seats() }, signal }, showAlert);
  const rows = games.toSorted((a, b) => rank(a) - rank(b)).map(gameRow);
  const shown = Math.max(listedGames, games.filter((state) => rank(state) === 0).length);
  list.replaceChildren(...rows.slice(0, shown));
  $("#more-games").hidden = rows.length <= shown;
  setText("#more-games", `Show ${rows.length - shown} more`);
  $("#more-games").onclick = () => keepingFocus(`#recent li:nth-child(${shown + 1}) a`, () => {
    list.replaceChildren(...rows);
    $("#more-games").hidden = true;
  });
}

// rank puts first the games that go on, then rooms that wait, finished games, and those never begun.
function rank(state) {
  if (isOver(state)) return 2;
  if (state.mode !== "room") return state.can.includes("take-back") ? 0 : 3;
  return state[opponent(state.you[0])].kind === "open" ? 1 : 0;
}

function gameRow(state) {
  const other = state[opponent(state.you[0])];
  const heading = state.mode === "shared" ? "Two on this device" : other.kind === "open" ? "A room with an open seat" : `Against ${playerName(other.name)}`;
  const standing = isOver(state) ? resultText(state.result) : `${title(state.board.side)} to move`;
  const details = element("small", {}, `${standing}, after ${counted(state.moves.length, "move")}`);
  return element("li", {}, element("a", { href: `#game/${state.id}` }, heading, details));
}
