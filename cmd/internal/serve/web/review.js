// The mistakes and the turning point of the game that is analysed.
import { insist, onFailure } from "./api.js";
import { $, element, pause, setText } from "./dom.js";

// Waiting for settleTime avoids a review after each move of a game that is being entered.
const settleTime = 400;
let running = new AbortController();

const showVerdict = (text) => setText("#turning", text);

// reviewGame shows the verdict on a game, and gives onMarks the notes of its plies. It
// cancels the work on the game before.
export function reviewGame(game, { signal, onMarks, goTo }) {
  running.abort();
  running = new AbortController();
  const current = AbortSignal.any([signal, running.signal]);
  $("#review").hidden = !game.moves.length;
  $("#legend .given").hidden = !game.opening_plies;
  showVerdict("Looking for mistakes…");
  if (!game.moves.length) return;
  (async () => {
    await pause(settleTime, current);
    const { plies, turn, verdict } = await insist("review", { body: game, signal: current, untimed: true }, showVerdict);
    const show = turn < 0 ? "" : element("button", { id: "to-turn", onclick: () => goTo(turn) }, "Show");
    $("#turning").replaceChildren(`${verdict} `, show);
    onMarks(plies.map(({ mark, comment }, ply) => ({ mark, comment, turn: ply === turn })));
  })().catch(onFailure(showVerdict));
}
