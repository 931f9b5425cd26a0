// The view of a game in progress, in any mode.
import { request, onFailure } from "./api.js";
import { $, address, all, askToConfirm, element, keepingFocus, setText, showAlert } from "./dom.js";
import { follow } from "./follow.js";
import { analysisAddress } from "./link.js";
import { choices, keepChoices, keepSeat, newToken, pinSeat, tokenOf } from "./storage.js";
import { drawMoves } from "./panel.js";
import { endingText, isOver, opponent, playerName, resultText, title } from "./text.js";

const unnamed = /^human( 2)?$/;

export async function openGame({ stage, id, signal, loadServer, known }) {
  // state is the server's, with gone set once the server no longer has the game.
  let state = null;

  function show(next) {
    const previous = state;
    state = next;
    if (String(previous?.you) !== String(state.you)) stage.flip(String(state.you) === "white");
    if (previous && subjectOf(previous) !== subjectOf(state)) $("#confirm").close();
    keepingFocus('#board [tabindex="0"]', () => {
      stage.show(sceneOf(state), { animate: state.moves.length > (previous?.moves.length ?? Infinity) });
      drawMoves(state.moves, state.moves.length % 2 ? opponent(state.board.side) : state.board.side, { given: state.opening_plies });
      drawButtons(state);
      drawLinks(state, previous);
      drawOffer(state, previous, perform);
      drawInvitation(state);
    });
    setText("#unsaved", state.unsaved ? "The server cannot save games just now, so a restart could lose this one." : "");
    document.title = `${$("#status").textContent} · Alquerque`;
  }

  async function act(body) {
    const next = await request(`games/${id}/actions`, { body, token: tokenOf(id), signal });
    if (next.version >= state.version) show(next);
  }

  // An action names the game that was on show when it was asked for, however late it is sent.
  function perform(action) {
    if (!state.can.includes(action)) return;
    const question = questionBefore(action, state);
    const body = { action, round: state.round, fen: action === "resign" && state.mode === "shared" ? state.board.fen : "" };
    const send = () => stage.enqueue(() => act(body));
    if (question) askToConfirm(...question, send);
    else send();
  }

  const first = known ?? await enter(id, signal);
  pinSeat(id);
  stage.claim({ signal, onMove: (move, fen) => act({ action: "move", move, fen, round: state.round }) });
  for (const button of all("[data-action]")) button.onclick = () => perform(button.dataset.action);
  $("#rename").onsubmit = (event) => {
    event.preventDefault();
    const name = $("#own-name").value;
    const { round } = state;
    stage.enqueue(() => act({ action: "rename", name, round }).then(() => keepChoices({ name })));
  };
  $("#link").value = location.href;
  $("#own-name").value = first[first.you[0]]?.name.replace(unnamed, "") ?? "";
  show(first);

  follow(id, first.version, signal, {
    onState: (next, reset) => stage.enqueue(async () => {
      if (next.version <= state.version && !reset) return;
      if (reset) loadServer(signal).catch(onFailure(() => {})); // follow reports a lost connection
      if (next.moves.length > state.moves.length) await stage.awaitAnimation();
      signal.throwIfAborted();
      show(next);
    }),
    onGone: () => stage.enqueue(() => {
      showAlert("");
      show({ ...state, gone: true, can: [], earlier: [], unsaved: false });
    }),
  }).catch(onFailure(showAlert));
}

// subjectOf changes when a question that was put to the visitor no longer applies.
const subjectOf = ({ round, result, gone, mode, board }) => String([round, result, gone, mode === "shared" && board.side]);

const hasOpenSeat = ({ black, white }) => [black.kind, white.kind].includes("open");

