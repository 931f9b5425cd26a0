// The view of a game in progress, in any mode.
import { request, onFailure } from "./api.js";
import { $, address, all, askToConfirm, element, setText, showAlert } from "./dom.js";
import { follow } from "./follow.js";
import { choices, keepChoices, keepSeat, tokenOf } from "./storage.js";
import { drawMoves } from "./panel.js";
import { endingText, isOver, opponent, playerName, resultText, title } from "./text.js";

export async function openGame({ stage, id, signal }) {
  let state = null;

  function show(next) {
    const previous = state;
    state = next;
    if (String(previous?.you) !== String(state.you)) stage.flip(String(state.you) === "white");
    stage.show(sceneOf(state), { animate: state.moves.length > (previous?.moves.length ?? Infinity) });
    drawMoves(state.moves, state.moves.length % 2 ? opponent(state.board.side) : state.board.side);
    drawButtons(state);
    drawOffer(state, previous, perform);
    drawInvitation(state);
    if (state.unsaved !== previous?.unsaved) showAlert(state.unsaved ? "The server cannot save games just now, so a restart could lose this one." : "");
    document.title = `${$("#status").textContent} · Alquerque`;
  }

  async function act(body) {
    const next = await request(`games/${id}/actions`, { body, token: tokenOf(id), signal });
    if (next.version >= state.version) show(next);
  }

  function perform(action) {
    const question = questionBefore(action, state);
    const send = () => stage.enqueue(() => act({ action }));
    if (question) askToConfirm(...question, send);
    else send();
  }

  const first = await enter(id, signal);
  stage.claim({ signal, onMove: (move, fen) => act({ action: "move", move, fen }) });
  for (const button of all("[data-action]")) button.onclick = () => perform(button.dataset.action);
  $("#rename").onsubmit = (event) => {
    event.preventDefault();
    const name = $("#own-name").value;
    stage.enqueue(() => act({ action: "rename", name }).then(() => keepChoices({ name })));
  };
  $("#game-pdn").href = `api/games/${id}/pdn`;
  $("#link").value = location.href;
  $("#own-name").value = choices().name ?? "";
  show(first);

  follow(id, first.version, signal, (next, reset) => stage.enqueue(async () => {
    if (next.version <= state.version && !reset) return;
    if (next.moves.length > state.moves.length) await stage.awaitAnimation();
    signal.throwIfAborted();
    show(next);
  })).catch(onFailure(showAlert));
}

// enter returns the game, after taking its open seat if this browser holds none.
async function enter(id, signal) {
  const look = () => request(`games/${id}`, { token: tokenOf(id), signal });
  const state = await look();
  if (state.you.length || ![state.black.kind, state.white.kind].includes("open")) return state;
  // A remembered name may be refused here, and someone else may be quicker.
  for (const name of new Set([choices().name ?? "", ""])) {
    try {
      keepSeat(await request(`games/${id}/seat`, { body: { name } }));
      break;
    } catch (error) {
      if (error.status !== 400 && error.status !== 409) throw error;
    }
  }
  return look();
}

function sceneOf(state) {
  const { board, you } = state;
  const own = you.length === 1 ? you[0] : null;
  const players = { black: playerOf(state, "black", own), white: playerOf(state, "white", own) };
  if (isOver(state)) {
    const advice = endingText(state, board.quiet_limit);
    const status = resultText(state.result) + (own === state.result ? ". Well played!" : "");
    return { board, players, status, advice, over: true, locked: `The game is over. ${advice}` };
  }
  const mover = title(board.side);
  const note = offerNote(state, own);
  if (state.can.includes("move")) return { board, players, status: own ? "Your move" : `${mover} to move`, advice: note };
  if (!you.length) return { board, players, status: `${mover} to move`, advice: note || "You are watching.", locked: "You are watching: only the players can move." };
  const [status, advice] = {
    bot: [`${mover} is thinking…`, "The computer will move in a moment."],
    person: [`${mover} to move`, "Waiting for your opponent."],
    open: ["Waiting for a player", "The first visitor to open the link takes the other seat."],
    "absent-bot": ["The bot is away", "The server was restarted without this bot. The game goes on when it is back."],
  }[state[board.side].kind];
  return { board, players, status, advice: note || advice, locked: `It is ${mover}'s turn.` };
}

function playerOf(state, side, own) {
  const { name, kind } = state[side];
  if (kind === "open") return { name: "Open seat" };
  if (kind !== "person") return { name: playerName(name), note: "computer" };
  const unnamed = /^human( 2)?$/.test(name);
  if (side !== own) return { name: unnamed ? "" : name };
  return unnamed ? { name: "You" } : { name, note: "you" };
}

// offerNote describes an offer that this visitor cannot answer, or of its refusal.
function offerNote({ draw_offer, draw_declined, can }, own) {
  if (draw_offer && !can.includes("accept-draw")) return draw_offer === own ? "You have offered a draw." : `${title(draw_offer)} offers a draw.`;
  return draw_declined && draw_declined !== own ? `${title(draw_declined)} declined the draw.` : "";
}

function questionBefore(action, state) {
  if (action === "resign") return [`Resign this game${state.mode === "shared" ? ` for ${title(state.board.side)}` : ""}?`, "Resign"];
  const discards = action === "again" && state.mode !== "room" && !isOver(state) && state.moves.length > 1;
  return discards && ["Start again? This unfinished game will not be kept.", "Start again"];
}

function drawButtons(state) {
  for (const button of all("[data-action]")) {
    const { action } = button.dataset;
    button.disabled = !state.can.includes(action);
    button.hidden = !state.you.length || (action === "take-back" && state.mode === "room") || (isOver(state) && action !== "again");
    button.classList.toggle("primary", isOver(state));
  }
  const asked = state.you.includes(state.again_offer);
  setText('[data-action="again"]', asked ? "New game offered" : isOver(state) ? "Play again" : "Start again");
  const { start, moves, result, ending, black, white } = state;
  $("#analyse").href = address("analysis", { start, moves: moves.join(" "), result, ending, black: black.name, white: white.name, flip: String(state.you) === "white" });
}

function offerOf({ can, draw_offer, again_offer }) {
  if (can.includes("accept-draw")) return [`${title(draw_offer)} offers a draw.`, "accept-draw", "decline-draw"];
  if (can.includes("decline-again")) return [`${title(again_offer)} asks for a new game, with the colours changed.`, "again", "decline-again"];
  return [];
}

function drawOffer(state, previous, perform) {
  const [text, accept, decline] = offerOf(state);
  if (previous && text === offerOf(previous)[0]) return;
  const buttons = element("div", { className: "buttons" },
    element("button", { id: "accept", className: "primary", onclick: () => perform(accept) }, "Accept"),
    element("button", { id: "decline", onclick: () => perform(decline) }, "Decline"),
  );
  $("#offer").replaceChildren(...(text ? [element("p", {}, text), buttons] : []));
}

function drawInvitation({ mode, you, black, white }) {
  const waiting = [black.kind, white.kind].includes("open");
  $("#invite").classList.toggle("unused", mode !== "room");
  $("#invite").classList.toggle("waiting", waiting);
  setText("#link-label", waiting ? "Send this link to your opponent" : "Others can watch by this link");
  $("#link-note").hidden = !waiting || !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  $("#rename").hidden = !you.length || waiting;
}
