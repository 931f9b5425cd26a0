package spsa

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
)

const (
	// targetChange is the share of moves that one step should change.
	targetChange = 0.12
	// stepFactor is the ratio of each step that is tried to the one before.
	stepFactor = 3
)

// examine looks for a parameter's step with a running engine, and does so again
// with restarts if a new engine plays the same values differently.
func (s *surveyor) examine(ctx context.Context, kept *asker, p Parameter) *stepSearch {
	search := &stepSearch{surveyor: s, Parameter: p, asker: kept}
	if !s.spec.External() {
		search.run(ctx)
		return search
	}
	if kept.player == nil { // it must have played before, as in a run; a failure shows below
		_, _ = kept.ask(ctx, s.spec, s.turns[0][:min(1, len(s.turns[0]))])
	}
	if search.run(ctx); search.failure != nil {
		return search
	}
	fresh := &stepSearch{surveyor: s, Parameter: search.Parameter, asker: &asker{rules: kept.rules}, restarts: true}
	defer fresh.asker.close()
	if s.change(search.last, fresh.try(ctx, search.lastStep)) == 0 && len(fresh.remarks) == 0 && fresh.failure == nil {
		return search
	}
	fresh.Parameter, fresh.remarks = p, nil
	fresh.run(ctx)
	return fresh
}

// stepSearch tries ever larger steps of one parameter.
type stepSearch struct {
	*surveyor
	Parameter
	asker    *asker
	restarts bool
	// last holds the answers a step of lastStep above and below the start.
	last     [2][]answer
	lastStep float64
	// leastStep is the first that changed a move, a score or a count of nodes.
	leastStep float64
	// reason, unless empty, says why the parameter is left alone.
	reason  string
	remarks []string
	// failure is one at the starting values. It ends the survey.
	failure error
}

func (s *stepSearch) run(ctx context.Context) {
	if s.Step > 0 {
		s.try(ctx, s.Step)
		return
	}
	// A constant of the search changes many moves however little it changes, so
	// the first step is a fair share of the value.
	first := cmp.Or(math.Abs(s.Start)/4, min(s.Max-s.Min, 1)/100)
	if s.Integer {
		first = max(first, 1)
	}
	first = min(first, s.widestStep())
	var changes []float64
	const mostSteps = 10
	for step := first; len(changes) < mostSteps && ctx.Err() == nil; step *= stepFactor {
		changes = append(changes, s.change(s.try(ctx, step), s.answers))
		responds := s.steady && !(slices.Equal(s.last[0], s.answers[0]) && slices.Equal(s.last[1], s.answers[1]))
		if s.leastStep == 0 && (responds || changes[len(changes)-1] > 0) {
			s.leastStep = step
		}
		if !s.chosen && s.buysEffort() {
			s.reason = "it changes how much the bot searches"
			return
		}
		// Past a cliff, as where a piece becomes worthless, one side plays quite another game.
		worst := max(differing(s.last[0], s.answers[0]), differing(s.last[1], s.answers[1])) - s.noise
		if n := len(changes); n > 1 && changes[n-2] < targetChange/4 && changes[n-1] > 0 && worst >= targetChange {
			s.Step = min(step/stepFactor, s.widestStep())
			return
		}
		if changes[len(changes)-1] >= targetChange || step >= max(s.Max-s.Start, s.Start-s.Min) {
			break
		}
	}
	switch {
	case ctx.Err() != nil:
	case s.Min == s.Max && !s.chosen:
		s.reason = "the bot fails at other values"
	case slices.Max(changes) == 0 && !s.chosen:
		s.reason = "it changes no move"
	case slices.Max(changes) == 0:
		s.remarks = append(s.remarks, fmt.Sprintf("%s changed no move in the positions that were tried.", s.Name))
		s.Step = first
	default:
		s.Step = min(first*math.Pow(stepFactor, rung(changes)), max(first, s.widestStep()))
	}
}

// rung says which of the steps that made these changes to take, counted from zero,
// or how far between two.
func rung(changes []float64) float64 {
	last := len(changes) - 1
	switch {
	case changes[last] < targetChange: // a rare feature: take a step with half of its effect
		half := slices.Max(changes) / 2
		return float64(slices.IndexFunc(changes, func(change float64) bool { return change >= half }))
	case last == 0:
		return 0
	}
	return float64(last-1) + (targetChange-changes[last-1])/(changes[last]-changes[last-1])
}

// buysEffort reports whether the last step made the search much larger or smaller.
// Games would favour the larger search, which no clock then charges for.
func (s *stepSearch) buysEffort() bool {
	up, down := effortRatio(s.last[0], s.answers[0]), effortRatio(s.last[1], s.answers[1])
	return s.steady && max(up, down, 1)/min(up, down, 1) > 1.5
}

// try asks at a step above and below the start, and narrows the range where the bot fails.
func (s *stepSearch) try(ctx context.Context, step float64) [2][]answer {
	s.lastStep = step
	for half, direction := range [2]float64{1, -1} {
		if s.away(direction, step) == s.Start {
			direction = -direction
		}
		var err error
		if s.last[half], err = s.askAt(ctx, half, s.away(direction, step)); err != nil {
			s.last[half] = s.retreat(ctx, half, direction, step, err)
		}
	}
	return s.last
}

func (s *stepSearch) away(direction, distance float64) float64 {
	if s.Integer {
		distance = math.Round(distance)
	}
	return s.clamp(s.Start + direction*distance)
}

func (s *stepSearch) askAt(ctx context.Context, half int, value float64) ([]answer, error) {
	if s.failure != nil {
		return s.answers[half], nil
	}
	spec, err := s.spec.With(s.Name, number(value))
	if err != nil {
		return nil, err
	}
	if s.restarts {
		s.asker.close()
	}
	answers, err := s.asker.ask(ctx, spec, s.turns[half])
	if err == nil || ctx.Err() != nil {
		return answers, err
	}
	// A busy machine also makes engines fail, so the value is to blame only if it fails
	// again, just after the starting value has worked.
	s.asker.close()
	if _, s.failure = s.asker.ask(ctx, s.spec, s.turns[half][:min(len(answers)+1, len(s.turns[half]))]); s.failure != nil {
		return s.answers[half], nil
	}
	if s.restarts {
		s.asker.close()
	}
	return s.asker.ask(ctx, spec, s.turns[half])
}

// retreat bisects for the farthest value that works, ends the range there, and returns its answers.
func (s *stepSearch) retreat(ctx context.Context, half int, direction, step float64, cause error) []answer {
	answers, good, bad := s.answers[half], 0.0, math.Abs(s.away(direction, step)-s.Start)
	for range 4 {
		middle := (good + bad) / 2
		if value := s.away(direction, middle); value == s.away(direction, good) {
			good = middle
		} else if got, err := s.askAt(ctx, half, value); err == nil {
			answers, good = got, middle
		} else {
			bad, cause = middle, err
		}
	}
	failing, limit := s.away(direction, bad), s.away(direction, good)
	s.limit(direction, limit)
	s.remarks = append(s.remarks, fmt.Sprintf("The bot fails with %s=%s (%s), so tuning went no further than %s.",
		s.Name, number(failing), firstLine(cause.Error()), number(limit)))
	return answers
}
