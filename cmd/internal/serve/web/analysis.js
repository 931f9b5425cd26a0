// The analysis view: a game to step through, and one side line of tried moves.
import { request } from "./api.js";
import { showCandidates } from "./candidates.js";
import { $, address, all, isTyping, saveFile } from "./dom.js";
import { drawMoves } from "./panel.js";
import { offerPaste } from "./paste.js";
import { endingText, isOver, playerName, resultText, title } from "./text.js";

const stepKeys = { ArrowLeft: "back", ArrowRight: "next", ",": "back", ".": "next", Home: "first", End: "last" };

export async function openAnalysis({ stage, query, signal }) {
  const replay = (body) => request("replay", { body, signal });
  const movesIn = (key) => query.get(key)?.split(" ") ?? [];
  // A line is a game and its boards. The address holds both lines, so a reload or a link restores them.
  let main = await replay(await recordIn(query, movesIn("moves"), signal));
  let line = query.has("tried") ? await replay(withMoves(main.game, movesIn("tried"))) : main;
  let ply = 0;

  const sharedPlies = () => {
    const differing = line.game.moves.findIndex((move, i) => move !== main.game.moves[i]);
    return differing < 0 ? line.game.moves.length : differing;
  };

  function goTo(wanted) {
    const { moves } = line.game;
    const previous = ply;
    ply = Math.max(0, Math.min(wanted, moves.length));
    const board = line.boards[ply];
    const inGame = line === main || ply <= sharedPlies();
    stage.show(sceneOf(line, ply, inGame), { animate: ply === previous + 1 });
    drawMoves(moves, line.boards[0].side, { shown: ply, triedFrom: sharedPlies(), goTo: (to) => stage.enqueue(() => goTo(to)) });
    showCandidates(board, { stage, signal, played: inGame && main.game.moves[ply], play: (move) => stage.enqueue(() => play(move, board.fen)) });
    drawControls(board, { atStart: ply === 0, atEnd: ply === moves.length, inSideLine: line !== main });
    remember();
  }

  let rememberTimer;
  // Browsers limit how often the address may change, which a held key would exceed.
  function remember() {
    clearTimeout(rememberTimer);
    rememberTimer = setTimeout(() => signal.aborted || history.replaceState(null, "", address("analysis", {
      ...main.game, moves: main.game.moves.join(" "), tried: line !== main && line.game.moves.join(" "), ply: String(ply), flip: stage.board.flipped,
    })), 300);
  }

  async function play(move, fen) {
    if (fen !== line.boards[ply].fen) return;
    if (move !== line.game.moves[ply]) {
      const moves = [...line.game.moves.slice(0, ply), move];
      const continues = line === main && ply === main.game.moves.length && !isOver(main.game);
      const rejoins = moves.every((each, i) => each === main.game.moves[i]);
      line = rejoins ? main : await replay(withMoves(main.game, moves));
      if (continues) main = line;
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
  $("#line-pdn").onclick = () => stage.enqueue(async () => saveFile("alquerque.pdn", await request("pdn", { body: line.game, signal })));
  offerPaste(signal, (record) => stage.enqueue(async () => {
    line = main = await replay(record);
    goTo((ply = Infinity));
    scrollTo(0, 0);
  }));
  goTo((ply = Number.parseInt(query.get("ply")) >= 0 ? Number.parseInt(query.get("ply")) : Infinity));
}

function recordIn(query, moves, signal) {
  if (query.has("stored")) return request(`dataset/games/${encodeURIComponent(query.get("stored"))}`, { signal });
  const given = ["start", "black", "white", "result", "ending"].filter((key) => query.has(key));
  return { moves, ...Object.fromEntries(given.map((key) => [key, query.get(key)])) };
}

const withMoves = ({ start, black, white }, moves) => ({ start, black, white, moves });

function sceneOf({ game, boards }, ply, inGame) {
  const board = boards[ply];
  const players = { black: { name: playerName(game.black) }, white: { name: playerName(game.white) } };
  const ending = isOver(game) && endingText(game, board.quiet_limit);
  if (ending && ply === game.moves.length) {
    return { board, players, status: resultText(game.result), advice: ending, over: true, locked: isOver(board) && `The game is over. ${ending}` };
  }
  const advice = !inGame ? "You are trying moves that the game did not have." : ending && `Result: ${resultText(game.result)} (${game.ending}).`;
  return { board, players, status: `${title(board.side)} to move`, advice };
}

function drawControls(board, { atStart, atEnd, inSideLine }) {
  for (const button of all("[data-step]")) button.ariaDisabled = String(["first", "back"].includes(button.dataset.step) ? atStart : atEnd);
  $("#main-line").hidden = !inSideLine;
  $("#fen").value = board.fen;
  if (isOver(board)) $("#play-here").removeAttribute("href");
  else $("#play-here").href = address("", { fen: board.fen });
}
