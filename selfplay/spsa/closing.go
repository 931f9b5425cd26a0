package spsa

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"alquerque/internal/atomicfile"
	"alquerque/internal/rng"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/stats"
)

// use is a part of a run that has openings of its own.
type use int

const (
	forTuning use = iota
	forTest
	forGain
)

// leastToSplit is the smallest book that has enough openings for all three uses.
const leastToSplit = 1000

// book returns the openings of a use. They are a share of the caller's book, or
// if that is small, all of it for the tuning and generated ones for the rest.
func (t *tuner) book(u use, seed uint64) (*openings.Book, error) {
	key := func(o openings.Opening) uint64 { return o.Position().Canonical().Key() }
	own := map[uint64]bool{}
	if t.Book != nil {
		for opening := range t.Book.All() {
			if own[key(opening)] = true; len(own) == leastToSplit {
				break
			}
		}
		switch small := len(own) < leastToSplit; {
		case small && u == forTuning:
			return t.Book, nil
		case !small:
			uses := [...]use{forTuning, forTuning, forTest, forGain}
			label := [...]string{"half for tuning", "quarter for the test", "quarter for the gain"}[u]
			return t.Book.Only(label, func(o openings.Opening) bool { return uses[rng.Derive(key(o), 1)%4] == u }), nil
		}
	}
	pool := [...]openings.Pool{openings.Training, openings.Test, openings.Selection}[u]
	book, err := openings.Generate(openings.Options{Kind: openings.ForMatches, Pool: pool, Seed: seed, Rules: t.Rules, Workers: t.Workers})
	if err != nil || t.Book == nil {
		return book, err
	}
	return book.Only("none of the tuning's", func(o openings.Opening) bool { return !own[key(o)] }), nil
}

// match plays the values of a round, counted from zero, against the starting bot.
func (t *tuner) match(ctx context.Context, index int, u use, o selfplay.MatchOptions) (_ *selfplay.MatchResult, err error) {
	name := [...]string{forTest: "test", forGain: "gain"}[u]
	o.Rules, o.Seed, o.Refereeing, o.Runner = t.Rules, t.Seed, t.Refereeing, t.Runner
	o.Progress, o.Watch = t.Progress.Stage(name), t.WatchTest
	if index > 0 {
		name, o.Seed = fmt.Sprint(name, "-", index+1), rng.Derive(t.Seed, uint64(index))
	}
	o.Dir = t.inDir(name)
	if o.Book, err = t.book(u, o.Seed); err != nil {
		return nil, err
	}
	tuned, err := withValues(t.spec, "tuned", t.state.Parameters, t.state.Rounds[index].Values)
	if err != nil {
		return nil, err
	}
	start, err := t.spec.With("name", "start")
	if err != nil {
		return nil, err
	}
	return selfplay.Match(ctx, tuned, start, o)
}

// close tests the last round, and measures the latest one that has passed. A test stops
// when it is ahead and is heeded only then, so its own Elo runs high.
func (t *tuner) close(ctx context.Context, r *Result) (err error) {
	rounds := t.state.Rounds
	last := &rounds[len(rounds)-1]
	games := t.TestGames
	if last.GamesLeft > 0 {
		games = min(games, last.GamesLeft*2/3)
	}
	if r.Test, err = t.match(ctx, len(rounds)-1, forTest, selfplay.MatchOptions{Games: games, SPRT: t.SPRT}); err != nil {
		return err
	}
	// Bounds below zero let a weaker bot pass.
	last.Passed = r.Test.Verdict == stats.Pass && (t.SPRT.Elo0 >= 0 || r.Test.EloLow > 0)
	for index, best := range slices.Backward(rounds) {
		if !best.Passed {
			continue
		}
		games := min(max(best.Games/5, 200), t.TestGames)
		if best.GamesLeft > 0 {
			games = min(games, best.GamesLeft/3)
		}
		r.Improved, r.Values = true, best.Values
		if r.Gain, err = t.match(ctx, index, forGain, selfplay.MatchOptions{Games: games}); err != nil {
			return err
		}
		if best.Effects == nil {
			if rounds[index].Effects, err = t.effects(ctx, best.Values); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil { // the bot is good all the same
				r.Warnings = append(r.Warnings, "Which changes mattered is not known: "+firstLine(err.Error()))
			}
		}
		r.Effects = rounds[index].Effects
		break
	}
	if last.Seconds == 0 {
		last.Seconds = t.spent().Seconds()
	}
	return nil
}

// handedBack returns the bot with these values, or for nil the starting one.
func (t *tuner) handedBack(values []float64) (bot.Spec, error) {
	if values == nil {
		return t.spec.With("name", "tuned")
	}
	return withValues(t.spec, "tuned", t.state.Parameters, values)
}

// saveBot puts the result in the first file that is missing or holds a result of this run.
// Another bot there may be the user's own work, and is kept.
func (t *tuner) saveBot(r *Result) error {
	results := [][]float64{nil}
	for _, round := range t.state.Rounds {
		if round.Passed {
			results = append(results, round.Values)
		}
	}
	r.File = t.inDir(botFile)
	isResult := func(values []float64) bool {
		spec, err := t.handedBack(values)
		return err == nil && holds(r.File, spec)
	}
	for n := 2; exists(r.File) && !slices.ContainsFunc(results, isResult); n++ {
		r.File = t.inDir(fmt.Sprintf("tuned-%d.toml", n))
	}
	if r.File != t.inDir(botFile) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s holds another bot, and is left as it is. The bot to use is %s.", t.inDir(botFile), r.File))
	}
	if holds(r.File, r.Tuned) {
		return nil // with any comments that the user added
	}
	return r.Tuned.Save(r.File)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func holds(path string, spec bot.Spec) bool {
	there, err := bot.ParseWith(path, spec)
	if err != nil {
		return false
	}
	// Saving rewrites a spec's paths, so only two saved bots can be compared.
	scratch := filepath.Join(filepath.Dir(path), ".compared.toml")
	defer atomicfile.Remove(scratch)
	if err := spec.Save(scratch); err != nil {
		return false
	}
	saved, err := bot.ParseWith(scratch, spec)
	return err == nil && there.Describe() == saved.Describe()
}
