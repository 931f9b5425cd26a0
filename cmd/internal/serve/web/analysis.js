// The analysis view: a game to step through, and one side line of tried moves.
import { drawAnnotations } from "./annotations.js";
import { request } from "./api.js";
import { showCandidates } from "./candidates.js";
import { $, address, all, isTyping, keepingFocus, saveFile, showAlert } from "./dom.js";
import { analysisAddress, readAddress, sideLine, startsWith } from "./link.js";
import { drawMoves } from "./panel.js";
import { offerPaste } from "./paste.js";
import { reviewGame } from "./review.js";
import { endingText, isOver, playerName, resultText, title } from "./text.js";

const stepKeys = { ArrowLeft: "back", ArrowRight: "next", ",": "back", ".": "next", Home: "first", End: "last" };

export async function openAnalysis({ stage, query, signal }) {
  const replay = (body) => request("replay", { body, signal });
  // A line is a game and its boards. The address holds both lines, so a reload or a link restores them.
  let { main, line, problem } = await readAddress(query, signal);
  let ply = 0;
  // notes has the review's mark and comment for each of the game's moves, once it has come.
  let notes = [];

  const givenPlies = () => main.game.opening_plies ?? 0;
  const sharedPlies = () => {
    const differing = line.game.moves.findIndex((move, i) => move !== main.game.moves[i]);
    return differing < 0 ? line.game.moves.length : differing;
  };

  function drawLine(animate) {
    const shared = sharedPlies();
    const remark = ply > shared ? "You are trying moves that the game did not have." : remarkOn(ply, givenPlies(), notes);
    stage.show(sceneOf(line, ply, remark), { animate });
    drawMoves(line.game.moves, line.boards[0].side, {
      shown: ply, given: Math.min(givenPlies(), shared), triedFrom: shared, notes: notes.slice(0, shared),
      goTo: (to) => stage.enqueue(() => goTo(to)),
    });
  }

  function goTo(wanted) {
    const { moves } = line.game;
    const previous = ply;
    ply = Math.max(0, Math.min(wanted, moves.length));
    const board = line.boards[ply];
    drawLine(ply === previous + 1);
    showCandidates(board, {
      stage, signal, played: ply <= sharedPlies() && main.game.moves[ply], given: ply < givenPlies(),
      play: (move) => stage.enqueue(() => play(move, board.fen)),
    });
    keepingFocus("#moves", () => drawControls(board, { atStart: ply === 0, atEnd: ply === moves.length, inSideLine: line !== main }));
    remember();
  }

  function review() {
    const reviewed = main;
    drawAnnotations(main.game, main.boards[0].side, (moves, to) => stage.enqueue(async () => {
      line = await lineOf(moves);
      goTo(to);
      $("#board").scrollIntoView({ block: "nearest" });
    }));
    reviewGame(main.game, {
      signal,
      onMarks: (found) => stage.enqueue(() => {
        if (main !== reviewed) return;
        notes = found;
        drawLine(false);
      }),
      goTo: (to) => stage.enqueue(() => {
        line = main;
        goTo(to);
      }),
    });
  }

  const lineOf = (moves) => (startsWith(main.game.moves, moves) ? main : replay(sideLine(main.game, moves)));
  const tried = () => (line === main ? undefined : line.game.moves);

  let rememberTimer;
  let ownHash = location.hash;
  // Browsers limit how often the address may change, which a held key would exceed.
  function remember() {
    clearTimeout(rememberTimer);
    rememberTimer = setTimeout(() => {
      // A link that was just followed has changed the address, a moment before the page hears of it.
      if (signal.aborted || location.hash !== ownHash) return;
      history.replaceState(null, "", analysisAddress(main.game, { tried: tried(), ply, flip: stage.board.flipped }));
      ownHash = location.hash;
    }, 300);
  }

  async function play(move, fen) {
    if (fen !== line.boards[ply].fen) return;
    if (move !== line.game.moves[ply]) {
      const moves = [...line.game.moves.slice(0, ply), move];
      if (line === main && ply === main.game.moves.length && !isOver(main.game)) {
        line = main = await replay({ ...main.game, moves });
        review();
      } else {
        line = await lineOf(moves);
      }
    }
    goTo(ply + 1);
  }

  const step = (name) => stage.enqueue(() => goTo({ first: 0, back: ply - 1, next: ply + 1, last: Infinity }[name]));

  stage.claim({ signal, onMove: play });
  stage.flip(query.has("flip"));
  for (const button of all("[data-step]")) button.onclick = () => step(button.dataset.step);
  addEventListener("keydown", (event) => {
    if (!stepKeys[event.key] || event.defaultPrevented || isTyping(event)) return;
    event.preventDefault();
    step(stepKeys[event.key]);
  }, { signal });
  $("#main-line").onclick = () => stage.enqueue(() => {
    const fork = Math.min(ply, sharedPlies());
    line = main;
    goTo(fork);
  });
  $("#line-pdn").onclick = () => stage.enqueue(async () =>
    saveFile("alquerque.pdn", await request("pdn", { body: { ...main.game, tried: tried() }, signal })));
  offerPaste(signal, (record) => stage.enqueue(async () => {
    line = main = await replay(record);
    history.pushState(null, "", location.hash); // so that Back returns to the game before
    notes = [];
    showAlert("");
    goTo((ply = givenPlies() || Infinity));
    review();
    scrollTo(0, 0);
  }));
  // A game with a given opening opens where the players took over.
  const asked = Number.parseInt(query.get("ply"));
  goTo((ply = asked >= 0 ? asked : (line === main && givenPlies()) || (query.has("stored") ? 0 : Infinity)));
  review();
  showAlert(problem);
  // A link that could not be read stays as it is until the visitor goes on: its game may come back.
  if (problem) clearTimeout(rememberTimer);
}

// remarkOn describes the last of so many moves of the game.
function remarkOn(plies, given, notes) {
  if (plies === 0) return "";
  if (plies < given) return "The opening gave this move. No player chose it.";
  if (plies === given) return "The given opening ends here, and the players take over.";
  const { comment = "", turn } = notes[plies - 1] ?? {};
  return turn ? `${comment} This is the turning point.` : comment;
}

function sceneOf({ game, boards }, ply, remark) {
  const board = boards[ply];
  const players = { black: { name: playerName(game.black) }, white: { name: playerName(game.white) } };
  const ending = isOver(game) && endingText(game, board.quiet_limit);
  if (ending && ply === game.moves.length) {
    return { board, players, status: resultText(game.result), advice: ending, over: true, locked: isOver(board) && `The game is over. ${ending}` };
  }
  const advice = remark || (ending && `Result: ${resultText(game.result)} (${game.ending}).`);
  return { board, players, status: `${title(board.side)} to move`, advice };
}

function drawControls(board, { atStart, atEnd, inSideLine }) {
  for (const button of all("[data-step]")) button.ariaDisabled = String(["first", "back"].includes(button.dataset.step) ? atStart : atEnd);
  $("#main-line").hidden = !inSideLine;
  $("#fen").value = board.fen;
  if (isOver(board)) $("#play-here").removeAttribute("href");
  else $("#play-here").href = address("", { fen: board.fen });
}
