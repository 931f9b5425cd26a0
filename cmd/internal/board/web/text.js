// How sides, bots, results and scores are put into words.

export const title = (word) => word[0].toUpperCase() + word.slice(1);

export const opponent = (side) => (side === "black" ? "white" : "black");

export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const playerName = (name) => name.replace(/^level:(\d+)$/, "Level $1");

export const isOver = ({ result }) => result !== "unfinished";

export const resultText = (result) =>
  ({ black: "Black wins", white: "White wins", draw: "Draw", unfinished: "Unfinished" })[result];

export function endingText({ result, ending }, quietLimit) {
  const loser = title(opponent(result));
  const texts = {
    "no-pieces": `${loser} has no pieces left.`,
    blocked: `${loser} is blocked and cannot move.`,
    "quiet-limit": `There were ${counted(quietLimit, "quiet step")} in a row.`,
    agreement: "The players agreed to a draw.",
    resignation: `${loser} resigned.`,
    adjudication: "The referee gave the result.",
    time: `${loser} ran out of time.`,
  };
  return texts[ending] ?? `${loser} forfeited the game (${ending}).`;
}

// Scores beyond this are wins and losses that the search has seen.
const decisive = 9000;

export function scoreText(score) {
  const sign = score > 0 ? "+" : score < 0 ? "−" : "";
  if (Math.abs(score) > decisive) return score > 0 ? "won" : "lost";
  return sign + (Math.abs(score) / 100).toFixed(2);
}

export const pointsOf = (move) => move.split(/[-x]/);

export function spokenMove({ side, last }) {
  if (!last) return "";
  const taken = last.taken.length ? `, taking ${last.taken.join(" and ")}` : "";
  return `${title(opponent(side))} moved from ${last.path.join(" to ")}${taken}.`;
}
