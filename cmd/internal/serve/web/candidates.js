// The table of a position's moves, with their scores and proven values.
import { insist, onFailure } from "./api.js";
import { $, element, keepingFocus, pause, setText } from "./dom.js";
import { isOver, pointsOf, scoreText, title } from "./text.js";

// Waiting for settleTime avoids analysing positions that someone only steps past.
const settleTime = 120;
const longMove = 14;
// firstRows is how many moves are shown until the visitor asks for all. The played move is always one of them.
const firstRows = 5;
let showsAll = false;
let running = new AbortController();

const showWork = (text) => setText("#working", text);

// showCandidates asks for scores, which are quick, and then for the proofs that
// are missing. It cancels the work on the position before.
export function showCandidates(board, { stage, signal, played, given, play }) {
  running.abort();
  running = new AbortController();
  const current = AbortSignal.any([signal, running.signal]);
  const rows = $("#candidates tbody");
  const hadFocus = rows.contains(document.activeElement);
  rows.replaceChildren();
  keepingFocus("#moves", () => ($("#all-moves").hidden = true));
  setText("#verdict", isOver(board) ? "No moves: the game is over" : `${title(board.side)}'s moves`);
  showWork(isOver(board) ? "" : "searching…");
  if (isOver(board)) return;

  function fold(moves) {
    const shown = new Set([played, rows.contains(document.activeElement) && document.activeElement.value].filter(Boolean));
    for (const { move } of moves) if (showsAll || shown.size < firstRows) shown.add(move);
    moves.forEach(({ move }, i) => (rows.children[i].hidden = !shown.has(move)));
    $("#all-moves").hidden = moves.length <= firstRows;
    setText("#all-moves", showsAll ? "Show fewer moves" : `Show all ${moves.length} moves`);
    $("#all-moves").onclick = () => {
      showsAll = !showsAll;
      fold(moves);
    };
  }

  async function analyse(prove) {
    const found = await insist("analysis", { body: { fen: board.fen, prove }, signal: current, untimed: true }, showWork);
    const focus = rows.contains(document.activeElement) ? document.activeElement.value : hadFocus && !prove && found.moves[0].move;
    rows.replaceChildren(...found.moves.map((move) => row(move, move.move === played && (given ? "given" : "played"), stage.board, play)));
    if (focus) rows.querySelector(`[value="${focus}"]`).focus({ preventScroll: true });
    fold(found.moves);
    if (found.value !== "unknown") setText("#verdict", `A proven ${found.value} for ${title(board.side)}`);
    return found.moves.every(({ value }) => value !== "unknown");
  }

  (async () => {
    await pause(settleTime, current);
    let proven = await analyse(false);
    showWork("proving…");
    proven ||= await analyse(true);
    showWork(proven ? "" : "? = not known yet");
  })().catch(onFailure(showWork));
}

function row({ move, score, value, line }, label, board, play) {
  const rest = line.slice(1).join(" ");
  const made = element("tr", { className: label ? "played" : "", onclick: () => play(move) },
    element("td", {}, element("button", { value: move, className: move.length > longMove ? "long" : "" }, move), label ? element("small", {}, label) : ""),
    element("td", { className: "number" }, scoreText(score)),
    element("td", {}, element("span", { className: `value ${value}` }, value === "unknown" ? "?" : value)),
    element("td", { className: "line", title: rest }, rest),
  );
  for (const type of ["pointerenter", "focusin"]) made.addEventListener(type, () => board.hint(pointsOf(move)));
  for (const type of ["pointerleave", "focusout"]) made.addEventListener(type, () => board.hint());
  return made;
}
