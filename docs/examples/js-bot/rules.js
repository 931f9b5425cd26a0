// The rules of docs/reference/rules.md. A set of points is a number with a bit for each: point 6 * rank + file.
// The spare bit after each rank stops a step that would leave the board sideways.
// A position is { own, other, black, quiet }: the mover's pieces, the other side's, whether Black moves, and the quiet steps so far.
const BOARD = 0b11111_011111_011111_011111_011111;
const CROSSINGS = 0b10101_001010_010101_001010_010101; // the points with diagonal lines
const RANKS = [0, 1, 2, 3, 4].map((rank) => 0b11111 << (6 * rank));
const LINES = [1, -1, 6, -6, 5, -5, 7, -7]; // the last four are diagonal
const START = "wwwww/wwwww/ww1bb/bbbbb/bbbbb b 0";

const shift = (points, by) => (by > 0 ? points << by : points >>> -by) & BOARD;
const along = (points, line) => shift(line < 4 ? points : points & CROSSINGS, LINES[line]);
const pointName = (bit) => "abcde"[(31 - Math.clz32(bit)) % 6] + Math.floor((31 - Math.clz32(bit)) / 6 + 1);

// The lines of a quiet step: sideways and forward.
const stepLines = (black) => (black ? BLACK_STEPS : WHITE_STEPS);
const BLACK_STEPS = [0, 1, 2, 4, 6], WHITE_STEPS = [0, 1, 3, 5, 7];

// A piece on its far rank makes no quiet step.
const steppers = (pieces, black) => pieces & ~RANKS[black ? 4 : 0];

// The empty points that a side's quiet steps could reach.
function reach(pieces, black, empty) {
  let points = 0;
  for (const line of stepLines(black)) points |= along(steppers(pieces, black), line);
  return points & empty;
}

function canCapture(pieces, enemies, empty) {
  for (let line = 0; line < 8; line++) {
    if (shift(along(pieces, line) & enemies, LINES[line]) & empty) return true;
  }
  return false;
}

const emptyPoints = (p) => BOARD & ~(p.own | p.other);
const mustCapture = (p) => canCapture(p.own, p.other, emptyPoints(p));
const canStep = (p) => reach(p.own, p.black, emptyPoints(p)) !== 0;

// Adds every complete chain of the piece at the end of path. The mover's other pieces are rest.
function addChains(found, path, rest, enemies, black) {
  const at = path[path.length - 1], before = found.length;
  for (let line = 0; line < 8; line++) {
    const over = along(at, line) & enemies, to = shift(over, LINES[line]) & ~(rest | enemies);
    if (to) addChains(found, [...path, to], rest, enemies ^ over, black);
  }
  if (found.length === before && path.length > 1) found.push({ own: enemies, other: rest | at, black: !black, quiet: 0, path });
}

// The position after each legal move, with the move's points as its path. The caller minds the quiet limit.
function successors(p) {
  const found = [];
  if (mustCapture(p)) {
    for (let left = p.own; left; left &= left - 1) addChains(found, [left & -left], p.own ^ (left & -left), p.other, p.black);
    return found;
  }
  for (const line of stepLines(p.black)) {
    for (let left = along(steppers(p.own, p.black), line) & emptyPoints(p); left; left &= left - 1) {
      const to = left & -left, from = shift(to, -LINES[line]);
      found.push({ own: p.other, other: p.own ^ from ^ to, black: !p.black, quiet: p.quiet + 1, path: [from, to] });
    }
  }
  return found;
}

// The move that led to a successor, as text.
const moveText = (after) => after.path.map(pointName).join(after.quiet ? "-" : "x");

function parseFEN(fen) {
  const [ranks, side, quiet = 0] = fen.trim().split(/\s+/);
  const pieces = { b: 0, w: 0 };
  ranks.split("/").forEach((text, row) => {
    let at = 6 * (4 - row);
    for (const letter of text) {
      if (letter in pieces) pieces[letter] |= 1 << at++;
      else at += Number(letter);
    }
  });
  const black = side === "b";
  return { own: black ? pieces.b : pieces.w, other: black ? pieces.w : pieces.b, black, quiet: Number(quiet), path: null };
}

module.exports = { RANKS, CROSSINGS, START, along, reach, emptyPoints, mustCapture, canStep, successors, moveText, parseFEN };
