// Package spsa tunes a bot's numeric settings by playing games: simultaneous
// perturbation stochastic approximation. Each iteration plays a bot with every
// value shifted one way against a bot shifted the other way, and moves the values
// towards the winner. A survey before the games finds what to tune and how far to
// shift it, and a test after them decides whether the new values are kept.
package spsa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/stats"
)

// The values of zero [Options].
const (
	DefaultBatch     = 16
	DefaultTestGames = 20_000
)

// Options says how to tune. The zero value works, and tunes until gains end.
type Options struct {
	// Games, unless zero, is the length of the tuning, and Batch that of an iteration,
	// whose games can be played at once. Both are rounded up to whole pairs.
	Games, Batch int64
	// Time, unless zero, ends the run sooner. It includes the closing matches, and earlier calls with the same Dir.
	Time time.Duration
	// Rate, unless zero, is a learning rate in place of the one that falls as the run goes on.
	Rate float64
	// SPRT is the closing test, and TestGames the most it may play. Nil means
	// bounds of 0 and 10 normalized Elo.
	SPRT      *stats.SPRT
	TestGames int64
	// Book is nil for generated openings. The closing matches never use the tuning's.
	Book  *openings.Book
	Rules game.Rules
	Seed  uint64
	// Refereeing adds a clock, adjudication and a protocol log. Its Clocks must be empty.
	Refereeing selfplay.Refereeing
	// Runner is nil for this machine. The survey always runs here, on Workers cores; zero means all.
	Runner  selfplay.Runner
	Workers int
	// Dir, unless empty, keeps the games and the bot tuned.toml. A run that was cut
	// short goes on from there, and so does a finished one with more Games or Time.
	Dir string
	// Progress, unless nil, is told of the stages "steps", "tune", "test", "gain" and "effects".
	Progress progress.Func
	// Surveyed, unless nil, is shown what will be tuned.
	Surveyed func(Survey)
	// Watch, unless nil, is shown the values after each iteration, and must not keep or change them.
	Watch func(values []float64)
	// WatchTest is the [selfplay.MatchOptions.Watch] of the closing matches.
	WatchTest func(*selfplay.MatchResult)
}

// Result is the outcome of tuning.
type Result struct {
	// Tuned is the bot to use. Unless Improved, it plays as the starting one does.
	Tuned    bot.Spec `json:"-"`
	Improved bool     `json:"improved"`
	// File is where Tuned was saved, if the run has a folder. It is tuned.toml there,
	// unless that holds another bot.
	File string `json:"file,omitempty"`
	// Survey has the steps and ranges as they were at the end.
	Survey
	// Values holds Tuned's value of each parameter, and Tested those at which the tuning ended.
	Values []float64 `json:"values"`
	Tested []float64 `json:"tested"`
	// Effects, if Improved, holds the share of Tuned's moves that change when each value alone goes back to its start.
	Effects []float64 `json:"effects"`
	Games   int64     `json:"games"`
	Stop    Stop      `json:"stop"`
	// Path holds the values at the start and after each iteration.
	Path []Waypoint `json:"-"`
	// Warnings says in sentences what limits the result. The matches have their own.
	Warnings []string `json:"warnings"`
	// Test is the match of the Tested values against the starting bot. Its Elo runs high if it passes.
	Test *selfplay.MatchResult `json:"test"`
	// Gain, if Improved, measures Tuned against the starting bot in games that decided nothing.
	Gain *selfplay.MatchResult `json:"gain"`
}

// Tune looks for better values of a bot's parameters, and keeps them if they pass
// a test against the starting bot. Without parameters, it chooses them itself. The
// same seed gives the same values with any number of workers, if neither the bot's
// play nor the length of the run depends on time.
func Tune(ctx context.Context, spec bot.Spec, parameters []Parameter, options Options) (*Result, error) {
	if spec.Kind() == "" {
		return nil, errors.New("the bot to tune is a zero Spec: make it with bot.Parse")
	}
	t := &tuner{Options: options.withDefaults(), spec: spec, asked: parameters, began: time.Now()}
	if err := t.check(parameters); err != nil {
		return nil, err
	}
	book, err := t.book(forTuning, t.Seed)
	if err != nil {
		return nil, err
	}
	var result *Result
	if err = t.tune(ctx, book.Shuffled(t.Seed)); err == nil {
		result, err = t.conclude(ctx)
	}
	if t.walk != nil { // the time counts even if the run was stopped
		err = cmp.Or(err, t.save())
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (t *tuner) conclude(ctx context.Context) (_ *Result, err error) {
	last := t.state.last()
	r := &Result{
		Survey: t.state.Survey, Tested: last.Values, Games: last.Games, Stop: last.Stop,
		Path: t.walk.path, Warnings: t.warnings(),
	}
	r.Parameters, r.Remarks = t.walk.parameters, nil
	if err := t.save(); err != nil {
		return nil, err
	}
	if err := t.close(ctx, r); err != nil {
		return nil, err
	}
	if r.Tuned, err = t.handedBack(r.Values); err != nil {
		return nil, err
	}
	if !r.Improved {
		r.Values = starts(r.Parameters)
	}
	if t.Dir == "" {
		return r, nil
	}
	return r, t.saveBot(r)
}

func (t *tuner) warnings() []string {
	lines := append([]string{}, t.state.Remarks...)
	for i, p := range t.walk.parameters {
		if warning := p.Warning(); warning != "" {
			lines = append(lines, warning)
		}
		if x := t.state.last().Values[i]; min(x-p.Min, p.Max-x) < p.Step/4 && math.Abs(x-p.Start) > p.Step/4 && x != 0 {
			lines = append(lines, fmt.Sprintf("%s ended at the edge of its range, so a better value may lie beyond.", p.Name))
		}
	}
	return append(lines, t.forfeits.warnings()...)
}

func (o Options) withDefaults() Options {
	o.Games, o.Batch = o.Games+o.Games%2, cmp.Or(o.Batch+o.Batch%2, DefaultBatch)
	o.SPRT, o.TestGames = cmp.Or(o.SPRT, &stats.SPRT{Elo1: 10}), cmp.Or(o.TestGames, DefaultTestGames)
	if o.Runner == nil {
		o.Runner = selfplay.Local{Workers: o.Workers}
	}
	return o
}

func (o Options) check(parameters []Parameter) error {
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
	if o.Games < 0 || o.Batch < 0 || o.TestGames < 0 || o.Time < 0 {
		return errors.New("a number of games or the time is negative")
	}
	if !(o.Rate >= 0 && o.Rate <= 1) {
		return fmt.Errorf("the rate is %g (accepted: above 0, up to 1)", o.Rate)
	}
	return errors.Join(o.Rules.Validate(), o.SPRT.Validate(), o.checkFolder())
}

// checkFolder keeps a run from replacing a file that it did not write.
func (o Options) checkFolder() error {
	for _, name := range []string{botFile, stateFile} {
		if exists(o.inDir(name)) && !exists(o.inDir(gamesFolder)) {
			return fmt.Errorf("%s exists and is not from a tuning run in this folder: choose another folder", o.inDir(name))
		}
	}
	return nil
}

func (o Options) inDir(name string) string {
	if o.Dir == "" {
		return ""
	}
	return filepath.Join(o.Dir, name)
}
