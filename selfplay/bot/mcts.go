package bot

import (
	"cmp"
	"context"
	"fmt"

	"alquerque/game"
	"alquerque/mcts"
)

func init() {
	register(kind{
		name: "mcts",
		help: "Monte Carlo tree search; without a limit or a clock, 2,000 iterations a move",
		keys: []Key{
			{Name: "iterations", Type: Integer, Min: 1, Max: 1e12, Help: "leaves to value for a move"},
			moveTimeKey, weightsKey, endgameKey, varyKey,
			{Name: "leaf", Type: Text, Default: "eval", Choices: []string{"eval", "playout"}, Help: "value leaves by eval or by a random playout"},
			{Name: "explore", Type: Number, Min: 0.01, Max: 20, Default: "1", Help: "scales the bonus of seldom tried moves"},
			{Name: "averaging", Type: Number, Min: 0.01, Max: 1, Default: fmt.Sprint(mcts.DefaultAveraging), Help: "share of the mean, beside minimax, in a move's value"},
			{Name: "dirichlet", Type: Number, Max: 1, Default: "0", Help: "share of Dirichlet noise in the root's priors, for self-play; 0.25 is usual"},
			{Name: "temperature", Type: Number, Max: 10, Default: "0", Help: "draw the move with odds of visits^(1/temperature); 0 plays the best"},
			{Name: "proofs", Type: Switch, Default: "true", Help: "back up proven wins, draws and losses"},
			{Name: "reuse", Type: Switch, Default: "true", Help: "keep the tree between moves"},
			{Name: "memory", Type: Integer, Min: 1, Max: 65536, Default: "256", Help: "MiB at most for the tree"},
		},
		start: startMCTS,
		seeded: func(s Spec) bool {
			return usesPlayouts(s) || s.on(varyKey.Name) || s.Number("dirichlet") > 0 || s.Number("temperature") > 0
		},
	})
}

func usesPlayouts(s Spec) bool { return s.Value("leaf") == "playout" }

type mctsPlayer struct {
	endgame
	searcher *mcts.Searcher
	limits   Limits
}

func startMCTS(spec Spec, rules game.Rules) (Player, error) {
	tables, err := openEndgame(spec, rules)
	if err != nil {
		return nil, err
	}
	return &mctsPlayer{tables, mcts.New(mcts.Options{
		Playouts: usesPlayouts(spec), Weights: spec.Weights(), Evaluator: spec.evaluator, Tables: tables.tables,
		Explore: spec.Number("explore"), Averaging: spec.Number("averaging"), Vary: spec.on(varyKey.Name),
		Policy: spec.policy, Dirichlet: spec.Number("dirichlet"), Temperature: spec.Number("temperature"),
		NoProofs: !spec.on("proofs"), NoReuse: !spec.on("reuse"), MemoryBytes: spec.integer("memory") << 20,
	}), spec.limits()}, nil
}

func (m *mctsPlayer) NewGame(_ context.Context, seed uint64) error {
	m.searcher.Reset(seed)
	return nil
}

func (m *mctsPlayer) Choose(ctx context.Context, turn Turn) (Choice, error) {
	const defaultIterations, iterationsPerPly, enoughForAScore = 2000, 200, 16
	bounds := turn.limits(m.limits, Limits{Nodes: defaultIterations})
	// A tree has no one depth, but a caller that asks for one must get an answer.
	limits := mcts.Limits{Iterations: cmp.Or(bounds.Nodes, int64(bounds.Depth)*iterationsPerPly), Time: bounds.Time}
	if turn.isForced() {
		limits.Iterations = min(cmp.Or(limits.Iterations, enoughForAScore), enoughForAScore)
	}
	if report := turn.Report; report != nil {
		limits.Report = func(r mcts.Result) { report(mctsChoice(r)) }
	}
	return checked(mctsChoice(m.searcher.Search(ctx, turn.Position, limits)))
}

func mctsChoice(r mcts.Result) Choice {
	return Choice{Move: r.Move, Score: r.Score, Scored: true, Depth: len(r.Line), Nodes: r.Iterations, Line: r.Line, Visits: r.Visits}
}
