package scaling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

const (
	defaultFrom, defaultTo = 10 * time.Microsecond, 2 * time.Millisecond
	// leastSpan is what the costs should overlap by. A plan aims at aimedSpan, because its timings are rough.
	leastSpan, aimedSpan = 30, 70
	// stride is about the ratio of one budget's cost to the last.
	stride      = 3
	fewestRungs = 4
)

// survey holds what rising budgets cost a bot, roughly.
type survey struct {
	spec  bot.Spec
	limit limit
	seats []seat
	// costs are in milliseconds, and never fall.
	budgets, costs []float64
	// doubled is the place of the last cost that was twice the one marked before.
	doubled int
}

// extend times larger budgets, until one costs ms or the cost stops growing.
func (s *survey) extend(ctx context.Context, ms float64) error {
	for n := len(s.costs); n == 0 || s.costs[n-1] < ms && n-s.doubled <= s.limit.patience; n++ {
		budget, floor := 1.0, 0.0
		if n > 0 {
			budget, floor = s.limit.after(s.budgets[n-1]), s.costs[n-1]
		}
		cost, err := s.time(ctx, budget)
		if err != nil {
			return err
		}
		s.budgets, s.costs = append(s.budgets, budget), append(s.costs, max(cost, floor))
		if cost >= 2*s.costs[s.doubled] {
			s.doubled = n
		}
	}
	return nil
}

func (s *survey) time(ctx context.Context, budget float64) (ms float64, err error) {
	const enough = 300 * time.Millisecond
	spec, err := s.spec.With(s.limit.key, s.limit.value(budget))
	if err != nil {
		return 0, err
	}
	watch, err := startStopwatch(ctx, spec, s.seats[0])
	if err != nil {
		return 0, err
	}
	defer watch.close()
	for _, in := range s.seats {
		if watch.failure != nil || watch.sums.Total > milliseconds(enough) {
			break
		}
		if err := watch.time(ctx, in, 10*enough); err != nil {
			return 0, err
		}
	}
	cost, err := watch.cost()
	return cost.Milliseconds, err
}

// at returns the budget that costs about ms, and that cost as far as the bot can reach it.
func (s *survey) at(ms float64) (budget, cost float64) {
	ms = min(max(ms, s.costs[0]), s.costs[len(s.costs)-1])
	above, _ := slices.BinarySearch(s.costs, ms)
	if above == 0 {
		return s.budgets[0], ms
	}
	share := math.Log(ms/s.costs[above-1]) / math.Log(s.costs[above]/s.costs[above-1])
	return s.limit.round(s.budgets[above-1] * math.Pow(s.budgets[above]/s.budgets[above-1], share)), ms
}

// surveyBot finds a limit that the bot obeys.
func surveyBot(ctx context.Context, spec bot.Spec, seats []seat) (*survey, error) {
	limits, err := limitsOf(spec)
	if err != nil {
		return nil, err
	}
	var refusals []error
	for _, l := range limits {
		s := &survey{spec: spec, limit: l, seats: seats}
		if err = s.extend(ctx, 0); err == nil {
			err = s.extend(ctx, 4*s.costs[0])
		}
		if _, forfeited := errors.AsType[*bot.Forfeit](err); err != nil && !forfeited {
			return nil, fmt.Errorf("%s: %w", spec.Name(), err)
		}
		if err == nil && s.doubled > 0 {
			return s, nil
		}
		refusals = append(refusals, fmt.Errorf("%s: %w", l.key, cmp.Or(err, errors.New("a larger one costs it no more"))))
	}
	return nil, fmt.Errorf("%s obeys no budget that was tried:\n%w", spec.Name(), errors.Join(refusals...))
}

// sampleSeats returns some ordinary games, in which to time bots before they have played.
func sampleSeats(ctx context.Context, o Options) (seats []seat, err error) {
	const games = 12
	player, err := bot.Parse("alphabeta:nodes=500")
	if err != nil {
		return nil, err
	}
	book, err := openings.Generate(openings.Options{Seed: o.Seed, Rules: o.Rules})
	if err != nil {
		return nil, err
	}
	setup := selfplay.Setup{Bots: bot.Distinct(player, player), Rules: o.Rules, Seed: o.Seed}
	err = selfplay.Local{Workers: 1}.Play(ctx, setup, selfplay.Pairs(book.Endless(), 0, 2*games), func(g *datasets.Game) error {
		if g.ID%2 == 0 { // its partner is the same game
			seats = append(seats, seat{g, game.Side(len(seats) % 2)})
		}
		return nil
	})
	return seats, err
}

// choose times the bots, and gives each a budget for every rung of a ladder of costs.
func (p *plan) choose(ctx context.Context, bots []bot.Spec, o Options) error {
	seats, err := sampleSeats(ctx, o)
	if err != nil {
		return err
	}
	surveys, from := make([]*survey, len(bots)), milliseconds(cmp.Or(o.From, defaultFrom))
	for i, spec := range bots {
		o.Progress.Report("choosing budgets", int64(i), int64(2*len(bots)))
		if surveys[i], err = surveyBot(ctx, spec, seats); err != nil {
			return err
		}
		from = max(from, surveys[i].costs[0])
	}
	to := milliseconds(o.To)
	if o.To == 0 {
		to = max(milliseconds(defaultTo), aimedSpan*from)
	}
	rungs := max(fewestRungs, 1+int(math.Round(math.Log(to/from)/math.Log(stride))))
	for i, s := range surveys {
		o.Progress.Report("choosing budgets", int64(len(bots)+i), int64(2*len(bots)))
		if err := s.extend(ctx, to); err != nil {
			return fmt.Errorf("%s: %w", s.spec.Name(), err)
		}
		c := curve{Limit: s.limit.key}
		for rung := range rungs {
			place := float64(rung) / float64(rungs-1)
			budget, cost := s.at(from * math.Pow(to/from, place))
			if value := s.limit.value(budget); len(c.Budgets) == 0 || c.Budgets[len(c.Budgets)-1].Value != value {
				c.Budgets = append(c.Budgets, step{Value: value, Place: place, Cost: Cost{Milliseconds: cost}})
			}
		}
		if len(c.Budgets) < 2 || to < 2*from {
			return fmt.Errorf("%s has no two budgets that cost from %.2g to %.2g ms a move: widen that range", s.spec.Name(), from, to)
		}
		p.Curves = append(p.Curves, c)
	}
	return nil
}

// suitableGames returns the games a pairing that take about a minute on two cores, if
// that leaves enough for intervals.
func (p *plan) suitableGames() int64 {
	const allowance, movesPerGame, fewest, most, round = 85 * time.Second, 42, 60, 1000, 20
	perGame, steps := 0.0, p.order()
	for i, a := range steps {
		for _, b := range steps[i+1 : min(len(steps), i+1+p.reach())] {
			perGame += movesPerGame * (a.Milliseconds + b.Milliseconds)
		}
	}
	if perGame == 0 { // the budgets were given, and never timed
		return selfplay.DefaultTournamentGames
	}
	return int64(min(most, max(fewest, milliseconds(allowance)/perGame))) / round * round
}
