package spsa

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/internal/runstore"
	"alquerque/selfplay/openings"
)

// tuner plays a walk's games. The values follow from the survey and the results
// alone, so a run finds them again by replaying the stored games.
type tuner struct {
	Options
	spec bot.Spec
	// asked holds the parameters that the caller named.
	asked []Parameter
	state state
	// began is when the run would have begun, had it never been stopped.
	began time.Time

	walk     *walk
	forfeits forfeits
	standby  *selfplay.Standby
	// played counts the games that were not replayed, and playing is their time.
	played  int64
	playing time.Duration
}

func (t *tuner) spent() time.Duration { return time.Since(t.began) }

func (t *tuner) setup(bots []bot.Spec) selfplay.Setup {
	return selfplay.Setup{Bots: bots, Rules: t.Rules, Seed: t.Seed, Refereeing: t.Refereeing, Standby: t.standby}
}

// tune brings the walk to the end of the state's last round, which it adds if there is more to do.
func (t *tuner) tune(ctx context.Context, book *openings.Book) error {
	settings := datasets.Settings{
		Kind: "tune", Plan: t.plan(), Rules: t.Rules, Seed: t.Seed, Openings: book.String(),
		Clock: t.Refereeing.Clock.String(), Refereeing: t.Refereeing.String(), Signature: selfplay.Signature(),
	}
	if t.Dir != "" {
		var err error
		if settings.Bots, err = bot.IdentifyAll(ctx, t.spec); err != nil {
			return err
		}
	}
	return runstore.With(t.inDir(gamesFolder), settings, func(store *runstore.Store) error {
		stored, err := store.Skip(0)
		if err != nil {
			return err
		}
		if err := t.prepare(ctx, book, stored); err != nil {
			return err
		}
		if !t.state.Restarts {
			t.standby = &selfplay.Standby{}
			defer t.standby.Close()
		}
		return t.iterate(ctx, store, book, stored)
	})
}

// plan says in the dataset how the bot is varied.
func (t *tuner) plan() string {
	plan := fmt.Sprintf("batches of %d", t.Batch)
	if t.Rate > 0 {
		plan += fmt.Sprintf(" at rate %.6g", t.Rate)
	}
	for _, p := range t.asked {
		plan += fmt.Sprintf(", %s=%g:%g:%g", p.Name, p.Min, p.Max, p.Step)
	}
	return plan
}

// prepare reads or makes the survey, and starts the walk.
func (t *tuner) prepare(ctx context.Context, book *openings.Book, stored int64) (err error) {
	if stored > 0 {
		err = t.load()
	} else if t.state.Survey, err = t.survey(ctx, book); err == nil {
		err = t.save()
	}
	if err != nil {
		return err
	}
	adapts := make([]bool, len(t.state.Parameters))
	for i := range adapts {
		adapts[i] = i >= len(t.asked) || t.asked[i].Step == 0
	}
	t.walk = newWalk(t.state.Parameters, adapts, t.Rate, t.Seed)
	if t.Surveyed != nil {
		t.Surveyed(t.state.Survey)
	}
	return nil
}

func (t *tuner) iterate(ctx context.Context, store *runstore.Store, book *openings.Book, stored int64) error {
	nextFixture, stop := iter.Pull(selfplay.Pairs(book.Endless(), 0, math.MaxInt64))
	defer stop()
	spoiled := 0 // iterations in a row without a pair that counts
	step := func(until, planned int64) error {
		const mostSpoiled = 30
		trial, counted := t.walk.propose(min(t.Batch/2, until-t.walk.done)), t.walk.counted
		fixtures := make([]selfplay.Fixture, 2*trial.pairs)
		for i := range fixtures {
			fixtures[i], _ = nextFixture()
		}
		if err := t.play(ctx, store, trial, fixtures); err != nil {
			return err
		}
		if spoiled++; t.walk.counted > counted {
			spoiled = 0
		} else if spoiled == mostSpoiled {
			return fmt.Errorf("the bot fails too often to be tuned; first in %s", t.forfeits.first)
		}
		if t.Watch != nil {
			t.Watch(t.walk.values)
		}
		t.Progress.Report("tune", 2*t.walk.done, 2*max(planned, t.walk.done))
		return ctx.Err()
	}
	for _, r := range t.state.Rounds {
		for t.walk.done < r.Games/2 {
			if err := step(r.Games/2, r.Games/2); err != nil {
				return err
			}
		}
	}
	if !t.wantsRound() {
		return nil
	}
	// A quarter of the time is kept for the closing matches.
	last := t.state.last()
	deadline := t.Time - (t.Time-seconds(last.Seconds))/4
	planned, until := max(t.walk.leastPairs(), last.Games), int64(math.MaxInt64)
	if t.Games > 0 {
		planned = max(t.Games, stored+1) / 2
		until = planned
	}
	for {
		if err := step(until, planned); err != nil {
			return err
		}
		var stop Stop
		switch reached := t.walk.done >= planned; {
		case reached && t.Games > 0:
			stop = OutOfGames
		case reached && t.walk.settled() && 2*t.walk.done >= stored:
			stop = Settled
		case t.Time > 0 && t.played > 0 && t.spent()+t.timeFor(t.Batch) > deadline:
			stop = OutOfTime
		case reached:
			planned += planned / 4
		}
		if stop != "" {
			t.addRound(stop)
			return nil
		}
	}
}

