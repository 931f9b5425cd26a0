package rooms

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/selfplay/bot"
)

// stable runs the bots. A player serves any room, and forgets all before each
// search, so memory and processes grow with the workers and not with the rooms.
type stable struct {
	rules     game.Rules
	thinkTime time.Duration
	names     []string
	specs     map[string]bot.Spec
	// named describes the bots that are not levels.
	named map[string]datasets.Bot
	// free holds the idle workers. Searches get them in the order of asking.
	free chan worker
}

// worker holds a player of each bot that it has been asked for.
type worker map[string]bot.Player

func newStable(ctx context.Context, options Options) (*stable, error) {
	s := &stable{
		rules: options.Rules, thinkTime: options.ThinkTime,
		specs: map[string]bot.Spec{}, named: map[string]datasets.Bot{}, free: make(chan worker, options.Workers),
	}
	for _, spec := range slices.Concat(options.Levels, options.Bots) {
		name := spec.Name()
		if name == anonymous || s.has(name) && s.specs[name].String() != spec.String() {
			return nil, fmt.Errorf("the name %q is taken: give the bot another with name=TEXT", name)
		} else if !s.has(name) {
			s.names, s.specs[name] = append(s.names, name), spec
		}
	}
	for _, spec := range options.Bots {
		if err := s.try(ctx, spec); err != nil {
			return nil, fmt.Errorf("%s: %w", spec.Name(), err)
		}
		s.named[spec.Name()] = spec.Describe()
	}
	for range options.Workers {
		s.free <- worker{}
	}
	return s, nil
}

// try finds a bot that cannot start before a visitor does.
func (s *stable) try(ctx context.Context, spec bot.Spec) error {
	player, err := spec.New(s.rules)
	if err != nil {
		return err
	}
	return errors.Join(player.NewGame(ctx, 0), player.Close())
}

func (s *stable) has(name string) bool {
	_, ok := s.specs[name]
	return ok
}

// thought is a bot's choice, and the time that it took once a worker was free.
type thought struct {
	bot.Choice
	spent time.Duration
}

// think waits for a worker, and has a bot search for the think time at most.
func (s *stable) think(ctx context.Context, name string, seed uint64, turn bot.Turn) (t thought, err error) {
	var w worker
	select {
	case w = <-s.free:
		defer func() { s.free <- w }()
	case <-ctx.Done():
		return t, ctx.Err()
	}
	player := w[name]
	if player == nil {
		if player, err = s.specs[name].New(s.rules); err != nil {
			return t, err
		}
		w[name] = player
	}
	if err := player.NewGame(ctx, seed); err != nil {
		return t, err
	}
	limited, cancel := context.WithTimeout(ctx, s.thinkTime)
	defer cancel()
	began := time.Now()
	t.Choice, err = player.Choose(limited, turn)
	t.spent = time.Since(began)
	switch {
	case err != nil && limited.Err() != nil:
		err = &bot.Forfeit{Ending: datasets.OutOfTime, Note: fmt.Sprintf("no move within the server's limit of %v", s.thinkTime)}
	case err == nil && !turn.Position.Legal(t.Move):
		err = &bot.Forfeit{Ending: datasets.IllegalMove, Note: fmt.Sprintf("%v is not legal in %v", t.Move, turn.Position)}
	}
	return t, err
}

// close must follow the end of every search.
func (s *stable) close() {
	for range len(s.free) {
		for _, player := range <-s.free {
			_ = player.Close() // a player that ends badly changes no game
		}
	}
}
