// Package train makes a stronger evaluation by generations of self-play. Each
// generation plays games with the champion, fits a candidate to the recent games,
// and promotes it only if it beats the champion on openings that neither has seen.
package train

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"alquerque/eval"
	"alquerque/eval/fit"
	"alquerque/game"
	"alquerque/internal/atomicfile"
	"alquerque/internal/outdir"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/solver"
)

// Plan holds the sizes of a generation.
type Plan struct {
	Games int64 `json:"games"`
	// Window is the number of generations whose games a fit reads.
	Window int `json:"window"`
	// Epochs, Scores and Nearby are as in [fit.Options].
	Epochs     int     `json:"epochs"`
	Scores     float64 `json:"scores"`
	Nearby     int     `json:"nearby"`
	MatchGames int64   `json:"match_games"`
}

// Options describes a run. Only Book may be left out.
type Options struct {
	Plan
	// Player plays the training games, and Judge the matches. Both are given each
	// generation's weights.
	Player, Judge bot.Spec
	From          *eval.Weights
	// Tables label endgames and grade each generation.
	Tables *solver.Tables
	// The run ends after Generations, or when another would not fit into Time.
	// Zero is no limit. Both count what earlier commands did in the same folder.
	Generations int
	Time        time.Duration
	FinalGames  int64

	Rules game.Rules
	Seed  uint64
	// Book is for the training games. Matches generate their own openings.
	Book    *openings.Book
	Runner  selfplay.Runner
	Workers int

	Progress func(stage string, done, total int64)
	// Saved is called each time the state has been written. Its error ends the run.
	Saved func(*State) error
}

// WeightsPath returns where a run in dir keeps its champion.
func WeightsPath(dir string) string { return filepath.Join(dir, "weights.json") }

type run struct {
	Options
	dir   string
	state *State
	exam  exam
}

// Run trains in dir, going on from whatever an earlier run left there.
func Run(ctx context.Context, dir string, options Options) (*State, error) {
	if !(options.Scores >= 0 && options.Scores <= 1) {
		return nil, fmt.Errorf("the weight of search scores is %v (accepted: 0 to 1)", options.Scores)
	}
	for _, spec := range [...]bot.Spec{options.Player, options.Judge} {
		if _, err := spec.WithWeights(options.From); err != nil {
			return nil, fmt.Errorf("%v cannot be trained, because it takes no weights", spec)
		}
	}
	lock, err := outdir.Kind{Name: "a training run", Marker: stateFile}.Claim(dir)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	r := &run{Options: options, dir: dir, exam: newExam(options.Tables, options.Rules)}
	if r.state, err = resume(dir, options.settings()); err != nil {
		return nil, err
	}
	if err := r.begin(ctx); err != nil {
		return nil, err
	}
	for r.hasTimeForMore() {
		if err := r.nextGeneration(ctx); err != nil {
			return nil, err
		}
	}
	return r.state, r.finish(ctx)
}

func (o Options) settings() settings {
	s := settings{
		Plan: o.Plan, QuietLimit: o.Rules.Limit(), Seed: o.Seed, Openings: "generated", Player: o.Player.String(), Judge: o.Judge.String(),
		From: o.From.Hash(), TablePieces: o.Tables.Pieces(), Signature: selfplay.Signature(),
	}
	if o.Book != nil {
		s.Openings = o.Book.String()
	}
	return s
}

// begin stores the starting weights as generation 0, unless the run has begun before.
func (r *run) begin(ctx context.Context) error {
	if len(r.state.Generations) > 0 {
		return r.publishChampion()
	}
	if err := r.writeState(); err != nil { // first, so that the folder is known as ours
		return err
	}
	errorRate, err := r.exam.take(ctx, r.Judge, r.From, r.Workers)
	if err = errors.Join(err, r.From.Save(r.weightsPath(0))); err != nil {
		return err
	}
	r.state.Generations = []Generation{{Errors: errorRate}}
	return r.save()
}

// hasTimeForMore keeps back as long again as the last generation took: half for
// one that is slower, and half for the final match.
func (r *run) hasTimeForMore() bool {
	last := r.state.Last()
	if r.Generations > 0 && last.Number >= r.Generations {
		return false
	}
	return r.Time == 0 || r.state.Spent().Seconds()+2*last.Seconds <= r.Time.Seconds()
}

func (r *run) finish(ctx context.Context) error {
	champion, final := r.state.Champion, r.state.Final
	if champion == 0 || final != nil && final.Champion == champion && final.Games >= r.FinalGames {
		return nil
	}
	played, err := r.match(ctx, "final match", champion, 0, openings.Test, r.Seed, r.FinalGames)
	if err != nil {
		return err
	}
	r.state.Final = &Final{Champion: champion, Games: played.Games, Estimate: played.Estimate}
	return r.save()
}

func (r *run) generationDir(number int) string {
	return filepath.Join(r.dir, fmt.Sprintf("generation-%03d", number))
}

func (r *run) weightsPath(number int) string { return WeightsPath(r.generationDir(number)) }

func (r *run) writeState() error {
	return atomicfile.WriteJSON(filepath.Join(r.dir, stateFile), r.state)
}

func (r *run) save() error {
	if err := r.writeState(); err != nil {
		return err
	}
	if err := r.publishChampion(); err != nil {
		return err
	}
	return r.Saved(r.state)
}

// publishChampion copies the champion's weights to the top of the folder. What is
// there is dropped only if some generation holds it too.
func (r *run) publishChampion() error {
	champion, err := eval.Load(r.weightsPath(r.state.Champion))
	if err != nil {
		return err
	}
	if there, err := eval.Load(WeightsPath(r.dir)); err == nil {
		for number := r.state.Champion; number >= 0; number-- {
			if own, err := eval.Load(r.weightsPath(number)); err == nil && own.Hash() == there.Hash() {
				return champion.Save(WeightsPath(r.dir))
			}
		}
	}
	_, err = fit.Replace(WeightsPath(r.dir), champion)
	return err
}
