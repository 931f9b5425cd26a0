// The first view: a new game, and the games to go back to.
import { request, onFailure } from "./api.js";
import { $, all, element, setText, showAlert } from "./dom.js";
import { choices, forgetSeat, keepChoices, keepSeat, seatedGames, tokenOf } from "./storage.js";
import { counted, isOver, opponent, playerName, resultText, title } from "./text.js";

const form = $("#setup");
const usualLevel = 3;
const listedGames = 6;

export async function openHome({ server, stage, query, signal, go }) {
  const fen = query.get("fen") ?? "";
  const board = fen ? (await request("replay", { body: { start: fen }, signal })).boards[0] : server.start;

  // start opens a new game, and reports whether it begins with the board on show.
  async function start() {
    const chosen = Object.fromEntries(new FormData(form));
    const body = { ...chosen, fen, bot: chosen.mode === "bot" ? chosen.bot : "", side: sideOf(chosen) };
    const state = await request("games", { body, signal });
    keepChoices(chosen);
    keepSeat(state);
    await go(`#game/${state.id}`);
    return state.board.fen === board.fen;
  }
  const startOrExplain = () => start().catch(onFailure(showAlert));

  function update() {
    const chosen = Object.fromEntries(new FormData(form));
    for (const field of all("[data-modes]")) field.hidden = !field.dataset.modes.includes(chosen.mode);
    setText("#name-label", chosen.mode === "shared" ? "Black's name" : "Your name");
    setText("#start", chosen.mode === "room" ? "Open the room" : "Start the game");
    stage.flip(sideOf(chosen) === "white");
    stage.show({ board, status: "", locked: chosen.mode !== "shared" && sideOf(chosen) !== board.side });
  }

  // A pick on the board starts the game, and is that game's first pick.
  stage.claim({ signal, beforePick: (point) => board[board.side].includes(point) && startOrExplain() });
  fillForm(server);
  setText("#setup-note", [
    fen ? `The game starts from the position shown, with ${title(board.side)} to move.` : server.openings && "The game starts from one of this server's openings.",
    server.saving && "This server keeps finished games, with the players' names.",
  ].filter(Boolean).join(" "));
  form.onchange = update;
  form.onsubmit = (event) => {
    event.preventDefault();
    stage.enqueue(() => startOrExplain());
  };
  update();
  listGames(signal).catch(onFailure(showAlert));
}

const sideOf = ({ mode, side }) => (mode === "shared" ? "black" : side);

function fillForm({ bots, levels }) {
  const ends = { 0: " (weakest)", [levels.length - 1]: " (strongest)" };
  const groups = [
    element("optgroup", { label: "This server's bots" }, ...bots.map((name) => new Option(playerName(name), name))),
    element("optgroup", { label: "Levels" }, ...levels.map((name, i) => new Option(playerName(name) + (ends[i] ?? ""), name))),
  ];
  const fields = form.elements;
  const { mode = "bot", side = "black", name = "", second_name = "", bot } = choices();
  fields.bot.replaceChildren(...groups.filter((group) => group.children.length));
  // Whoever starts a server with a bot wants it played, whatever level was chosen before.
  fields.bot.value = (bots.length ? bots : levels).includes(bot) ? bot : bots[0] ?? levels[usualLevel - 1] ?? levels[0];
  for (const [field, value] of Object.entries({ mode, side, name, second_name })) fields[field].value = value;
}

async function listGames(signal) {
  const list = $("#recent ul");
  list.replaceChildren();
  for (const id of seatedGames()) {
    try {
      list.append(gameRow(await request(`games/${id}`, { token: tokenOf(id), signal })));
    } catch (error) {
      if (error.status !== 404) throw error;
      forgetSeat(id);
    }
    if (list.children.length === listedGames) return;
  }
}

function gameRow(state) {
  const other = state[opponent(state.you[0])];
  const heading = state.mode === "shared" ? "Two on this device" : other.kind === "open" ? "A room with an open seat" : `Against ${playerName(other.name)}`;
  const standing = isOver(state) ? resultText(state.result) : `${title(state.board.side)} to move`;
  const details = element("small", {}, `${standing}, after ${counted(state.moves.length, "move")}`);
  return element("li", {}, element("a", { href: `#game/${state.id}` }, heading, details));
}
