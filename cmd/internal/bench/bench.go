// Package bench measures the speed of one thread, and of the C yardsticks doing
// the same work. It also counts move sequences.
package bench

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/internal/rng"
	"alquerque/mcts"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

// Speeds holds work a second. A zero was not measured.
type Speeds struct {
	Perft     float64 `json:"perft_per_second,omitzero"`
	Playouts  float64 `json:"playouts_per_second,omitzero"`
	UCT       float64 `json:"uct_per_second,omitzero"`
	AlphaBeta float64 `json:"alphabeta_nodes_per_second,omitzero"`
}

// Yardsticks names the programs to compare with. Either may be empty.
type Yardsticks struct {
	// Baseline takes "perft DEPTH", "playouts N" and "uct N", and prints "per_second RATE".
	Baseline string
	// Sparring is a UGI engine.
	Sparring string
}

const (
	rounds         = 5
	perftDepth     = 14
	playouts       = 200_000
	uctIterations  = 200_000
	searches       = 8
	nodesPerSearch = 200_000
)

// trial does a fixed amount of work, and returns how much of it a second.
type trial func(context.Context) (float64, error)

// Measure takes turns between our work and the yardsticks', and keeps the best
// round of each: a busy machine only ever slows a round down.
func Measure(ctx context.Context, against Yardsticks, report progress.Func) (Result, error) {
	var ours, theirs Speeds
	type entry struct {
		best *float64
		run  trial
	}
	entries := []entry{
		{&ours.Perft, timed(perft)}, {&theirs.Perft, baseline(against.Baseline, "perft", perftDepth)},
		{&ours.Playouts, timed(playOut)}, {&theirs.Playouts, baseline(against.Baseline, "playouts", playouts)},
		{&ours.UCT, timed(plainUCT)}, {&theirs.UCT, baseline(against.Baseline, "uct", uctIterations)},
		{&ours.AlphaBeta, searcher("alphabeta:")}, {&theirs.AlphaBeta, sparring(against.Sparring)},
	}
	for step := range rounds * len(entries) {
		if e := entries[step%len(entries)]; e.run != nil {
			rate, err := e.run(ctx)
			if ctx.Err() != nil {
				err = ctx.Err()
			}
			if err != nil {
				return Result{}, err
			}
			*e.best = max(*e.best, float64(int64(rate)))
		}
		report.Report("bench", int64(step+1), int64(rounds*len(entries)))
	}
	return Result{selfplay.Signature(), ours, theirs}, nil
}

func timed(work func(context.Context) int64) trial {
	return func(ctx context.Context) (float64, error) {
		began := time.Now()
		return float64(work(ctx)) / time.Since(began).Seconds(), nil
	}
}

func perft(context.Context) int64 { return int64(game.Start().Perft(perftDepth)) }

func playOut(context.Context) int64 {
	start, random := game.Start(), rng.Source(1)
	for range playouts {
		start.Playout(random.Uint64())
	}
	return playouts
}

func plainUCT(ctx context.Context) int64 {
	plain := mcts.New(mcts.Options{Playouts: true, NoProofs: true, NoReuse: true})
	return plain.Search(ctx, game.Start(), mcts.Limits{Iterations: uctIterations}).Iterations
}

var rateOutput = regexp.MustCompile(`per_second (\d+)`)

func baseline(program, work string, size int) trial {
	if program == "" {
		return nil
	}
	return func(ctx context.Context) (float64, error) {
		output, err := exec.CommandContext(ctx, program, work, strconv.Itoa(size)).Output()
		if err != nil {
			return 0, fmt.Errorf("running the baseline: %w", err)
		}
		rate := rateOutput.FindSubmatch(output)
		if rate == nil {
			return 0, fmt.Errorf("%s printed %.80q, and no \"per_second RATE\"", program, output)
		}
		return strconv.ParseFloat(string(rate[1]), 64)
	}
}

func sparring(program string) trial {
	if program == "" {
		return nil
	}
	return searcher(`ugi:cmd="` + strings.ReplaceAll(program, `"`, `""`) + `",`)
}

// searcher times a bot on level openings. Its spec gets the node limit appended.
func searcher(start string) trial {
	return func(ctx context.Context) (float64, error) {
		spec, err := bot.Parse(fmt.Sprint(start, "nodes=", nodesPerSearch))
		if err != nil {
			return 0, err
		}
		player, err := spec.New(game.Rules{})
		if err != nil {
			return 0, err
		}
		defer player.Close()
		return searchOpenings(ctx, player)
	}
}

func searchOpenings(ctx context.Context, player bot.Player) (float64, error) {
	book, err := openings.Generate(openings.Options{Kind: openings.Level})
	if err != nil {
		return 0, err
	}
	var nodes int64
	var spent time.Duration
	done := 0
	for opening := range book.All() {
		if err := player.NewGame(ctx, 0); err != nil {
			return 0, err
		}
		began := time.Now()
		choice, err := player.Choose(ctx, bot.At(opening.Position()))
		if err != nil {
			return 0, err
		}
		// An engine may report only its last whole iteration, so unless it proved
		// the result early it is credited with the whole budget.
		if !choice.Score.Decisive() {
			nodes, spent = nodes+nodesPerSearch, spent+time.Since(began)
		}
		done++
		if done == searches {
			break
		}
	}
	return float64(nodes) / max(spent.Seconds(), 1e-9), nil
}
