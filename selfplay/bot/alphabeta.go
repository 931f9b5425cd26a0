package bot

import (
	"cmp"
	"context"

	"alquerque/alphabeta"
	"alquerque/eval"
	"alquerque/game"
)

func init() {
	register(kind{
		name: "alphabeta",
		help: "alpha-beta search; without a limit or a clock, 10,000 nodes a move",
		keys: []Key{
			depthKey, nodesKey, moveTimeKey, weightsKey, endgameKey, varyKey,
			{Name: "hash", Type: Integer, Min: 1, Max: 4096, Help: "MiB for the transposition table (default to suit the limit, at most 16)"},
			{Name: "exact", Type: Switch, Default: "false", Help: "no unsound pruning: the score is plain minimax"},
			{Name: "reduction", Type: Number, Min: 0.01, Max: 4, Default: "1", Help: "scales how much less deeply late moves are searched"},
			{Name: "margin", Type: Number, Min: 0.01, Max: 100, Default: "1", Help: "scales the lead at which a line is cut short"},
			{Name: "noise", Type: Number, Min: 0, Max: 50, Default: "0", Help: "typical error added to each evaluation, in pieces"},
			{Name: "random", Type: Number, Min: 0, Max: 1, Default: "0", Help: "share of quiet moves played at random, to explore in training"},
		},
		start:  startAlphaBeta,
		seeded: func(s Spec) bool { return s.Number("noise") > 0 || s.Number("random") > 0 || s.on(varyKey.Name) },
	})
}

type alphaBetaPlayer struct {
	endgame
	searcher *alphabeta.Searcher
	limits   Limits
	// explorer plays a share of the quiet moves.
	explorer randomPlayer
	share    float64
}

func startAlphaBeta(spec Spec, rules game.Rules) (Player, error) {
	tables, err := openEndgame(spec, rules)
	if err != nil {
		return nil, err
	}
	limits := spec.limits()
	return &alphaBetaPlayer{endgame: tables, limits: limits, share: spec.Number("random"), searcher: alphabeta.New(alphabeta.Options{
		Weights: spec.Weights(), Evaluator: spec.evaluator, Tables: tables.tables,
		HashBytes: cmp.Or(spec.integer("hash")<<20, hashBytesFor(limits)),
		Exact:     spec.on("exact"), Reduction: spec.Number("reduction"), Margin: spec.Number("margin"),
		Noise: eval.Score(spec.Number("noise") * float64(eval.Piece)), Vary: spec.on(varyKey.Name),
	})}, nil
}

// hashBytesFor keeps the table of a short search small enough for the cache.
func hashBytesFor(limits Limits) int {
	const bytesPerNode, nodesPerMicrosecond, least, most = 16, 5, 256 << 10, 16 << 20
	nodes := cmp.Or(limits.Nodes, limits.Time.Microseconds()*nodesPerMicrosecond)
	if nodes == 0 {
		return most
	}
	return int(max(least, min(nodes*bytesPerNode, most)))
}

func (a *alphaBetaPlayer) NewGame(ctx context.Context, seed uint64) error {
	a.searcher.Reset(seed)
	return a.explorer.NewGame(ctx, seed)
}

func (a *alphaBetaPlayer) Choose(ctx context.Context, turn Turn) (Choice, error) {
	if a.share > 0 && turn.Position.Jumpers() == 0 && a.explorer.random.Float64() < a.share {
		return a.explorer.Choose(ctx, turn)
	}
	bounds := turn.limits(a.limits, Limits{Nodes: 10_000})
	limits := alphabeta.Limits{Depth: bounds.Depth, Nodes: bounds.Nodes, Time: bounds.Time}
	if turn.isForced() {
		const enoughForAScore = 3
		limits.Depth = min(cmp.Or(limits.Depth, enoughForAScore), enoughForAScore)
	}
	if report := turn.Report; report != nil {
		limits.Report = func(r alphabeta.Result) { report(alphaBetaChoice(r)) }
	}
	return checked(alphaBetaChoice(a.searcher.Search(ctx, turn.Position, limits)))
}

func alphaBetaChoice(r alphabeta.Result) Choice {
	return Choice{Move: r.Move, Score: r.Score, Scored: true, Depth: r.Depth, Nodes: r.Nodes, Line: r.Line}
}
