package spsa

import (
	"context"
	"errors"
	"math"
	"slices"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
)

// answer is what a bot did in one position of a sample.
type answer struct {
	move  game.Move
	score eval.Score
	nodes int64
}

// asker puts positions to versions of one bot. It sends an engine new options, and keeps it running.
type asker struct {
	rules  game.Rules
	player bot.Player
}

func (a *asker) close() {
	if a.player != nil {
		_ = a.player.Close() // it has answered
		a.player = nil
	}
}

// ask returns the answers up to the first position in which the bot fails twice.
func (a *asker) ask(ctx context.Context, spec bot.Spec, turns []bot.Turn) (answers []answer, err error) {
	const turnsPerGame = 10 // a new game may clear a large hash table
	if a.player == nil || !bot.Retune(a.player, spec) {
		a.close()
		if a.player, err = spec.New(a.rules); err != nil {
			return nil, err
		}
	}
	for i, turn := range turns {
		choice, err := a.choose(ctx, turn, i%turnsPerGame == 0)
		if _, forfeit := errors.AsType[*bot.Forfeit](err); forfeit {
			choice, err = a.choose(ctx, turn, true)
		}
		if err != nil && !errors.Is(err, bot.ErrResign) {
			return answers, err
		}
		answers = append(answers, answer{choice.Move, choice.Score, choice.Nodes})
	}
	return answers, nil
}

func (a *asker) choose(ctx context.Context, turn bot.Turn, newGame bool) (bot.Choice, error) {
	if newGame {
		if err := a.player.NewGame(ctx, rng.Mix(turn.Position.Key())); err != nil {
			return bot.Choice{}, err
		}
	}
	return bot.Ask(ctx, a.player, turn)
}

// differing returns the share of the moves that are not the same.
func differing(a, b []answer) float64 {
	count := 0
	for i := range a {
		if a[i].move != b[i].move {
			count++
		}
	}
	return float64(count) / float64(max(len(a), 1))
}

// effortRatio returns the median of a's nodes over b's, or 1 if the bot reports none.
func effortRatio(a, b []answer) float64 {
	ratios := []float64{1}
	for i := range a {
		if a[i].nodes > 0 && b[i].nodes > 0 {
			ratios = append(ratios, float64(a[i].nodes)/float64(b[i].nodes))
		}
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}

// sample is positions from the bot's own games, and its answers at the starting values.
// One half is for values above the start, and one for those below.
type sample struct {
	turns   [2][]bot.Turn
	answers [2][]answer
	// noise is the share of moves that differ when the same bot is asked again.
	noise float64
	// steady says that its scores and nodes then stay the same too.
	steady bool
}

// change returns the share of moves that differ for a reason other than noise.
func (s *sample) change(a, b [2][]answer) float64 {
	share := (differing(a[0], b[0]) + differing(a[1], b[1])) / 2
	positions := float64(len(a[0]) + len(a[1]))
	// A bot that plays by the clock may have answered alike by chance.
	noise := s.noise
	if !s.steady {
		noise = max(noise, 1/positions)
	}
	if share <= noise+3*math.Sqrt(2*noise/positions) {
		return 0
	}
	return share - noise
}

// answer takes the positions in which the bot does not fail, and measures its noise.
func (s *sample) answer(ctx context.Context, a *asker, spec bot.Spec) error {
	s.steady = true
	for half := range s.turns {
		for failures := 0; ; failures++ {
			const mostFailures = 10
			turns := s.turns[half]
			first, err := a.ask(ctx, spec, turns)
			again := first
			if err == nil {
				again, err = a.ask(ctx, spec, turns)
			}
			if err == nil {
				s.answers[half] = first
				s.noise += differing(first, again) / 2
				s.steady = s.steady && slices.Equal(first, again)
				break
			}
			if _, forfeit := errors.AsType[*bot.Forfeit](err); !forfeit || failures == mostFailures {
				return err
			}
			s.turns[half] = slices.Delete(turns, len(again), len(again)+1)
		}
	}
	return nil
}
