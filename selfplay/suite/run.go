package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
)

// RunOptions says how to put a bot through a suite.
type RunOptions struct {
	Seed    uint64
	Workers int // zero means one for each core
	// Progress, if set, is told the problems answered and their total.
	Progress func(done, total int64)
}

// Run asks the bot for a move in each problem, as the first of a new game. An
// engine that crashes, hangs or plays an illegal move gets that problem wrong.
func (s *Suite) Run(ctx context.Context, spec bot.Spec, options RunOptions) (*Result, error) {
	answers := make([]Answer, len(s.Problems))
	var (
		next     atomic.Int64
		mutex    sync.Mutex
		answered int64
	)
	group, ctx := errgroup.WithContext(ctx)
	for range min(cmp.Or(options.Workers, runtime.GOMAXPROCS(0)), len(answers)) {
		group.Go(func() error {
			player, err := spec.New(s.Rules)
			if err != nil {
				return err
			}
			defer player.Close()
			for i := next.Add(1) - 1; i < int64(len(answers)); i = next.Add(1) - 1 {
				if answers[i], err = ask(ctx, player, s.Problems[i], rng.Derive(options.Seed, uint64(i))); err != nil {
					return err
				}
				mutex.Lock()
				if answered++; options.Progress != nil {
					options.Progress(answered, int64(len(answers)))
				}
				mutex.Unlock()
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return &Result{Format: resultFormat, Version: version, Suite: s.hash(), Bot: spec.Describe(), Answers: answers}, nil
}

func ask(ctx context.Context, player bot.Player, problem Problem, seed uint64) (Answer, error) {
	var choice bot.Choice
	err := player.NewGame(ctx, seed)
	if err == nil {
		choice, err = player.Choose(ctx, bot.At(problem.Position))
	}
	answer := Answer{FEN: problem.Position.String()}
	switch forfeit, failed := errors.AsType[*bot.Forfeit](err); {
	case ctx.Err() != nil:
		return answer, ctx.Err()
	case failed:
		answer.Failure = forfeit.Error()
	case err != nil:
		return answer, fmt.Errorf("%v: %w", problem.Position, err)
	case !problem.Position.Legal(choice.Move):
		answer.Failure = fmt.Sprintf("%v is not legal", choice.Move)
	default:
		answer.Move, answer.Right = choice.Move, problem.isRight(choice.Move)
	}
	return answer, nil
}
