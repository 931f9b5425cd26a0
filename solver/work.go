package solver

import (
	"cmp"
	"context"
	"math"
	"time"

	"alquerque/game"
)

// Tables of AmplePieces make proofs several times faster than the default set, and
// take about AmpleBuildTime of one core to build.
const (
	AmplePieces    = 8
	AmpleBuildTime = 30 * time.Second
)

// Work is the processor time that a job's proofs would take with the default tables.
// The estimates are rough means over self-play positions, and only steer [GrowTables].
type Work time.Duration

// AmpleWork is the least that repays building tables of [AmplePieces].
const AmpleWork = Work(AmpleBuildTime * 4 / 3)

// GrowTables extends the default set to [AmplePieces], or to options.Pieces if that
// is set, if the work repays it. That only saves time, so a job may go on after an error.
func GrowTables(ctx context.Context, work Work, options BuildOptions) error {
	if work < AmpleWork {
		return nil
	}
	options.Pieces = cmp.Or(options.Pieces, AmplePieces)
	tables, err := LoadTables(ctx, "", options)
	if err != nil {
		return err
	}
	return tables.Close()
}

// Work is that of a search that uses up the limits, or zero if there are none.
func (l Limits) Work() Work {
	const nodesPerSecond = 5_000_000
	nodes, limit := Work(l.Nodes)*Work(time.Second/nodesPerSecond), Work(l.Time)
	if nodes > 0 && limit > 0 {
		return min(nodes, limit)
	}
	return max(nodes, limit)
}

// valueWork is that of one position's value.
func (l Limits) valueWork(pieces int) Work {
	const firstBeyond, growth, steadyFrom = 1500 * time.Microsecond, 2.5, 11
	if pieces <= DefaultTablePieces {
		return 0
	}
	work := Work(float64(firstBeyond) * math.Pow(growth, float64(min(pieces, steadyFrom)-DefaultTablePieces-1)))
	return min(work, cmp.Or(l.Work(), work))
}

// GamesWork is that of valuing every position of so many games.
func (o OracleOptions) GamesWork(games int) (work Work) {
	const proofsPerPieceCount, fullest, plenty = 3, 18, 1_000_000
	for pieces := range min(fullest, cmp.Or(o.MaxPieces, fullest)) + 1 {
		work += proofsPerPieceCount * o.Limits.valueWork(pieces)
	}
	return Work(min(games, plenty)) * work
}

// SearchWork is that of a search that keeps so many positions, of several that it proves.
func (o OracleOptions) SearchWork(kept, pieces int) Work {
	const provedPerKept = 3
	return Work(provedPerKept*kept) * o.Limits.valueWork(pieces)
}

// AnswersWork is that of [Answers], less what the opening book spares.
func (o OracleOptions) AnswersWork(positions []game.Position, moves bool) (work Work) {
	add := func(p game.Position) {
		if o.NoBook || OpeningBook().Value(p) == Unknown {
			work += o.Limits.valueWork(p.PieceCount())
		}
	}
	for _, p := range positions {
		add(p)
		if moves {
			for _, m := range p.Moves() {
				add(p.Play(m))
			}
		}
	}
	return work
}
