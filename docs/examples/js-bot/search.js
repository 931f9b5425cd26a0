// Alpha-beta search, which plays out forced captures before it evaluates.
const { mustCapture, canStep, successors } = require("./rules.js");
const { evaluate } = require("./evaluation.js");

const WIN = 30000, LIMIT = 9000; // a win n plies away scores WIN - n, and evaluations stay within LIMIT
const NODES_BETWEEN_PAUSES = 2000;

class Search {
  constructor(weights, quietLimit, maxNodes) {
    Object.assign(this, { weights, quietLimit, maxNodes, nodes: 0, nextPause: NODES_BETWEEN_PAUSES });
  }

  // The score of a finished game, or null. A last step that leaves the opponent without a move wins.
  ending(p, ply) {
    if (!canStep(p) && !mustCapture(p)) return ply - WIN;
    return p.quiet >= this.quietLimit ? 0 : null;
  }

  leaf(p, alpha, beta, ply) {
    this.nodes++;
    const ending = this.ending(p, ply);
    if (ending !== null) return ending;
    if (!mustCapture(p)) return Math.max(-LIMIT, Math.min(LIMIT, evaluate(p, this.weights)));
    for (const after of successors(p)) {
      alpha = Math.max(alpha, -this.leaf(after, -beta, -alpha, ply + 1));
      if (alpha >= beta) break;
    }
    return alpha;
  }

  // This is a generator, so that the caller can look at the clock and read commands at each pause.
  *node(p, depth, alpha, beta, ply) {
    if (++this.nodes >= Math.min(this.nextPause, this.maxNodes)) {
      this.nextPause = this.nodes + NODES_BETWEEN_PAUSES;
      yield;
    }
    const ending = this.ending(p, ply);
    if (ending !== null) return ending;
    for (const after of successors(p)) {
      const score = depth > 1 ? yield* this.node(after, depth - 1, -beta, -alpha, ply + 1) : this.leaf(after, -beta, -alpha, ply + 1);
      alpha = Math.max(alpha, -score);
      if (alpha >= beta) break;
    }
    return alpha;
  }

  // Searches one ply deeper at a time. After each, this.best is { after, score, depth }.
  // The seed orders the moves, and so chooses among equal ones.
  *deepen(p, maxDepth, seed) {
    const scrambled = (after) => Math.imul(Math.imul(after.other ^ seed, 0x9e3779b1) >>> 7, 0x85ebca6b);
    let choices = successors(p).sort((a, b) => scrambled(a) - scrambled(b));
    for (let depth = 1; depth <= maxDepth && choices.length; depth++) {
      let best = { score: -Infinity };
      for (const after of choices) {
        const reply = depth > 1 ? yield* this.node(after, depth - 1, -WIN, -best.score, 1) : this.leaf(after, -WIN, -best.score, 1);
        if (-reply > best.score) best = { after, score: -reply, depth };
      }
      this.best = best;
      if (Math.abs(best.score) > LIMIT) return;
      choices = [best.after, ...choices.filter((after) => after !== best.after)];
    }
  }
}

module.exports = { Search };
