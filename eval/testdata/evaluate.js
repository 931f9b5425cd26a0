// Scores positions by docs/reference/weights.md: node evaluate.js WEIGHTS FEN...
const file = JSON.parse(require("node:fs").readFileSync(process.argv[2], "utf8"));
const QUIET_LIMIT = 40, EMPTY = 0, OWN = 1, OTHER = 2;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

// A board is five ranks of five points, the mover's back rank first.
function parse(fen) {
  const [ranks, side, quiet] = fen.split(" ");
  const board = ranks.replace(/\d/g, (n) => ".".repeat(n)).split("/")
    .map((rank) => [...rank].map((c) => (c === "." ? EMPTY : c === side ? OWN : OTHER)));
  return { board: side === "b" ? board.reverse() : board, left: QUIET_LIMIT - quiet };
}

const fromOtherEnd = (board) => board.map((rank) => rank.map((x) => [EMPTY, OTHER, OWN][x])).reverse();
const mirrored = (board) => board.map((rank) => [...rank].reverse());
const WAYS = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];

function numbersOf(board) {
  const numbers = {};
  for (let r = 0; r < 5; r++) for (let f = 0; f < 5; f++) {
    const some = (test) => WAYS.slice(0, (f + r) % 2 ? 4 : 8)
      .some(([right, up]) => test((times) => board[r + up * times]?.[f + right * times], up));
    const own = board[r][f] === OWN;
    const reached = board[r][f] === EMPTY && some((at, up) => at(1) === OWN && up <= 0 && r + up < 4);
    const counted = {
      material: own, back_rank: own && r === 0, third_rank: own && r === 2, fourth_rank: own && r === 3, stranded: own && r === 4,
      centre: own && f === 2 && r === 2, inner_crossings: own && f % 2 === 1 && r % 2 === 1, edge: own && f % 4 === 0,
      mobility: reached, safe_mobility: reached && !some((at) => at(1) === OTHER && at(-1) === EMPTY),
      support: own && some((at, up) => at(1) === OWN && up < 0), threats: own && some((at) => at(1) === OTHER && at(2) === EMPTY),
      passed: own && r < 4 && !board.slice(r + 1).flat().includes(OTHER),
    };
    for (const [name, yes] of Object.entries(counted)) numbers[name] = (numbers[name] ?? 0) + yes;
  }
  return numbers;
}

const piecesOf = (board, side) => board.flat().filter((x) => x === side).length;
const allPieces = (board) => 25 - piecesOf(board, EMPTY);

function features(board, left) {
  const counts = numbersOf(board), theirs = numbersOf(fromOtherEnd(board));
  for (const name in counts) counts[name] -= theirs[name];
  counts.endgame_lead = counts.material * (16 - allPieces(board));
  counts.fading_lead = counts.material * Math.max(0, 32 - left);
  counts.tempo = 1;
  const fixed = (name, worth) => Math.sign(worth) * Math.round(Math.abs(worth) * (25600 / ({ endgame_lead: 8, fading_lead: 32 }[name] ?? 1)));
  return Math.trunc(sum(Object.entries(file.features).map(([name, worth]) => counts[name] * fixed(name, worth))) / 256);
}

function sumOfRows({ groups }, tables, board, left) {
  const rows = [13 * piecesOf(board, OWN) + piecesOf(board, OTHER), 169 + Math.min(16, Math.floor((left + 1) / 2))];
  let start = 169 + 17;
  for (const points of groups.map((group) => group.split(" "))) {
    rows.push(start + sum(points.map(([f, r], i) => 3 ** i * board[r - 1]["abcde".indexOf(f)])));
    start += 3 ** points.length;
  }
  return Array.from({ length: 128 }, (_, i) => sum(rows.map((row) => tables[128 * row + i])));
}

function output(network, board, left) {
  const tables = Int8Array.from(Buffer.from(network.tables, "base64"));
  const swap = (v) => [...v.slice(64), ...v.slice(0, 64)];
  const a = sumOfRows(network, tables, board, left), b = swap(sumOfRows(network, tables, mirrored(board), left));
  const x = a.map((value, i) => Math.max(0, value + b[i]));
  const { weights, biases, outputs } = network.phases[[7, 9, 12].filter((n) => allPieces(board) >= n).length];
  const unit = (u, input) => Math.max(0, sum(input.map((value, i) => weights[128 * u + i] * value)) + biases[u]);
  return Number(outputs.reduce((total, worth, u) => total + BigInt(worth) * BigInt(unit(u, x) + unit(u, swap(x))), 0n) >> 30n);
}

for (const { board, left } of process.argv.slice(3).map(parse)) {
  const score = features(board, left) + (file.network ? output(file.network, board, left) : 0);
  console.log(Math.max(-9000, Math.min(score, 9000)) + 0);
}
