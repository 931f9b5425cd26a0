package bot

import (
	"cmp"
	"context"
	"math"
	"slices"

	"alquerque/alphabeta"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/bundled"
	"alquerque/solver"
)

func init() {
	if bundled.Engine {
		return
	}
	register(kind{
		name: "perfect",
		help: "proves its moves, so it never gives up value unless a limit or a clock cuts a proof short",
		keys: []Key{
			{Name: endgameKey.Name, Type: Path, Help: "folder of endgame tables; with 8 pieces it is far faster (default the set in the user's cache)"},
			{Name: nodesKey.Name, Type: Integer, Min: 1, Max: 1e12, Help: "positions to visit for a proof (default no limit)"},
			moveTimeKey, weightsKey,
			{Name: "memory", Type: Integer, Min: 1, Max: 1 << 20, Default: "512", Help: "MiB at most for proofs"},
			{Name: "traps", Type: Switch, Default: "true", Help: "of equal moves, play the one most likely to draw a mistake"},
			{Name: "book", Type: Switch, Default: "true", recorded: true, Help: "play from the proved opening book"},
		},
		start: startPerfect,
	})
}

const (
	// provedWin is decisive, but below a win of known length.
	provedWin = 2 * eval.Limit
	// guessNodes is the search that picks a move when nothing was proved.
	guessNodes = 20_000

	// The opponent is taken to search replyNodes after each reply, and to be e
	// times less likely to play one that looks replySpread worse.
	replyNodes  = 200
	replySpread = eval.Piece / 4
	// trapNodes and safetyNodes bound the proofs that a reply fails and that a trap is sound.
	trapNodes   = 5_000
	safetyNodes = 500_000
)

type perfectPlayer struct {
	endgame
	prover   *solver.Prover
	searcher *alphabeta.Searcher
	limits   Limits
	traps    bool
	useBook  bool
	// posed holds the boards that the opponent has already had to answer.
	posed map[uint64]bool
}

func startPerfect(spec Spec, rules game.Rules) (Player, error) {
	tables, err := solver.LoadTables(context.Background(), spec.Value(endgameKey.Name), solver.BuildOptions{Rules: rules})
	if err != nil {
		return nil, err
	}
	return &perfectPlayer{
		endgame: endgame{tables}, limits: spec.limits(), traps: spec.on("traps"), useBook: spec.on("book"), posed: map[uint64]bool{},
		prover:   solver.NewProver(tables, int64(spec.integer("memory"))<<20),
		searcher: alphabeta.New(alphabeta.Options{Weights: spec.Weights(), HashBytes: 1 << 20}),
	}, nil
}

func (b *perfectPlayer) NewGame(_ context.Context, seed uint64) error {
	b.prover.Reset()
	b.searcher.Reset(seed)
	clear(b.posed)
	return nil
}

func (b *perfectPlayer) Choose(ctx context.Context, turn Turn) (Choice, error) {
	const nodesPerPly = 100_000 // a proof has no depth, but a caller that asks for one must get an answer
	p, bounds := turn.Position, turn.limits(b.limits, Limits{})
	if turn.isForced() {
		bounds.Nodes = trapNodes
	}
	nodes := cmp.Or(bounds.Nodes, int64(bounds.Depth)*nodesPerPly)
	// The proof leaves part of the time for what follows it.
	proofTime := bounds.Time - bounds.Time/4
	if bounds.Time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, bounds.Time)
		defer cancel()
	}
	before := b.prover.Nodes()
	best := b.provedMove(ctx, p, solver.Limits{Nodes: nodes, Time: proofTime})
	if best.Value == solver.Unknown {
		guess := alphaBetaChoice(b.searcher.Search(ctx, p, alphabeta.Limits{Nodes: guessNodes}))
		guess.Nodes += b.prover.Nodes() - before
		return checked(guess)
	}
	if b.traps && best.Value != solver.Win && len(p.Moves()) > 1 {
		best.Move = b.hardestToAnswer(ctx, p, best)
		b.posed[p.Play(best.Move).Key()] = true
	}
	score := provedWin * (eval.Score(best.Value) - eval.Score(solver.Draw))
	return checked(Choice{Move: best.Move, Score: score, Scored: true, Nodes: b.prover.Nodes() - before})
}

// provedMove falls back on the book even if the spec leaves it off, where only time
// has cut a proof short.
func (b *perfectPlayer) provedMove(ctx context.Context, p game.Position, limits solver.Limits) (best solver.MoveValue) {
	if b.useBook {
		best = solver.OpeningBook().BestMove(p)
	}
	if best.Value == solver.Unknown {
		best = b.prover.BestMove(ctx, p, limits)
	}
	if best.Value == solver.Unknown && limits.Time > 0 && limits.Nodes == 0 {
		best = solver.OpeningBook().BestMove(p)
	}
	return best
}

// hardestToAnswer returns, of the moves proved as good as best, the one after
// which the opponent is most likely to go wrong.
func (b *perfectPlayer) hardestToAnswer(ctx context.Context, p game.Position, best solver.MoveValue) game.Move {
	type trap struct {
		move   game.Move
		chance float64
	}
	var traps []trap
	bar := b.chanceOfMistake(ctx, p.Play(best.Move), best.Value.Opposite())
	for _, m := range p.Moves() {
		if m == best.Move {
			continue
		}
		if chance := b.chanceOfMistake(ctx, p.Play(m), best.Value.Opposite()); chance > bar {
			traps = append(traps, trap{m, chance})
		}
	}
	slices.SortStableFunc(traps, func(a, b trap) int { return cmp.Compare(b.chance, a.chance) })
	for _, t := range traps {
		if best.Value == solver.Loss {
			return t.move
		}
		if loses, proved := b.prover.CanWin(ctx, p.Play(t.move), p.Side().Opponent(), solver.Limits{Nodes: safetyNodes}); proved && !loses {
			return t.move
		}
	}
	return best.Move
}

// chanceOfMistake estimates how often the mover of p ends up with less than value.
func (b *perfectPlayer) chanceOfMistake(ctx context.Context, p game.Position, value solver.Value) float64 {
	const negligible = 0.02
	replies := p.Moves()
	if len(replies) < 2 || b.posed[p.Key()] || ctx.Err() != nil {
		return 0
	}
	looks := make([]eval.Score, len(replies))
	for i, m := range replies {
		looks[i] = -b.searcher.Search(ctx, p.Play(m), alphabeta.Limits{Nodes: replyNodes}).Score
	}
	var all, failing float64
	bestLook := slices.Max(looks)
	for i, m := range replies {
		if appeal := math.Exp(float64(looks[i]-bestLook) / float64(replySpread)); appeal > negligible {
			if all += appeal; b.givesUp(ctx, p, m, value) {
				failing += appeal
			}
		}
	}
	return math.Round(1000*failing/all) / 1000 // processors differ in the last bits
}

// givesUp reports whether a short proof shows that m is worth less than a win or a draw.
func (b *perfectPlayer) givesUp(ctx context.Context, p game.Position, m game.Move, value solver.Value) bool {
	if value == solver.Win {
		wins, proved := b.prover.CanWin(ctx, p.Play(m), p.Side(), solver.Limits{Nodes: trapNodes})
		return proved && !wins
	}
	loses, _ := b.prover.CanWin(ctx, p.Play(m), p.Side().Opponent(), solver.Limits{Nodes: trapNodes})
	return loses
}
