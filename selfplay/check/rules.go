package check

import (
	"context"

	"alquerque/selfplay/check/internal/questions"
)

// rule is a named check.
type rule struct {
	name, sentence string
	test           func(context.Context, *subject, rule) (Check, error)
	// trials name the sets of positions that judge the bot's choices; see trial.go.
	trials []string
	// jointly fails the check only if all its trials fail.
	jointly bool
	// after names the checks of choices whose failure would spoil this one's trials.
	after []string
	// enginesOnly is for the protocol, and optional for commands that an engine may lack.
	enginesOnly, optional bool
	// essential makes a failure end the run, since no later answer would mean anything.
	essential bool
}

// rules lists the checks in the order in which they run.
var rules = []rule{
	{name: "handshake", test: testHandshake, enginesOnly: true, essential: true,
		sentence: "An engine answers ugi with ugiok and isready with readyok, and flushes every line."},
	{name: "new-game", test: testNewGame, enginesOnly: true, essential: true,
		sentence: "An engine takes uginewgame and position, and then still answers isready."},
	{name: "go", test: testGo, enginesOnly: true, essential: true,
		sentence: "An engine answers each go with one bestmove, written as c2-c3 or a1xa3xc3."},
	{name: "position-fen", test: testFEN,
		sentence: "A FEN gives ranks 5 to 1, with a digit for a run of empty points, and then the side to move."},

	{name: "step-lines", test: testRule,
		sentence: "A quiet step goes along a line to the next point; only a1, c1, b2 and every second point from them have diagonals."},
	{name: "step-empty", test: testRule,
		sentence: "A quiet step goes only to an empty point."},
	{name: "step-forward", test: testForced,
		sentence: "A piece may step straight forward: Black towards rank 5, and White towards rank 1."},
	{name: "step-diagonal", test: testForced,
		sentence: "A piece may step diagonally forward, where there is a line."},
	{name: "step-sideways", test: testForced,
		sentence: "A piece may step sideways, unless it is on its far rank."},
	{name: "step-backward", test: testRule,
		sentence: "A quiet step never goes backward, straight or diagonally."},
	{name: "far-rank", test: testRule,
		sentence: "A piece on its far rank makes no quiet step at all, not even sideways."},

	{name: "position-moves", test: testRule,
		sentence: "The moves that follow a position are played on it, by each side in turn."},
	{name: "start-position", test: testRule,
		sentence: "The game starts from wwwww/wwwww/ww1bb/bbbbb/bbbbb, and Black moves first."},
	{name: "step-return", test: testRule,
		sentence: "A piece may step straight back to the point that it came from, if that is sideways."},
	{name: "no-promotion", test: testRule,
		sentence: "Nothing promotes: a piece that reaches its far rank gains no moves."},

	{name: "capture-compulsory", test: testCompulsory,
		sentence: "Capturing is compulsory: no quiet step is legal while any piece can capture."},
	{name: "capture-directions", test: testRule,
		sentence: "A capture may go in any direction along a line, also sideways and backward."},
	{name: "capture-far-rank", test: testRule,
		sentence: "A piece on its far rank still captures."},
	{name: "capture-enemy", test: testRule,
		sentence: "A capture hops a neighbouring enemy, never a piece of the mover's own."},
	{name: "capture-landing", test: testRule,
		sentence: "A capture lands on the point just behind the enemy, which must be empty and on the same line."},
	{name: "capture-removes", test: testRule,
		sentence: "A captured piece comes off the board at once, so it cannot be hopped twice."},
	{name: "chain-continues", test: testChains,
		sentence: "A capturing piece must hop on while it can."},
	{name: "chain-turns", test: testRule,
		sentence: "A chain of hops may turn."},
	{name: "chain-origin", test: testRule,
		sentence: "A chain may cross or end on the point that it came from."},
	{name: "capture-path", test: testRule,
		sentence: "A capture is written as its whole path, and two paths are two moves even if they end in the same position."},
	{name: "capture-choice", test: testRule, trials: []string{"shorter"}, after: questions.Endings,
		sentence: "Any complete chain may be played, by any piece, also one that is shorter than another."},

	{name: "no-pieces", test: testRule, trials: []string{"last-piece"},
		sentence: "The side to move loses if it has no pieces."},
	{name: "blocked", test: testRule, trials: []string{"block"},
		sentence: "The side to move loses if it has no legal move."},
	{name: "quiet-limit", test: testRule, trials: []string{"limit-late", "limit-lure"}, after: afterReset,
		sentence: "Forty quiet steps in a row draw, no more and no fewer. A FEN's last field counts those made so far."},
	{name: "quiet-count", test: testRule, trials: []string{"count-moves"}, after: afterLimit,
		sentence: "The quiet steps of both sides count together, also those in the list of moves played."},
	{name: "quiet-reset", test: testRule, trials: []string{"reset"}, after: questions.Endings,
		sentence: "A capture sets the count of quiet steps back to zero."},
	{name: "draw-result", test: testRule, trials: []string{"draw-not-loss", "draw-not-win"}, after: afterLimit,
		sentence: "Neither side wins at the quiet limit: the game is drawn."},
	{name: "draw-score", test: testRule, trials: []string{"draw-ahead", "draw-behind"}, jointly: true, after: afterDraw,
		sentence: "A draw by the quiet limit is worth the same whoever has more pieces."},
	{name: "fortieth-step", test: testRule, trials: []string{"last-step"}, after: afterDraw,
		sentence: "A fortieth quiet step that leaves the opponent without a move wins."},
	{name: "repetition", test: testRule,
		sentence: "A position may be repeated any number of times, and the game goes on."},
	{name: "whole-games", test: testGames,
		sentence: "Every move is legal, at any stage of a game."},

	{name: "score-side", test: testScoreSide, optional: true,
		sentence: "A score is for the side to move, whichever colour that is: the higher, the better for the mover."},
	{name: "quiet-limit-option", test: testLimitOption, enginesOnly: true, optional: true, after: afterDraw,
		sentence: "An engine that announces the option QuietLimit plays by the limit that it is given."},
	{name: "query-moves", test: testMoveLists, enginesOnly: true, optional: true,
		sentence: "An engine that answers query moves lists every legal move once."},
	{name: "query-perft", test: testMoveCounts, enginesOnly: true, optional: true,
		sentence: "An engine that answers query perft N counts the sequences of exactly N moves."},
	{name: "query-result", test: testResults, enginesOnly: true, optional: true,
		sentence: "An engine that answers query result, gameover or p1turn tells the state of the game."},
}

// ruleNames is filled at start, because the checks refer to it.
var ruleNames []string

func init() {
	for _, r := range rules {
		ruleNames = append(ruleNames, r.name)
	}
}

var (
	afterReset = []string{"no-pieces", "blocked", "quiet-reset"}
	afterLimit = []string{"no-pieces", "blocked", "quiet-limit", "quiet-reset"}
	afterDraw  = []string{"no-pieces", "blocked", "quiet-limit", "quiet-reset", "draw-result"}
)

// basicRules names the checks of positions and moves, on which every choice rests.
var basicRules = []string{
	"position-fen", "position-moves", "step-lines", "step-empty", "step-forward", "step-diagonal", "step-sideways", "step-backward", "far-rank",
	"step-return", "no-promotion", "capture-compulsory", "capture-directions", "capture-far-rank", "capture-enemy", "capture-landing",
	"capture-removes", "chain-continues", "chain-turns", "chain-origin", "capture-path",
}
