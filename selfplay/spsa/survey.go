package spsa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"alquerque/datasets"
	"alquerque/internal/parallel"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

const (
	sampleGames     = 12
	samplePositions = 200
)

// Survey is what [Tune] learned by asking the bot for moves, before the tuning games.
type Survey struct {
	// Parameters are tuned, and start with these steps.
	Parameters []Parameter `json:"parameters"`
	Left       []Omission  `json:"left_alone"`
	// Restarts says that the engine obeys some option only when it has just started.
	Restarts bool `json:"restarts"`
	// Remarks become warnings.
	Remarks []string `json:"remarks,omitempty"`
}

// surveyor finds how much each parameter changes play.
type surveyor struct {
	sample
	// spec names every parameter, so that an engine can be sent other values.
	spec bot.Spec
	// chosen says that the user named the parameters, so that none is left out.
	chosen bool
}

func (t *tuner) survey(ctx context.Context, book *openings.Book) (found Survey, err error) {
	s, list := &surveyor{chosen: len(t.asked) > 0}, t.asked
	found.Left = []Omission{}
	if !s.chosen {
		var left []Omission
		if list, left, err = candidates(ctx, t.spec); err != nil {
			return found, err
		}
		found.Left = append(found.Left, left...)
	} else if !t.spec.External() && !slices.ContainsFunc(list, func(p Parameter) bool { return p.Step == 0 }) {
		found.Parameters = list
		return found, nil
	}
	if len(list) == 0 {
		return found, nothingToTune(found.Left)
	}
	t.Progress.Report("steps", 0, int64(len(list)))
	if s.spec, err = withValues(t.spec, "start", list, starts(list)); err != nil {
		return found, err
	}
	if s.turns, err = t.sampleTurns(ctx, s.spec, book, len(list)); err != nil {
		return found, err
	}
	first := &asker{rules: t.Rules}
	err = s.answer(ctx, first, s.spec)
	first.close()
	if err != nil {
		return found, fmt.Errorf("the bot fails at its own values: %w", err)
	}
	start := func() parallel.Worker[Parameter, *stepSearch] {
		kept := &asker{rules: t.Rules}
		examine := func(ctx context.Context, p Parameter) (*stepSearch, error) { return s.examine(ctx, kept, p), ctx.Err() }
		return parallel.Worker[Parameter, *stepSearch]{Do: examine, Close: kept.close}
	}
	var taken []*stepSearch
	done := int64(0)
	for search, err := range parallel.Ordered(ctx, t.Workers, parallel.Jobs(slices.Values(list)), start) {
		if err != nil {
			return found, err
		}
		if search.failure != nil {
			return found, fmt.Errorf("the bot fails at its own values: %w", search.failure)
		}
		if search.reason == "" {
			taken = append(taken, search)
			found.Restarts = found.Restarts || search.restarts
		} else {
			found.Left = append(found.Left, Omission{search.Name, search.reason})
		}
		found.Remarks = append(found.Remarks, search.remarks...)
		done++
		t.Progress.Report("steps", done, int64(len(list)))
	}
	if len(taken) == 0 {
		return found, nothingToTune(found.Left)
	}
	found.Parameters = withLikeSteps(taken)
	return found, nil
}

// withLikeSteps keeps steps within a few times the median one. The weight of a rare feature
// changes enough moves only when it outweighs all others, and would then drag them up.
// A parameter in other units keeps a step to which the bot responds.
func withLikeSteps(searches []*stepSearch) (parameters []Parameter) {
	var steps []float64
	for _, s := range searches {
		steps = append(steps, s.Step)
	}
	slices.Sort(steps)
	for _, s := range searches {
		if s.leastStep > 0 {
			s.Step = min(s.Step, max(s.leastStep, 4*steps[len(steps)/2]))
		}
		parameters = append(parameters, s.Parameter)
	}
	return parameters
}

func nothingToTune(left []Omission) error {
	text := "the bot has nothing to tune"
	for _, o := range left {
		text += fmt.Sprintf("; %s: %s", o.Name, o.Reason)
	}
	return errors.New(text + ". An engine offers a weight by announcing it as a spin option")
}

// sampleTurns picks positions with a choice of moves from a few of the bot's games.
// It takes fewer if the survey would need more than a fifth of the time.
func (t *tuner) sampleTurns(ctx context.Context, spec bot.Spec, book *openings.Book, parameters int) (halves [2][]bot.Turn, err error) {
	const leastPositions, asksPerPosition = 20, 5
	var turns []bot.Turn
	var thinking time.Duration
	var failure string
	clock := t.Refereeing.Clock
	clock.Left = cmp.Or(clock.Left, clock.Increment)
	errEnough := errors.New("there is no time for more games")
	err = t.Runner.Play(ctx, t.setup(bot.Distinct(spec, spec)), selfplay.Pairs(book.Endless(), 0, sampleGames), func(g *datasets.Game) error {
		if g.Forfeited() {
			failure = ": " + firstLine(g.Note)
		}
		for ply, p := range g.Positions() {
			if ply >= g.OpeningPlies && ply < len(g.Searches) && len(p.Moves()) > 1 {
				turns = append(turns, bot.Turn{Position: p, Start: g.Start, Moves: g.Moves[:ply], Clocks: [2]bot.Clock{clock, clock}})
				thinking += g.Searches[ply].Time
			}
		}
		if t.Time > 0 && t.spent() > t.Time/10 && len(turns) >= leastPositions {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return halves, err
	}
	if len(turns) < 2 {
		return halves, errors.New("the bot made no choice of move in its first games" + failure)
	}
	count := min(len(turns), samplePositions)
	if t.Time > 0 {
		passes := 2 + asksPerPosition*float64(parameters)/float64(min(parameters, parallel.Workers(t.Workers)))
		affordable := t.Time.Seconds() / 5 / (passes * thinking.Seconds() / float64(len(turns)))
		count = int(min(float64(count), max(affordable, leastPositions)))
	}
	for i := range count {
		halves[i%2] = append(halves[i%2], turns[i*len(turns)/count])
	}
	return halves, nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
