// Package positions turns games into a table with a row for each move, from which
// a program in any language can learn an evaluation or a policy.
//
// [Rows] yields the rows, and [Write] stores them as Parquet, CSV or JSON Lines.
// Both stream, so their memory does not grow with the games, except for
// [Options.Unique]. docs/reference/positions.md describes the columns.
package positions

import (
	"context"
	"iter"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/holdout"
	"alquerque/internal/progress"
	"alquerque/solver"
)

// Options chooses the rows. The zero value gives one for every move, without true
// values. [datasets.Set.Select] chooses whole games.
type Options struct {
	// Movers, unless empty, keeps the moves of the players with these names.
	Movers []string
	// Finished leaves out games that are unfinished or were forfeited.
	Finished bool
	// Chosen leaves out the moves that the opening gave.
	Chosen bool
	// Quiet leaves out positions in which the mover must capture.
	Quiet bool
	// MinPieces and MaxPieces bound the pieces of both sides together. Zero sets no bound.
	MinPieces, MaxPieces int
	// Unique keeps only the first row of each FEN that passes the filters above.
	// It needs memory for each row that it keeps.
	Unique bool
	// Sample, unless zero, keeps this many of the remaining rows, drawn by Seed.
	Sample int64
	Seed   uint64
	// Values, unless nil, says where to find the true value of each row.
	Values *solver.OracleOptions
	// Policy finds [Row.RightMoves] if there are Values, and makes [Write] add the
	// columns legal_moves, visits and right_moves.
	Policy bool
	// Progress, unless nil, is told how many games are done.
	Progress progress.Func
}

// Row is a move of a game, and the position before it.
type Row struct {
	Dataset *datasets.Dataset
	// Game is shared by the rows of a game. Do not change it.
	Game *datasets.Game
	// Ply is the move's index in Game.Moves.
	Ply      int
	Position game.Position
	// Opening is the position in which the players took over, in the one form that
	// stands for its mirror image and colour swaps, with no quiet steps counted.
	Opening game.Position
	// Value is for the mover. It is Unknown unless [Options.Values] found it.
	Value solver.Value
	// RightMoves are all the moves that keep Value, or nil if any move's worth is unknown.
	// They need [Options.Policy].
	RightMoves []game.Move
	// reversed are the scores that were turned round in the games of Dataset.
	reversed datasets.Reversals
}

// Move returns the move that was played.
func (r Row) Move() game.Move { return r.Game.Moves[r.Ply] }

// Given reports whether the opening set the move.
func (r Row) Given() bool { return r.Ply < r.Game.OpeningPlies }

// Player returns the mover's name.
func (r Row) Player() string { return r.Game.Player(r.Position.Side()) }

// Score returns the mover's score, if it gave one, even from one colour's side. A score that is
// [eval.Score.Decisive] stands for a proven result, and is no number of pieces.
func (r Row) Score() (score eval.Score, scored bool) {
	if len(r.Game.Searches) == 0 {
		return 0, false
	}
	search := r.Game.Searches[r.Ply]
	return eval.Score(search.Score), search.Scored
}

// Result returns 1, 0.5 or 0 for the mover, if the game has a result.
func (r Row) Result() (result float64, finished bool) {
	return r.Game.Result.Score(r.Position.Side()), r.Game.Result != game.Unfinished
}

// HeldOut reports whether the row's opening is among the tenth that fits hold out.
func (r Row) HeldOut() bool { return holdout.Opening(r.Opening) }

// Rows yields the rows in the order of the games and their moves. An error ends the sequence.
func Rows(ctx context.Context, set datasets.Set, options Options) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		games := choose(ctx, set, options)
		if options.Values != nil {
			games = solver.Map(ctx, *options.Values, games, options.withValues)
		}
		var done int64
		for chosen, err := range games {
			if err != nil {
				yield(Row{}, err)
				return
			}
			if !chosen.yieldRows(yield) {
				return
			}
			done++
			options.report("games", done, set)
		}
	}
}

func (o *Options) report(stage string, done int64, set datasets.Set) {
	const gamesAtOnce = 256
	if done%gamesAtOnce == 0 || o.Values != nil {
		o.Progress.Report(stage, done, int64(set.Len()))
	}
}

// chosenGame is a game and the plies that become rows.
type chosenGame struct {
	dataset  *datasets.Dataset
	reversed datasets.Reversals
	game     *datasets.Game
	plies    []int
	// values, unless nil, has an entry for each ply from the first chosen one on.
	values []solver.Value
	// right, unless nil, goes with values.
	right [][]game.Move
}

func (o *Options) withValues(ctx context.Context, oracle *solver.Oracle, c chosenGame) chosenGame {
	if len(c.plies) > 0 {
		c.values = oracle.Game(ctx, c.game.After(c.plies[0]), c.game.Moves[c.plies[0]:])
		// Beyond the limit only wins can be traced back from the game's end, which would be no fair sample.
		for ply, p := range c.game.Positions() {
			if limit := o.Values.MaxPieces; limit > 0 && p.PieceCount() > limit && ply >= c.plies[0] {
				c.values[ply-c.plies[0]] = oracle.Value(ctx, p)
			}
		}
		if o.Policy {
			c.findRightMoves(ctx, oracle)
		}
	}
	return c
}

func (c chosenGame) yieldRows(yield func(Row, error) bool) bool {
	g := c.game
	row := Row{Dataset: c.dataset, reversed: c.reversed, Game: g, Position: g.Start, Opening: g.After(g.OpeningPlies).Canonical().WithQuiet(0)}
	for _, ply := range c.plies {
		for ; row.Ply < ply; row.Ply++ {
			row.Position = row.Position.Play(row.Move())
		}
		if c.values != nil {
			row.Value = c.values[ply-c.plies[0]]
		}
		if c.right != nil {
			row.RightMoves = c.right[ply-c.plies[0]]
		}
		if !yield(row, nil) {
			return false
		}
	}
	return true
}