// timeFor returns how long some games take.
func (t *tuner) timeFor(games int64) time.Duration {
	return t.playing / time.Duration(t.played) * time.Duration(games)
}

// play plays or replays an iteration, and advances the walk.
func (t *tuner) play(ctx context.Context, store *runstore.Store, trial trial, fixtures []selfplay.Fixture) error {
	leads, failed, taken := make([]float64, trial.pairs), [2]bool{}, 0
	var storeErr error
	take := func(g *datasets.Game) error {
		lead := 2*g.Result.Score(game.Side(g.ID%2)) - 1
		if g.Forfeited() {
			loser := int(lead+1) / 2
			if t.forfeits.games++; t.forfeits.games == 1 {
				t.forfeits.first = fmt.Sprintf("game %d, with %s: %s", g.ID, settingsText(t.walk.parameters, trial.sides[loser]), firstLine(g.Note))
			}
			failed[loser], lead = true, math.NaN()
		}
		leads[taken/2] += lead
		taken++
		storeErr = store.Add(g)
		return storeErr
	}
	if _, err := store.Replay(ctx, len(fixtures), take); err != nil {
		return err
	}
	if began, missing := time.Now(), fixtures[taken:]; len(missing) > 0 {
		plus, errPlus := withValues(t.spec, sideNames[0], t.walk.parameters, trial.sides[0])
		minus, errMinus := withValues(t.spec, sideNames[1], t.walk.parameters, trial.sides[1])
		err := cmp.Or(errPlus, errMinus)
		if err == nil {
			err = t.Runner.Play(ctx, t.setup([]bot.Spec{plus, minus}), slices.Values(missing), take)
		}
		if err != nil && storeErr == nil && ctx.Err() == nil {
			err = t.forfeitIfRefused(ctx, trial, fixtures[taken:], take, err)
		}
		if err != nil {
			return err
		}
		t.played, t.playing = t.played+int64(len(missing)), t.playing+time.Since(began)
	}
	t.walk.advance(trial, slices.DeleteFunc(leads, math.IsNaN))
	if loser := slices.Index(failed[:], true); failed[0] != failed[1] {
		t.forfeits.blame(t.walk.parameters, forfeitCase{trial.sides[loser], trial.sides[1-loser]})
	}
	return nil
}

var sideNames = [2]string{"plus", "minus"}

// forfeitIfRefused gives the games to the other side, if the runner failed because
// the bot starts with its own values but not with one side's. Otherwise it returns failure.
func (t *tuner) forfeitIfRefused(ctx context.Context, trial trial, fixtures []selfplay.Fixture, take func(*datasets.Game) error, failure error) error {
	start := func(values []float64) error {
		spec, err := withValues(t.spec, "start", t.walk.parameters, values)
		if err != nil {
			return err
		}
		player, err := spec.New(t.Rules)
		if err != nil {
			return err
		}
		defer player.Close()
		return player.NewGame(ctx, 0)
	}
	for side, values := range trial.sides {
		refusal := start(values)
		if refusal == nil || start(starts(t.walk.parameters)) != nil {
			continue
		}
		for _, f := range fixtures {
			g := &datasets.Game{
				ID: f.ID, Pair: f.Pair, Black: sideNames[f.Black], White: sideNames[f.White], Start: f.Opening.Start, Moves: f.Opening.Moves,
				OpeningPlies: len(f.Opening.Moves), Result: game.BlackWins, Ending: datasets.Crash, Note: refusal.Error(),
			}
			if f.Black == side {
				g.Result = game.WhiteWins
			}
			if err := take(g); err != nil {
				return err
			}
		}
		return nil
	}
	return failure
}
