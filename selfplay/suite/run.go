package suite

import (
	"context"
	"errors"
	"fmt"

	"alquerque/internal/parallel"
	"alquerque/internal/progress"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
)

// RunOptions says how to put a bot through a suite.
type RunOptions struct {
	// Seed and a problem's place in the suite give the bot's seed.
	Seed uint64
	// SeedByPosition seeds the bot from the position instead, so that an answer
	// does not depend on the rest of the suite.
	SeedByPosition bool
	// Workers is the number of players; zero means one for each core.
	Workers int
	// Progress, if set, is told the problems answered and their total.
	Progress progress.Func
}

// Run asks the bot for a move in each problem, as the first of a new game. An
// engine that crashes, hangs or plays an illegal move gets that problem wrong.
func (s *Suite) Run(ctx context.Context, spec bot.Spec, options RunOptions) (*Result, error) {
	places := func(yield func(int, error) bool) {
		for i := 0; i < len(s.Problems) && yield(i, nil); i++ {
		}
	}
	workers := max(1, min(parallel.Workers(options.Workers), len(s.Problems)))
	start := func() parallel.Worker[int, Answer] { return s.newWorker(spec, options) }
	result := &Result{Format: resultFormat, Version: version, Suite: s.hash(), Bot: spec.Describe()}
	for answer, err := range parallel.Ordered(ctx, workers, places, start) {
		if err != nil {
			return nil, err
		}
		result.Answers = append(result.Answers, answer)
		options.Progress.Report("positions", int64(len(result.Answers)), int64(len(s.Problems)))
	}
	return result, nil
}

// newWorker starts a player, which answers the problems at the places that it is given.
func (s *Suite) newWorker(spec bot.Spec, options RunOptions) parallel.Worker[int, Answer] {
	player, err := spec.New(s.Rules)
	if err != nil {
		return parallel.Worker[int, Answer]{Do: func(context.Context, int) (Answer, error) { return Answer{}, err }}
	}
	do := func(ctx context.Context, place int) (Answer, error) {
		problem, seed := s.Problems[place], rng.Derive(options.Seed, uint64(place))
		if options.SeedByPosition {
			seed = problem.Position.Key()
		}
		return ask(ctx, player, problem, seed)
	}
	return parallel.Worker[int, Answer]{Do: do, Close: func() { player.Close() }}
}

func ask(ctx context.Context, player bot.Player, problem Problem, seed uint64) (Answer, error) {
	var choice bot.Choice
	err := player.NewGame(ctx, seed)
	if err == nil {
		choice, err = bot.Ask(ctx, player, bot.At(problem.Position))
	}
	answer := Answer{FEN: problem.Position.String()}
	switch forfeit, failed := errors.AsType[*bot.Forfeit](err); {
	case failed:
		answer.Failure = forfeit.Error()
	case err != nil:
		return answer, fmt.Errorf("%v: %w", problem.Position, err)
	default:
		answer.Move, answer.Right = choice.Move, problem.isRight(choice.Move)
	}
	return answer, nil
}
