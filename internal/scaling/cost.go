package scaling

import (
	"context"
	"errors"
	"fmt"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/clustered"
	"alquerque/selfplay/bot"
)

// Cost is the mean processor time of a move, forced ones included.
type Cost struct {
	Milliseconds float64 `json:"ms_per_move"`
	Error        float64 `json:"ms_per_move_err95"`
}

// seat is one side of a game that has been played.
type seat struct {
	*datasets.Game
	side game.Side
}

// stopwatch times a bot by asking it again for the moves of games. The times that a
// referee records will not do: they are from the clock, and maybe from other machines.
type stopwatch struct {
	player bot.Player
	sums   clustered.Sums
	games  int
	// failure is the last forfeit. Such a game is not counted.
	failure error
}

// startStopwatch warms the bot up on a game, as an engine's compiler may need.
func startStopwatch(ctx context.Context, spec bot.Spec, warmUp seat) (*stopwatch, error) {
	player, err := spec.New(warmUp.Start.Rules())
	if err != nil {
		return nil, err
	}
	s := &stopwatch{player: player}
	if err := s.time(ctx, warmUp, 100*time.Millisecond); err != nil {
		s.close()
		return nil, fmt.Errorf("%s: %w", spec.Name(), err)
	}
	s.sums, s.games = clustered.Sums{}, 0
	return s, nil
}

func (s *stopwatch) close() { _ = s.player.Close() } // the times are taken

// time counts the seat's moves. If patience is not zero, it asks for none after that long.
func (s *stopwatch) time(ctx context.Context, in seat, patience time.Duration) error {
	var turns []bot.Turn
	for ply, p := range in.Positions() {
		if ply >= in.OpeningPlies && p.Side() == in.side {
			turns = append(turns, bot.Turn{Position: p, Start: in.Start, Moves: in.Moves[:ply:ply]})
		}
	}
	err, asked, spent := s.player.NewGame(ctx, uint64(in.ID)), 0, time.Duration(0)
	if began := time.Now(); err == nil {
		spent = bot.ProcessorTime(s.player, func() {
			for ; asked < len(turns) && err == nil && (patience == 0 || time.Since(began) < patience); asked++ {
				_, err = bot.Ask(ctx, s.player, turns[asked])
			}
		})
	}
	if _, forfeited := errors.AsType[*bot.Forfeit](err); forfeited {
		s.failure = err
		return nil
	}
	if err != nil && !errors.Is(err, bot.ErrResign) {
		return err
	}
	s.sums.Add(milliseconds(spent), float64(asked))
	s.games++
	return nil
}

func (s *stopwatch) cost() (Cost, error) {
	if s.sums.Total == 0 {
		return Cost{}, errors.Join(errors.New("no move could be timed"), s.failure)
	}
	if s.games < 2 { // one game shows no spread
		return Cost{s.sums.Mean(), s.sums.Mean()}, nil
	}
	standardError, _ := s.sums.StandardError()
	return Cost{s.sums.Mean(), clustered.Z95 * standardError}, nil
}

// timeAll returns each bot's cost in its seats. The bots take turns, so that a busy
// spell on the machine falls on all alike.
func timeAll(ctx context.Context, bots []bot.Spec, seats [][]seat, o Options) ([]Cost, error) {
	watches, rounds := make([]*stopwatch, len(bots)), 0
	for i, spec := range bots {
		watch, err := startStopwatch(ctx, spec, seats[i][0])
		if err != nil {
			return nil, err
		}
		defer watch.close()
		watches[i], rounds = watch, max(rounds, len(seats[i]))
	}
	for round := range rounds {
		for i, watch := range watches {
			if round >= len(seats[i]) {
				continue
			}
			if err := watch.time(ctx, seats[i][round], 0); err != nil {
				return nil, fmt.Errorf("%s: %w", bots[i].Name(), err)
			}
		}
		o.Progress.Report("timing moves", int64(round+1), int64(rounds))
	}
	costs := make([]Cost, len(bots))
	for i, watch := range watches {
		var err error
		if costs[i], err = watch.cost(); err != nil {
			return nil, fmt.Errorf("%s: %w", bots[i].Name(), err)
		}
	}
	return costs, nil
}
