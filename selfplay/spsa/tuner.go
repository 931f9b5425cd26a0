package spsa

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/internal/runstore"
	"alquerque/selfplay/openings"
)

// tuner plays a walk's games. The values follow from the results alone, so a
// run with the same options finds them again by replaying the stored games.
type tuner struct {
	Options
	spec         bot.Spec
	walk         *walk
	path         []Waypoint
	forfeits     int
	firstForfeit string
}

func (t *tuner) run(ctx context.Context) (err error) {
	book := t.Book
	if book == nil {
		book, err = openings.Generate(openings.Options{Kind: openings.ForMatches, Pool: openings.Training, Seed: t.Seed, Rules: t.Rules})
		if err != nil {
			return err
		}
	}
	book = book.Shuffled(t.Seed)
	tuned, err := t.spec.Identify(ctx)
	if err != nil {
		return err
	}
	return runstore.With(t.inDir("games"), t.settings(tuned, book), func(store *runstore.Store) error { return t.iterate(ctx, store, book) })
}

func (t *tuner) iterate(ctx context.Context, store *runstore.Store, book *openings.Book) error {
	nextFixture, stop := iter.Pull(selfplay.Pairs(book.Endless(), 0, t.Games))
	defer stop()
	t.recordValues()
	for t.walk.done < t.walk.total && ctx.Err() == nil {
		trial := t.walk.propose(t.Batch / 2)
		fixtures := make([]selfplay.Fixture, 2*trial.pairs)
		for i := range fixtures {
			fixtures[i], _ = nextFixture()
		}
		leads, err := t.play(ctx, store, trial, fixtures)
		if err != nil {
			return err
		}
		t.walk.advance(trial, leads)
		t.recordValues()
	}
	return ctx.Err()
}

func (t *tuner) settings(tuned datasets.Bot, book *openings.Book) datasets.Settings {
	plan := fmt.Sprintf("%d games in batches of %d at rate %.6g", t.Games, t.Batch, t.Rate)
	for _, p := range t.walk.parameters {
		plan += fmt.Sprintf(", %s=%g:%g:%g", p.Name, p.Min, p.Max, p.Step)
	}
	return datasets.Settings{
		Kind: "tune", Plan: plan, Rules: t.Rules, Seed: t.Seed, Bots: []datasets.Bot{tuned},
		Openings: book.String(), Clock: t.Refereeing.Clock.String(), Refereeing: t.Refereeing.String(), Signature: selfplay.Signature(),
	}
}

func (t *tuner) recordValues() {
	here := Waypoint{2 * t.walk.done, slices.Clone(t.walk.values)}
	t.path = append(t.path, here)
	if t.Watch != nil {
		t.Watch(here.Values)
	}
	t.Progress.Report("tune", here.Games, t.Games)
}

// play returns the plus side's wins less its losses in each pair.
func (t *tuner) play(ctx context.Context, store *runstore.Store, trial trial, fixtures []selfplay.Fixture) (leads []float64, err error) {
	leads = make([]float64, trial.pairs)
	take := func(g *datasets.Game) error {
		leads[g.Pair%trial.pairs] += 2*g.Result.Score(game.Side(g.ID%2)) - 1
		if g.Forfeited() {
			t.forfeits++
			if t.forfeits == 1 {
				cause, _, _ := strings.Cut(g.Note, "\n")
				t.firstForfeit = fmt.Sprintf("game %d: %s", g.ID, cause)
			}
		}
		return store.Add(g)
	}
	stored, err := store.Replay(ctx, len(fixtures), take)
	if err != nil || stored == len(fixtures) {
		return leads, err
	}
	plus, errPlus := withValues(t.spec, "plus", t.walk.parameters, trial.plus)
	minus, errMinus := withValues(t.spec, "minus", t.walk.parameters, trial.minus)
	if err := errors.Join(errPlus, errMinus); err != nil {
		return nil, err
	}
	setup := selfplay.Setup{Bots: []bot.Spec{plus, minus}, Rules: t.Rules, Seed: t.Seed, Refereeing: t.Refereeing}
	return leads, t.Runner.Play(ctx, setup, slices.Values(fixtures[stored:]), take)
}

func (t *tuner) warnings() []string {
	lines := []string{}
	for i, p := range t.walk.parameters {
		if warning := p.Warning(); warning != "" {
			lines = append(lines, warning)
		}
		if x := t.walk.values[i]; min(x-p.Min, p.Max-x) < p.Step/2 {
			lines = append(lines, fmt.Sprintf("%s ended at the edge of its range, so a better value may lie beyond.", p.Name))
		}
	}
	if t.forfeits > 0 {
		lines = append(lines, fmt.Sprintf("Forfeits decided %d of the tuning games; first in %s", t.forfeits, t.firstForfeit))
	}
	if t.Book != nil {
		lines = append(lines, "The test used the same openings as the tuning, so it may flatter the result.")
	}
	return lines
}
