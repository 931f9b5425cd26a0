// Package spsa tunes a bot's numeric settings by playing games: simultaneous
// perturbation stochastic approximation. Each iteration plays a bot with every
// value shifted one way against a bot shifted the other way, and moves the values
// towards the winner.
package spsa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/internal/atomicfile"
	"alquerque/internal/progress"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/stats"
)

// The values of zero [Options].
const (
	DefaultGames     = 10_000
	DefaultBatch     = 16
	DefaultTestGames = 20_000
)

// botFile is the name of the tuned bot in a run's folder.
const botFile = "tuned.toml"

// Options says how to tune. The zero value works.
type Options struct {
	// Games is the length of the tuning, and Batch that of an iteration, whose
	// games can be played at once. Both are rounded up to whole pairs.
	Games, Batch int64
	// Rate is the final learning rate. Zero means 0.5/√pairs, with which chance
	// moves a value by about one step, however long the run.
	Rate float64
	// SPRT is the closing test, and TestGames the most it may play. Nil means
	// bounds of 0 and 10 normalized Elo.
	SPRT      *stats.SPRT
	TestGames int64
	// Book serves the tuning and the test. If it is nil, they get generated
	// openings that do not overlap.
	Book  *openings.Book
	Rules game.Rules
	Seed  uint64
	// Refereeing adds a clock, adjudication and a protocol log. Its Clocks must be empty.
	Refereeing selfplay.Refereeing
	// Runner is nil for this machine.
	Runner selfplay.Runner
	// Dir, unless empty, keeps the datasets "games" and "test" and
	// the bot tuned.toml. A run that was cut short goes on from there.
	Dir string
	// Progress, unless nil, is told the games played and planned, of the tuning and then of the test.
	Progress progress.Func
	// Watch, unless nil, is shown the values after each iteration.
	Watch func(values []float64)
	// WatchTest is the test's [selfplay.MatchOptions.Watch].
	WatchTest func(*selfplay.MatchResult)
}

// Result is the outcome of tuning.
type Result struct {
	Parameters []Parameter `json:"parameters"`
	// Values holds the tuned value of each parameter.
	Values []float64 `json:"values"`
	// Tuned is the bot with those values.
	Tuned bot.Spec `json:"-"`
	// File is where Tuned was saved, if the run has a folder. It is tuned.toml there,
	// unless that holds another bot.
	File  string `json:"file,omitempty"`
	Games int64  `json:"games"`
	// Path holds the values at the start and after each iteration.
	Path []Waypoint `json:"-"`
	// Warnings says in sentences what limits the result. The test has its own.
	Warnings []string `json:"warnings"`
	// Test is the match of the tuned bot against the one it started as.
	Test *selfplay.MatchResult `json:"test"`
}

// Waypoint is where the values stood after some games.
type Waypoint struct {
	Games  int64
	Values []float64
}

