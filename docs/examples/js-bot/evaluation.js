// The bot's evaluation: eight features, each the mover's count less the other side's.
const { RANKS, CROSSINGS, along, reach, emptyPoints } = require("./rules.js");

// Set by hand, in hundredths of a piece. Each is also a UGI option.
const WEIGHTS = {
  material: 100, // a piece
  advance: 3, // each rank that a piece has advanced, short of the far one
  home: 10, // a piece that guards its back rank
  stranded: -40, // a piece on the far rank, where it cannot step
  crossing: 5, // a piece on a point with diagonal lines
  edge: 5, // a piece on file a or e, where it is harder to capture
  mobility: 4, // an empty point that a piece can step to
  support: 3, // a piece with a friend straight behind it
};

const EDGES = 0b10001_010001_010001_010001_010001;

function count(points) {
  let n = 0;
  for (; points; points &= points - 1) n++;
  return n;
}

function addSide(counts, sign, pieces, black, empty) {
  const onRank = (rank) => count(pieces & RANKS[black ? rank : 4 - rank]);
  counts[0] += sign * count(pieces);
  counts[1] += sign * (onRank(1) + 2 * onRank(2) + 3 * onRank(3));
  counts[2] += sign * onRank(0);
  counts[3] += sign * onRank(4);
  counts[4] += sign * count(pieces & CROSSINGS);
  counts[5] += sign * count(pieces & EDGES);
  counts[6] += sign * count(reach(pieces, black, empty));
  counts[7] += sign * count(pieces & along(pieces, black ? 2 : 3));
}

// The features of a position, in the order of WEIGHTS. The search and count.js both use this.
function features(p) {
  const counts = [0, 0, 0, 0, 0, 0, 0, 0];
  addSide(counts, 1, p.own, p.black, emptyPoints(p));
  addSide(counts, -1, p.other, !p.black, emptyPoints(p));
  return counts;
}

function evaluate(p, weights) {
  const counts = features(p);
  let score = 0;
  for (let i = 0; i < counts.length; i++) score += counts[i] * weights[i];
  return score;
}

module.exports = { WEIGHTS, features, evaluate };
