// Package compare tests a new version of a bot against an old one, and names the cause
// of a regression. A finding fails only on what the new bot does and the old one does not.
// docs/reference/compare.md gives the method.
package compare

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"alquerque/datasets"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check"
	"alquerque/selfplay/suite"
	"alquerque/solver"
	"alquerque/stats"
)

// Options says how to compare two bots. Only Tables must be set.
type Options struct {
	// MatchOptions' Rules, Seed and Progress serve the questions too. A nil SPRT means [DefaultSPRT].
	selfplay.MatchOptions
	// Tables give the truth about the bots' claims.
	Tables *solver.Tables
	// Positions is about the number that each bot is asked for a finding; zero means DefaultPositions.
	Positions int
	// Workers is the number of copies of a bot that answer questions; zero means one for each core.
	Workers int
}

// DefaultPositions takes a bot of 2,000 nodes some seconds.
const DefaultPositions = 6000

// DefaultSPRT is the test of strength. Its Beta is most of the chance that a comparison fails a harmless change.
var DefaultSPRT = stats.SPRT{Elo0: -20, Alpha: 0.05, Beta: 0.01}

// Kind names a finding.
type Kind string

// The kinds, in the order of a result.
const (
	Rules         Kind = "rules"
	Claims        Kind = "claims"
	Repeatability Kind = "repeatability"
	Symmetry      Kind = "symmetry"
	Speed         Kind = "speed"
	Strength      Kind = "strength"
)

// Finding is the verdict on one kind of regression.
type Finding struct {
	Kind    Kind         `json:"kind"`
	Status  check.Status `json:"status"`
	Summary string       `json:"summary"`
	// Cause is the likely cause of a failure, and Example its smallest case, if it has one.
	Cause   string         `json:"cause,omitempty"`
	Example *check.Failure `json:"example,omitempty"`
	// Remarks tell of faults that fail nothing, mostly because the old bot has them too.
	Remarks []string `json:"remarks,omitempty"`
}

// Result is a comparison from the side of the new bot.
type Result struct {
	// Verdict is Fail if any finding fails, and else Undecided if strength is inconclusive.
	Verdict  stats.Verdict `json:"verdict"`
	New      datasets.Bot  `json:"new"`
	Old      datasets.Bot  `json:"old"`
	Findings []Finding     `json:"findings"`
	Change   Change        `json:"change"`
	// Match and Suite are nil if the new bot was too broken to play.
	Match *selfplay.MatchResult `json:"match,omitempty"`
	Suite *suite.Comparison     `json:"suite,omitempty"`
}

// Failed lists the kinds of the findings that failed.
func (r *Result) Failed() (kinds []Kind) {
	for _, f := range r.Findings {
		if f.Status == check.Fail {
			kinds = append(kinds, f.Kind)
		}
	}
	return kinds
}

// comparison is a run in progress.
type comparison struct {
	Options
	Result
	newer, older *subject
	// surveyed holds each subject's answers to the survey, game by game.
	surveyed map[*subject][]answers
	pace     pace
}

// Run compares two bots. What the new one does wrong is in the result; an error means
// that a bot or the folder cannot be used, or that ctx has ended.
func Run(ctx context.Context, newBot, oldBot bot.Spec, options Options) (*Result, error) {
	c, err := newComparison(newBot, oldBot, options)
	if err != nil {
		return nil, err
	}
	rules, err := c.checkRules(ctx)
	if err != nil {
		return nil, err
	}
	asked, err := c.askAll(ctx)
	if rules.Status != check.Fail {
		c.judgeForfeits(ctx, &rules)
	}
	broken := err != nil && rules.Status == check.Fail
	if ctx.Err() != nil || err != nil && !broken && !errors.Is(err, errForfeits) {
		return nil, cmp.Or(ctx.Err(), err)
	}
	reason := "Not tried: a bot failed to answer too often."
	c.Findings = append([]Finding{rules}, asked...)
	for _, kind := range []Kind{Claims, Repeatability, Symmetry, Speed, Strength}[len(asked):] {
		c.Findings = append(c.Findings, Finding{Kind: kind, Status: check.Inconclusive, Summary: reason})
	}
	if !broken {
		if err := c.play(ctx, err == nil); err != nil {
			return nil, err
		}
	}
	if claims := c.finding(Claims); claims.Status == check.Fail && rules.Status == check.Fail {
		claims.Cause += " Mend the rules first: a broken rule makes claims false too."
	}
	switch c.Verdict = stats.Pass; {
	case len(c.Failed()) > 0:
		c.Verdict = stats.Fail
	case c.finding(Strength).Status != check.Pass:
		c.Verdict = stats.Undecided
	}
	return &c.Result, nil
}

func newComparison(newBot, oldBot bot.Spec, options Options) (*comparison, error) {
	if options.Tables == nil {
		return nil, errors.New("a comparison needs endgame tables")
	}
	options.Positions, options.SPRT = cmp.Or(options.Positions, DefaultPositions), cmp.Or(options.SPRT, &DefaultSPRT)
	bots := bot.Distinct(newBot, oldBot)
	c := &comparison{Options: options, newer: newSubject(bots[0], options.Rules), older: newSubject(bots[1], options.Rules)}
	c.New, c.Old = bots[0].Describe(), bots[1].Describe()
	return c, options.SPRT.Validate()
}

func (c *comparison) subjects() []*subject { return []*subject{c.newer, c.older} }

func (c *comparison) timed() bool { return GoesByTime(c.newer.spec) || GoesByTime(c.older.spec) }

func (c *comparison) finding(kind Kind) *Finding {
	return &c.Findings[slices.IndexFunc(c.Findings, func(f Finding) bool { return f.Kind == kind })]
}

// askAll returns the findings that rest on questions, or those before an error.
func (c *comparison) askAll(ctx context.Context) (findings []Finding, err error) {
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	for _, ask := range []func(context.Context) (Finding, error){c.claims, c.repeatability, c.symmetry} {
		f, err := ask(ctx)
		if err != nil {
			return findings, err
		}
		findings = append(findings, f)
	}
	return findings, nil
}