// Tune looks for better values of a bot's parameters, and then tests them
// against the starting values. The same seed gives the same values with any
// number of workers, if the bot's play does not depend on time.
func Tune(ctx context.Context, spec bot.Spec, parameters []Parameter, options Options) (*Result, error) {
	if spec.Kind() == "" {
		return nil, errors.New("the bot to tune is a zero Spec: make it with bot.Parse")
	}
	options = options.withDefaults()
	if err := options.check(parameters); err != nil {
		return nil, err
	}
	t := &tuner{Options: options, spec: spec, walk: newWalk(parameters, options.Games/2, options.Rate, options.Seed)}
	start, err := withValues(spec, "start", parameters, t.walk.values)
	if err != nil {
		return nil, err
	}
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	result := &Result{Parameters: parameters, Values: t.walk.rounded(), Games: options.Games, Path: t.path, Warnings: t.warnings()}
	if result.Tuned, err = withValues(spec, "tuned", parameters, result.Values); err != nil {
		return nil, err
	}
	if err := result.save(options); err != nil {
		return nil, err
	}
	result.Test, err = selfplay.Match(ctx, result.Tuned, start, selfplay.MatchOptions{
		Games: options.TestGames, SPRT: options.SPRT, Book: options.Book, Rules: options.Rules, Seed: options.Seed,
		Refereeing: options.Refereeing, Runner: options.Runner, Dir: options.inDir("test"),
		Progress: options.Progress.Stage("test"), Watch: options.WatchTest,
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// save puts the tuned bot in the first file that is missing or holds it already.
// Another bot there may be the user's own work, and is kept.
func (r *Result) save(o Options) error {
	if o.Dir == "" {
		return nil
	}
	r.File = o.inDir(botFile)
	for n := 2; holdsAnotherBot(r.File, r.Tuned); n++ {
		r.File = o.inDir(fmt.Sprintf("tuned-%d.toml", n))
	}
	if r.File != o.inDir(botFile) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s holds another bot, and is left as it is. The tuned bot is %s.", o.inDir(botFile), r.File))
	}
	if _, err := os.Lstat(r.File); err == nil {
		return nil
	}
	return r.Tuned.Save(r.File)
}

func holdsAnotherBot(path string, tuned bot.Spec) bool {
	if _, err := os.Lstat(path); err != nil {
		return false
	}
	there, err := bot.Parse(path)
	if err != nil {
		return true
	}
	// Saving rewrites a spec's paths, so only two saved bots can be compared.
	scratch := filepath.Join(filepath.Dir(path), ".compared.toml")
	defer atomicfile.Remove(scratch)
	if err := tuned.Save(scratch); err != nil {
		return true
	}
	saved, err := bot.Parse(scratch)
	return err != nil || there.Describe() != saved.Describe()
}

func (o Options) withDefaults() Options {
	o.Games, o.Batch = cmp.Or(o.Games+o.Games%2, DefaultGames), cmp.Or(o.Batch+o.Batch%2, DefaultBatch)
	o.Rate = cmp.Or(o.Rate, 0.5/math.Sqrt(float64(o.Games/2)))
	o.SPRT, o.TestGames = cmp.Or(o.SPRT, &stats.SPRT{Elo1: 10}), cmp.Or(o.TestGames, DefaultTestGames)
	if o.Runner == nil {
		o.Runner = selfplay.Local{}
	}
	return o
}

func (o Options) check(parameters []Parameter) error {
	if len(parameters) == 0 {
		return errors.New("there are no parameters to tune")
	}
	for i, p := range parameters {
		if slices.ContainsFunc(parameters[:i], func(other Parameter) bool { return strings.EqualFold(other.Name, p.Name) }) {
			return fmt.Errorf("the parameter %s is given twice", p.Name)
		}
		if err := p.check(); err != nil {
			return fmt.Errorf("parameter %s: %w", p.Name, err)
		}
	}
	if len(o.Refereeing.Clocks) > 0 {
		return errors.New("both sides of a tuning game need the same clock")
	}
	if o.Games < 0 || o.Batch < 0 || o.TestGames < 0 {
		return errors.New("a number of games is negative")
	}
	if !(o.Rate > 0 && o.Rate <= 1) {
		return fmt.Errorf("the rate is %g (accepted: above 0, up to 1)", o.Rate)
	}
	return errors.Join(o.Rules.Validate(), o.SPRT.Validate(), o.checkBotFile())
}

// checkBotFile keeps a run from replacing a bot file that it did not write.
func (o Options) checkBotFile() error {
	_, noBot := os.Stat(o.inDir(botFile))
	if _, noGames := os.Stat(o.inDir("games")); noBot == nil && noGames != nil {
		return fmt.Errorf("%s exists and is not from a tuning run in this folder: choose another folder", o.inDir(botFile))
	}
	return nil
}

func (o Options) inDir(name string) string {
	if o.Dir == "" {
		return ""
	}
	return filepath.Join(o.Dir, name)
}
