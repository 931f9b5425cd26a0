package solver

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"alquerque/game"
	"alquerque/internal/parallel"
)

// OracleOptions says where an Oracle finds values, and how hard it tries. The
// zero value proves whatever the opening book lacks, however long that takes.
type OracleOptions struct {
	Tables *Tables
	// Cache is read before a search, and keeps what the search found.
	Cache *Cache
	// NoBook leaves [OpeningBook] unread, so that its values are proved again.
	NoBook bool
	// Limits apply to each search.
	Limits Limits
	// MaxPieces, unless zero, leaves a position Unknown if it has more pieces and
	// the tables do not hold it.
	MaxPieces int
	// MaxFailures, unless zero, makes [Oracle.Game] stop searching after this many
	// unknown positions in a row.
	MaxFailures int
	// Memory is in bytes, for all workers together; zero means DefaultMemory.
	Memory int64
	// Workers is the number of oracles that [Map] runs; zero means one for each core.
	Workers int
	// Remember lets Map's oracles keep their proofs from job to job under a limit
	// of nodes. That is faster, but what stays Unknown then depends on Workers.
	Remember bool
}

// Oracle gives the true values of positions, moves and games. It tries the tables,
// the rules, the opening book, the cache and then a search, whose proofs it
// remembers. Once its context has ended, a call looks values up but does not search.
//
// An Oracle is not safe for concurrent use. [Map] runs several, which share the
// tables and the cache.
type Oracle struct {
	options OracleOptions
	prover  *Prover
}

// NewOracle returns an oracle, which takes memory as it needs it.
func NewOracle(options OracleOptions) *Oracle {
	return &Oracle{options, NewProver(options.Tables, options.Memory)}
}

// Within returns an oracle that has other limits and shares o's memory. The two
// must not be used at the same time.
func (o *Oracle) Within(limits Limits) *Oracle {
	other := *o
	other.options.Limits = limits
	return &other
}

// Reset makes o forget its proofs, as [Prover.Reset] does.
func (o *Oracle) Reset() { o.prover.Reset() }

// Nodes returns the number of positions that o's searches have looked at.
func (o *Oracle) Nodes() int64 { return o.prover.Nodes() }

// Value returns the value of p for the side to move, or Unknown.
func (o *Oracle) Value(ctx context.Context, p game.Position) Value { return o.solve(ctx, p).Value }

func (o *Oracle) solve(ctx context.Context, p game.Position) Solution {
	if s, final := o.lookUp(p); final {
		return s
	}
	if ctx.Err() != nil {
		return Solution{Spent: OutOfTime}
	}
	s := o.prover.Solve(ctx, p, o.options.Limits)
	o.options.Cache.add(p, s, o.options.Tables.Pieces(), o.options.Limits)
	return s
}

// lookUp returns what is known without a search, and whether a search must be left out.
func (o *Oracle) lookUp(p game.Position) (s Solution, final bool) {
	s.Value, _ = o.options.Tables.Probe(p)
	if s.Value != Unknown || o.options.MaxPieces > 0 && p.PieceCount() > o.options.MaxPieces {
		return s, true
	}
	if s.Value = cmp.Or(valueAtEnd(p), o.book().Value(p)); s.Value != Unknown {
		return s, true
	}
	s.Value, final = o.options.Cache.lookUp(p, o.options.Tables.Pieces(), o.options.Limits)
	if final && s.Value == Unknown {
		s.Spent = OutOfNodes
	}
	return s, final
}

// valueAtEnd returns the value of a finished game, or Unknown.
func valueAtEnd(p game.Position) Value {
	switch result, _ := p.Outcome(); result {
	case game.Draw:
		return Draw
	case p.Side().Opponent().Wins():
		return Loss
	}
	return Unknown
}

func (o *Oracle) book() *Book {
	if o.options.NoBook {
		return nil
	}
	return OpeningBook()
}

func (o *Oracle) known(p game.Position) Value {
	s, _ := o.lookUp(p)
	return s.Value
}

// Keeps reports whether m is proved to keep the value, which p must have, and
// whether that question was settled.
func (o *Oracle) Keeps(ctx context.Context, p game.Position, value Value, m game.Move) (keeps, settled bool) {
	if value == Loss || value == Unknown {
		return value == Loss, value == Loss
	}
	after := p.Play(m)
	if _, final := o.lookUp(after); final || o.options.Cache != nil || ctx.Err() != nil {
		reached := o.Value(ctx, after).Opposite()
		return reached == value, reached != Unknown
	}
	// With no cache to fill, one side's chances are enough: a winner must still be
	// able to win, and otherwise the opponent must not.
	attacker := p.Side()
	if value == Draw {
		attacker = attacker.Opponent()
	}
	wins, settled := o.prover.CanWin(ctx, after, attacker, o.options.Limits)
	return settled && wins == (value == Win), settled
}

// RightMoves returns the moves proved to keep the value, which p must have, in
// the order of p.Moves.
func (o *Oracle) RightMoves(ctx context.Context, p game.Position, value Value) []game.Move {
	return slices.DeleteFunc(p.Moves(), func(m game.Move) bool {
		keeps, _ := o.Keeps(ctx, p, value, m)
		return !keeps
	})
}

