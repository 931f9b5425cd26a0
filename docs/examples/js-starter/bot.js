// The least that plays Alquerque through UGI: the rules, a search to the given depth, and a count of pieces.
// A point is 5 * rank + file. A move is its path and the board after it.
const START = "wwwww/wwwww/ww1bb/bbbbb/bbbbb b 0";
const WAYS = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
const other = (side) => (side === "b" ? "w" : "b");
const ways = (at) => WAYS.slice(0, at % 2 ? 4 : 8); // only even points have diagonals

function step(at, [right, up], times) {
  const file = (at % 5) + right * times, rank = Math.floor(at / 5) + up * times;
  return file >= 0 && file < 5 && rank >= 0 && rank < 5 ? 5 * rank + file : -1;
}

function captures(board, side, path) {
  const at = path.at(-1);
  const longer = ways(at).flatMap((way) => {
    const over = step(at, way, 1), to = step(at, way, 2);
    if (board[over] !== other(side) || board[to] !== ".") return [];
    return captures(board.with(at, ".").with(over, ".").with(to, side), side, [...path, to]);
  });
  return longer.length || path.length === 1 ? longer : [{ path, board, mark: "x" }];
}

function moves(board, side) {
  const own = [...board.keys()].filter((at) => board[at] === side);
  const forced = own.flatMap((at) => captures(board, side, [at]));
  if (forced.length) return forced;
  const backward = side === "b" ? -1 : 1;
  return own.filter((at) => (side === "b" ? at < 20 : at >= 5)).flatMap((at) =>
    ways(at).filter((way) => way[1] !== backward).map((way) => step(at, way, 1)).filter((to) => board[to] === ".")
      .map((to) => ({ path: [at, to], board: board.with(at, ".").with(to, side), mark: "-" })));
}

const spell = (move) => move.path.map((at) => "abcde"[at % 5] + Math.floor(at / 5 + 1)).join(move.mark);

const quietAfter = (move, quiet) => (move.mark === "x" ? 0 : quiet + 1);

function search(board, side, quiet, depth) {
  const legal = moves(board, side);
  if (!legal.length) return { score: -99 - depth }; // an earlier loss is worse
  if (quiet >= 40) return { score: 0 };
  if (depth === 0) return { score: board.reduce((sum, x) => sum + (x === side) - (x === other(side)), 0) };
  let best = {};
  for (const move of legal) {
    const score = -search(move.board, other(side), quietAfter(move, quiet), depth - 1).score;
    if (!best.move || score > best.score) best = { score, move };
  }
  return best;
}

let board, side, quiet;
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  if (line === "ugi") console.log("id name counter\nugiok");
  if (line === "isready") console.log("readyok");
  if (line === "quit") process.exit();
  if (line.startsWith("position")) {
    const [fen, played] = line.replace("startpos", "fen " + START).split(" moves ");
    const [, , ranks, toMove, count] = fen.split(" ");
    board = [...ranks.replace(/\d/g, (n) => ".".repeat(n)).split("/").reverse().join("")];
    [side, quiet] = [toMove, Number(count)];
    for (const text of played?.split(" ") ?? []) {
      const move = moves(board, side).find((move) => spell(move) === text);
      [board, side, quiet] = [move.board, other(side), quietAfter(move, quiet)];
    }
  }
  if (line.startsWith("go")) console.log("bestmove " + spell(search(board, side, quiet, Number(line.match(/depth (\d+)/)?.[1] ?? 3)).move));
});
