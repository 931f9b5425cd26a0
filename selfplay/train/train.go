// Package train makes a stronger evaluation by generations of self-play. Each
// generation plays games with the champion, fits a candidate to the recent games,
// and promotes it only if it beats the champion on openings that neither has seen.
//
// [Run] does the training. Package reports draws the [State] that it returns.
package train

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"alquerque/eval/fit"
	"alquerque/internal/atomicfile"
	"alquerque/internal/outdir"
	"alquerque/selfplay/openings"
	"alquerque/solver"
)

// WeightsPath returns where a run in dir keeps its champion.
func WeightsPath(dir string) string { return filepath.Join(dir, "weights.json") }

type run struct {
	Options
	dir   string
	state *State
	// exam is made when it is first taken, which a refused or finished run never does.
	exam func() exam
}

// Run trains in dir, which must be new, empty or that of an earlier run. An earlier
// run goes on where it stopped, and is refused if its [Settings] differ.
func Run(ctx context.Context, dir string, options Options) (*State, error) {
	options.fillDefaults()
	if err := options.check(); err != nil {
		return nil, err
	}
	lock, err := outdir.Kind{Name: "a training run", Marker: stateFile}.Claim(dir)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if options.Tables == nil {
		build := solver.BuildOptions{Rules: options.Rules, Workers: options.Workers, Progress: options.Progress}
		if options.Tables, err = solver.LoadTables(ctx, "", build); err != nil {
			return nil, err
		}
		defer options.Tables.Close()
	}
	r := &run{Options: options, dir: dir, exam: sync.OnceValue(func() exam { return newExam(options.Tables, options.Rules) })}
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

// begin stores the starting weights as generation 0, unless the run has begun before.
func (r *run) begin(ctx context.Context) error {
	// The folder is locked, so a temporary file in it is that of a run that was killed.
	for number := range len(r.state.Generations) + 1 {
		atomicfile.RemoveLeftovers(r.generationDir(number))
	}
	if len(r.state.Generations) > 0 {
		return r.publishChampion()
	}
	if err := r.writeState(); err != nil { // first, so that the folder is known as ours
		return err
	}
	errorRate, err := r.exam().take(ctx, r.Judge, r.From, r.Workers)
	if err = errors.Join(err, r.From.Save(r.weightsPath(0))); err != nil {
		return err
	}
	r.state.Generations = []Generation{{Errors: errorRate}}
	return r.save()
}

// hasTimeForMore asks for twice the time of the last generation, which leaves room
// for a slower one and for the final match.
func (r *run) hasTimeForMore() bool {
	last := r.state.Last()
	if r.Generations > 0 && last.Number >= r.Generations {
		return false
	}
	return r.Time == 0 || r.state.spent().Seconds()+2*last.Seconds <= r.Time.Seconds()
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
	if err := r.publishChampion(); err != nil || r.Saved == nil {
		return err
	}
	return r.Saved(r.state)
}

// publishChampion copies the champion's weights to the top of the folder. Weights
// there that are no generation's are kept under another name.
func (r *run) publishChampion() error {
	champion, err := r.Features.Load(r.weightsPath(r.state.Champion))
	if err != nil {
		return err
	}
	if there, err := r.Features.Load(WeightsPath(r.dir)); err == nil {
		for number := r.state.Champion; number >= 0; number-- {
			if own, err := r.Features.Load(r.weightsPath(number)); err == nil && own.Hash() == there.Hash() {
				return champion.Save(WeightsPath(r.dir))
			}
		}
	}
	_, err = fit.Replace(WeightsPath(r.dir), champion)
	return err
}