// Game plays legal moves from start, and returns the value before each of them and
// after the last, for the side to move. It works from the end, where positions
// are easiest and each proof helps with the one before it.
func (o *Oracle) Game(ctx context.Context, start game.Position, moves []game.Move) []Value {
	positions := []game.Position{start}
	for ply, m := range moves {
		positions = append(positions, positions[ply].Play(m))
	}
	values := make([]Value, len(positions))
	played, failures := Unknown, 0 // played is what the move from p was worth
	for ply, p := range slices.Backward(positions) {
		switch {
		case played == Win || played != Unknown && isForced(p, positions[ply+1]):
			values[ply] = played
		case o.options.MaxFailures > 0 && failures >= o.options.MaxFailures:
			values[ply] = o.known(p)
		default:
			values[ply] = o.Value(ctx, p)
		}
		played = values[ply].Opposite()
		if played == Unknown {
			failures++
		} else {
			failures = 0
		}
	}
	return values
}

// isForced reports whether every move of p leads to next.
func isForced(p, next game.Position) bool {
	return !slices.ContainsFunc(p.Moves(), func(m game.Move) bool { return p.Play(m) != next })
}

// Line returns play that keeps the value of p: the opening book's line, and then
// that of bestLine. Where that finds none within the limits, it follows
// the values in the cache.
func (o *Oracle) Line(ctx context.Context, p game.Position) []game.Move {
	line := o.book().line(p)
	for _, m := range line {
		p = p.Play(m)
	}
	return append(line, o.provedLine(ctx, p)...)
}

func (o *Oracle) provedLine(ctx context.Context, p game.Position) []game.Move {
	line, value := o.prover.bestLine(ctx, p, o.options.Limits), o.known(p)
	if o.options.Cache == nil || value == Unknown {
		return line
	}
	if len(line) == 0 {
		return o.cachedLine(ctx, p, value)
	}
	for _, m := range line {
		p, value = p.Play(m), value.Opposite()
		if o.known(p) == Unknown {
			o.options.Cache.add(p, Solution{Value: value}, 0, Limits{})
		}
	}
	return line
}

func (o *Oracle) cachedLine(ctx context.Context, p game.Position, value Value) (line []game.Move) {
	for ; p.PieceCount() > o.options.Tables.Pieces(); value = value.Opposite() {
		moves := p.Moves()
		i := slices.IndexFunc(moves, func(m game.Move) bool { return o.known(p.Play(m)).Opposite() == value })
		if i < 0 {
			return line
		}
		line, p = append(line, moves[i]), p.Play(moves[i])
	}
	if value == Draw {
		return line
	}
	return append(line, o.prover.bestLine(ctx, p, o.options.Limits)...)
}

// Answer is the value of a position, with a best line and what it cost.
type Answer struct {
	Position game.Position `json:"fen"`
	Value    Value         `json:"value"`
	// Spent says why Value, or that of a move, is unknown.
	Spent Budget `json:"out_of,omitempty"`
	// Moves, if asked for, holds what each move is worth to its player.
	Moves map[game.Move]Value `json:"moves,omitzero"`
	Line  []game.Move         `json:"line"`
	// Nodes and Seconds are what the values cost, without the line.
	Nodes   int64   `json:"nodes"`
	Seconds float64 `json:"seconds"`
}

// answer solves a position, and its moves too if asked.
func (o *Oracle) answer(ctx context.Context, p game.Position, withMoves bool) Answer {
	a, began := Answer{Position: p, Line: []game.Move{}}, time.Now()
	solve := func(p game.Position) Value {
		s := o.solve(ctx, p)
		a.Nodes += s.Nodes
		if s.Value == Unknown {
			a.Spent = s.Spent
		}
		return s.Value
	}
	if withMoves {
		a.Moves = map[game.Move]Value{}
		for _, m := range p.Moves() {
			a.Moves[m] = solve(p.Play(m)).Opposite()
		}
	}
	a.Value = solve(p)
	a.Seconds = float64(time.Since(began).Microseconds()) / 1e6
	if a.Value != Unknown {
		a.Line = append(a.Line, o.Line(ctx, p)...)
	}
	return a
}

// Answers solves positions on all workers, and yields the answers in order, as [Map] does.
func Answers(ctx context.Context, options OracleOptions, positions []game.Position, withMoves bool) iter.Seq2[Answer, error] {
	options.Workers = min(parallel.Workers(options.Workers), len(positions)) // idle workers would get a share of the memory
	return Map(ctx, options, parallel.Jobs(slices.Values(positions)), func(ctx context.Context, o *Oracle, p game.Position) Answer {
		return o.answer(ctx, p, withMoves)
	})
}

// Map yields the result of do for each job, in the jobs' order, with an oracle for
// each worker. It reads jobs ahead, on another goroutine, and saves the cache after
// each. The sequence ends with the first error of jobs, of ctx or of the cache, so
// no result of interrupted work is ever yielded.
func Map[J, R any](ctx context.Context, options OracleOptions, jobs iter.Seq2[J, error], do func(context.Context, *Oracle, J) R) iter.Seq2[R, error] {
	workers := parallel.Workers(options.Workers)
	options.Memory = max(1, cmp.Or(options.Memory, DefaultMemory)/int64(workers))
	return parallel.Ordered(ctx, workers, jobs, func() parallel.Worker[J, R] {
		o := NewOracle(options)
		return parallel.Worker[J, R]{Do: func(ctx context.Context, job J) (R, error) {
			result := do(ctx, o, job)
			if options.Limits.Nodes > 0 && !options.Remember {
				o.Reset()
			}
			return result, options.Cache.save()
		}}
	})
}
