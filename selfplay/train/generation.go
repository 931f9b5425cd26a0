package train

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"alquerque/datasets"
	"alquerque/eval/fit"
	"alquerque/internal/rng"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

// nextGeneration is safe to repeat after a kill: the games resume, and all that
// follows them is decided by the seed.
func (r *run) nextGeneration(ctx context.Context) error {
	began, g := time.Now(), Generation{Number: len(r.state.Generations)}
	seed := rng.Derive(r.Seed, uint64(g.Number))
	stage := func(name string) string { return fmt.Sprintf("generation %d: %s", g.Number, name) }
	if err := r.play(ctx, stage("self-play"), g.Number, seed); err != nil {
		return err
	}
	fitted, err := r.fit(ctx, stage, g.Number, seed)
	if err != nil {
		return fmt.Errorf("generation %d: %w", g.Number, err)
	}
	g.Positions, g.LossBefore, g.LossAfter = fitted.Positions, fitted.LossBefore-fitted.LossFloor, fitted.LossAfter-fitted.LossFloor

	challenge, err := r.match(ctx, stage("match"), g.Number, r.state.Champion, openings.Selection, seed, r.MatchGames)
	if err != nil {
		return err
	}
	g.AgainstChampion, g.Promoted = challenge.Estimate, challenge.Score > 0.5
	// The same openings every time, so that the generations can be compared.
	againstStart, err := r.match(ctx, stage("against the start"), g.Number, 0, openings.Selection, r.Seed, r.MatchGames/2)
	if err != nil {
		return err
	}
	g.AgainstStart = againstStart.Estimate
	if g.Errors, err = r.exam().take(ctx, r.Judge, fitted.Weights, r.Workers); err != nil {
		return err
	}
	if g.Promoted {
		r.state.Champion, r.state.Final = g.Number, nil
	}
	g.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
	r.state.Generations = append(r.state.Generations, g)
	return r.save()
}

func (r *run) gamesDir(number int) string { return filepath.Join(r.generationDir(number), "games") }

// botOf returns spec with a generation's weights and name.
func (r *run) botOf(spec bot.Spec, number int) (bot.Spec, error) {
	weights, err := r.Features.Load(r.weightsPath(number))
	if err == nil {
		spec, err = spec.WithWeights(weights)
	}
	if err != nil {
		return bot.Spec{}, err
	}
	return spec.With("name", fmt.Sprint("generation ", number))
}

func (r *run) play(ctx context.Context, stage string, number int, seed uint64) error {
	champion, err := r.botOf(r.Player, r.state.Champion)
	if err != nil {
		return err
	}
	_, err = selfplay.Generate(ctx, r.gamesDir(number), selfplay.Options{
		Bots: []bot.Spec{champion, champion}, Games: r.Games, Seed: seed, Rules: r.Rules, Book: r.Book, Runner: r.Runner,
		Progress: r.Progress.Stage(stage),
	})
	return err
}

// fit goes on from the generation before, promoted or not: a match of this size
// misses small gains, and they add up.
func (r *run) fit(ctx context.Context, stage func(string) string, number int, seed uint64) (*fit.Result, error) {
	var window []string
	for n := max(1, number-r.Window+1); n <= number; n++ {
		window = append(window, r.gamesDir(n))
	}
	games, err := datasets.OpenAll(window...)
	if err != nil {
		return nil, err
	}
	before, err := r.Features.Load(r.weightsPath(number - 1))
	if err != nil {
		return nil, err
	}
	fitted, err := fit.Games(ctx, games, fit.Options{
		From: before, Features: r.Features, Network: !r.NoNetwork, Epochs: r.Epochs,
		Scores: *r.Scores, Tables: r.Tables, Nearby: *r.Nearby, Seed: seed, Workers: r.Workers,
		Progress: func(name string, done, total int64) { r.Progress.Report(stage(name), done, total) },
	})
	if err == nil {
		_, err = fitted.Store(r.weightsPath(number))
	}
	return fitted, err
}

func (r *run) match(ctx context.Context, stage string, newer, older int, pool openings.Pool, seed uint64, games int64) (*selfplay.MatchResult, error) {
	var bots [2]bot.Spec
	book, err := openings.Generate(openings.Options{Kind: openings.ForMatches, Pool: pool, Seed: seed, Rules: r.Rules})
	for i, number := range [...]int{newer, older} {
		if err == nil {
			bots[i], err = r.botOf(r.Judge, number)
		}
	}
	if err != nil {
		return nil, err
	}
	return selfplay.Match(ctx, bots[0], bots[1], selfplay.MatchOptions{
		Games: games, Book: book, Rules: r.Rules, Seed: seed, Runner: r.Runner,
		Progress: r.Progress.Stage(stage),
	})
}
