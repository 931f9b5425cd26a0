package scaling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"alquerque/datasets"
	"alquerque/internal/atomicfile"
	"alquerque/internal/textfile"
	"alquerque/selfplay/bot"
)

const (
	planFile    = "scaling.json"
	planFormat  = "alquerque-scaling-plan"
	planVersion = 1
	mostBudgets = 16
)

// plan holds all that timings decided. It is stored, so that a run resumes with the
// same games and ends with the same figures.
type plan struct {
	Format  string  `json:"format"`
	Version int     `json:"version"`
	Request request `json:"request"`
	Curves  []curve `json:"curves"`
	// Games is the number for each pairing, unless a later call asks for another.
	Games int64 `json:"games"`
	// TimedGames is how many the dataset held when the costs were measured. Until then they are estimates.
	TimedGames int `json:"timed_games"`

	path string
	// players are the bots at their budgets, in the order of the tournament.
	players []bot.Spec
}

// request is what the budgets were chosen for.
type request struct {
	Bots    []datasets.Bot `json:"bots"`
	From    time.Duration  `json:"from_ns"`
	To      time.Duration  `json:"to_ns"`
	Budgets [][]string     `json:"budgets,omitempty"`
}

type curve struct {
	Limit   string `json:"limit"`
	Budgets []step `json:"budgets"`
	name    string
}

type step struct {
	Value string `json:"value"`
	// Place runs from 0 at the cheapest budget to 1 at the dearest, and decides who meets whom.
	Place float64 `json:"place"`
	Cost
	spec bot.Spec
}

// openPlan returns the plan of the games in dir. If there are none yet, it makes one.
func openPlan(ctx context.Context, dir string, bots []bot.Spec, o Options) (*plan, error) {
	asked := request{From: o.From, To: o.To, Budgets: o.Budgets}
	for _, spec := range bots {
		b, err := spec.Identify(ctx)
		if err != nil {
			return nil, err
		}
		asked.Bots = append(asked.Bots, b)
	}
	p := &plan{Format: planFormat, Version: planVersion, Request: asked, path: filepath.Join(dir, planFile)}
	games, err := datasets.Open(GamesDir(dir))
	switch isNew := errors.Is(err, fs.ErrNotExist) || err == nil && games.Len() == 0; {
	case isNew && o.Budgets != nil:
		err = p.take(bots, o.Budgets)
	case isNew:
		err = p.choose(ctx, bots, o)
	case err == nil:
		err = p.load(asked)
	}
	if err != nil {
		return nil, err
	}
	if err := p.makePlayers(bots); err != nil {
		return nil, err
	}
	p.Games = cmp.Or(p.Games, o.Games, p.suitableGames())
	return p, p.save()
}

func (p *plan) save() error { return atomicfile.WriteJSON(p.path, p) }

func (p *plan) load(asked request) error {
	text, err := textfile.Read(p.path, 1<<20)
	if err != nil {
		return err
	}
	p.Request = request{}
	if err := textfile.DecodeJSON(p.path, text, planFormat, planVersion, p); err != nil {
		return err
	}
	dir := filepath.Dir(p.path)
	switch {
	case !slices.EqualFunc(p.Request.Bots, asked.Bots, datasets.Bot.Same):
		var specs []string
		for _, b := range p.Request.Bots {
			specs = append(specs, b.Spec)
		}
		return fmt.Errorf("%s holds games of other bots, or of other versions of them (%s): choose another folder", dir, strings.Join(specs, "; "))
	case p.Request.From != asked.From || p.Request.To != asked.To || !slices.EqualFunc(p.Request.Budgets, asked.Budgets, slices.Equal):
		return fmt.Errorf("%s holds games at other budgets: ask for the same again, or choose another folder", dir)
	case len(p.Curves) != len(asked.Bots):
		return fmt.Errorf("%s: there are %d curves for %d bots", p.path, len(p.Curves), len(asked.Bots))
	}
	return nil
}

// take makes the curves from given budgets.
func (p *plan) take(bots []bot.Spec, budgets [][]string) error {
	for i, spec := range bots {
		limits, err := limitsOf(spec)
		if err != nil {
			return err
		}
		c := curve{Limit: limits[0].key}
		for j, value := range budgets[i] {
			c.Budgets = append(c.Budgets, step{Value: strings.TrimSpace(value), Place: float64(j) / float64(max(1, len(budgets[i])-1))})
		}
		p.Curves = append(p.Curves, c)
	}
	return nil
}

// makePlayers gives every step its bot, and so checks the budgets.
func (p *plan) makePlayers(bots []bot.Spec) (err error) {
	var keys []string
	for _, c := range p.Curves {
		keys = append(keys, c.Limit)
	}
	for i, name := range curveNames(bots, keys) {
		c, last := &p.Curves[i], 0.0
		if c.name = name; len(c.Budgets) < 2 || len(c.Budgets) > mostBudgets {
			return fmt.Errorf("%s needs from 2 to %d budgets, not %d", name, mostBudgets, len(c.Budgets))
		}
		for j := range c.Budgets {
			s := &c.Budgets[j]
			if s.spec, err = bots[i].With(c.Limit, s.Value); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if s.Value = s.spec.Value(c.Limit); budgetOf(s.Value) <= last {
				return fmt.Errorf("the budgets of %s must rise, and %s does not", name, s.Value)
			}
			last = budgetOf(s.Value)
			if s.spec, err = s.spec.With("name", fmt.Sprintf("%s %s=%s", name, c.Limit, s.Value)); err != nil {
				return err
			}
		}
	}
	for _, s := range p.order() {
		p.players = append(p.players, s.spec)
	}
	return nil
}

// order lists the steps of all curves from the cheapest.
func (p *plan) order() (steps []*step) {
	for _, c := range p.Curves {
		for j := range c.Budgets {
			steps = append(steps, &c.Budgets[j])
		}
	}
	slices.SortStableFunc(steps, func(a, b *step) int { return cmp.Compare(a.Place, b.Place) })
	return steps
}

// reach lets a player meet its own next budget, and the other bots in between.
func (p *plan) reach() int { return max(2, len(p.Curves)) }