// enter returns the game, after taking its open seat if this browser holds none.
async function enter(id, signal) {
  const look = () => request(`games/${id}`, { token: tokenOf(id), signal });
  const state = await look();
  if (state.you.length || !hasOpenSeat(state)) return state;
  // The token is kept before the seat is asked for, since a reload can lose the answer.
  keepSeat({ id, token: tokenOf(id) ?? newToken() });
  pinSeat(id);
  // A remembered name may be refused here, and someone else may be quicker.
  for (const name of new Set([choices().name ?? "", ""])) {
    try {
      await request(`games/${id}/seat`, { body: { name }, token: tokenOf(id), signal });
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
  const note = offerNote(state, own);
  if (isOver(state)) {
    const advice = endingText(state, board.quiet_limit) + (state.gone ? " The server no longer has this game." : "");
    const status = resultText(state.result) + (own === state.result ? ". Well played!" : "");
    return { board, players, status, advice: `${advice} ${note}`.trim(), over: true, locked: `The game is over. ${advice}` };
  }
  if (state.gone) {
    const advice = "It has expired, or the server was restarted without it. You can still analyse it.";
    return { board, players, status: "This game is gone", advice, over: true, locked: advice };
  }
  const mover = title(board.side);
  if (state.can.includes("move") && hasOpenSeat(state)) return { board, players, status: "Waiting for a player", advice: "You can make your first move meanwhile." };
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
  if (side !== own) return { name: name.replace(unnamed, "") };
  return unnamed.test(name) ? { name: "You" } : { name, note: "you" };
}

// offerNote describes the offers that wait, and their refusals.
function offerNote({ draw_offer, draw_declined, again_offer, again_declined, can }, own) {
  const offers = (side) => (side === own ? "You have offered" : `${title(side)} offers`);
  return [
    draw_offer && !can.includes("accept-draw") && `${offers(draw_offer)} a draw.`,
    draw_declined && draw_declined !== own && `${title(draw_declined)} declined the draw.`,
    again_offer && `${offers(again_offer)} a rematch, with the colours changed.`,
    again_declined && again_declined !== own && `${title(again_declined)} declined the rematch.`,
  ].filter(Boolean).join(" ");
}

function questionBefore(action, state) {
  if (action === "resign") return [`Resign this game${state.mode === "shared" ? ` for ${title(state.board.side)}` : ""}?`, "Resign"];
  if (action !== "again" || !isUnderWay(state)) return null;
  if (state.mode === "room" && !state.again_offer) return ["Offer a rematch? If it is accepted, this unfinished game will not be kept.", "Offer it"];
  return ["Start again? This unfinished game will not be kept.", "Start again"];
}

// A move that a person has chosen can be taken back, except in a room.
const isUnderWay = (state) => !isOver(state) && (state.mode === "room" ? state.moves.length > (state.opening_plies ?? 0) : state.can.includes("take-back"));

// The buttons keep their places to the end, so that a late tap cannot hit another. Unlike
// a disabled button, one that is only marked so keeps the keyboard's focus.
function drawButtons(state) {
  for (const button of all("[data-action]")) {
    const { action } = button.dataset;
    button.ariaDisabled = String(!state.can.includes(action));
    button.hidden = !state.you.length || (action === "take-back" && state.mode === "room");
    button.classList.toggle("primary", isOver(state) && action === "again");
  }
  const asked = state.you.includes(state.again_offer);
  setText('[data-action="again"]', asked ? "Offered" : isOver(state) ? "Play again" : "Start again");
}

function drawLinks(state, previous) {
  const { id, round, gone, earlier = [] } = state;
  const flip = String(state.you) === "white";
  const analysis = (round) => address("analysis", { game: id, round, flip });
  const pdn = (round) => `api/games/${id}/pdn?round=${round}`;
  $("#analyse").href = gone ? analysisAddress({ ...state, id: 0, black: state.black.name, white: state.white.name }, { flip }) : analysis(round);
  $("#game-pdn").href = pdn(round);
  if (gone) $("#game-pdn").removeAttribute("href");
  if (previous?.round === round && previous.gone === gone) return;
  $("#rounds ul").replaceChildren(...earlier.map(({ round, black, white, result }) => element("li", {},
    element("span", {}, `Game ${round}: ${resultText(result)}`, element("small", {}, `${playerName(black)} – ${playerName(white)}`)),
    element("a", { href: analysis(round), ariaLabel: `Analyse game ${round}` }, "Analyse"),
    element("a", { href: pdn(round), download: "", ariaLabel: `Game ${round} as PDN` }, "PDN"),
  )));
}

function offerOf({ can, draw_offer, again_offer }) {
  if (can.includes("accept-draw")) return [`${title(draw_offer)} offers a draw.`, "accept-draw", "decline-draw"];
  if (can.includes("decline-again")) return [`${title(again_offer)} offers a rematch.`, "again", "decline-again"];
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

function drawInvitation(state) {
  const { mode, you, gone } = state;
  const waiting = hasOpenSeat(state) && !gone;
  $("#invite").classList.toggle("unused", mode !== "room" || Boolean(gone));
  $("#invite").classList.toggle("waiting", waiting);
  setText("#link-label", waiting ? "Send your opponent this link" : "Others can watch by this link");
  $("#link-note").classList.toggle("unused", !waiting || !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname));
  $("#rename").hidden = !you.length || waiting;
  setText("#rename label", isOver(state) ? "Your name in the next game" : "Your name");
}
