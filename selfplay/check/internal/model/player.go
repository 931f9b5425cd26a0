package model

import (
	"context"

	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/questions"
)

// stylePlayer plays a style in this process, which is far quicker than an engine.
type stylePlayer struct {
	Style
	random rng.Source
}

// Player returns a correct bot of this style.
func (s Style) Player() bot.Player { return &stylePlayer{Style: s} }

func (s *stylePlayer) Close() error { return nil }

func (s *stylePlayer) NewGame(_ context.Context, seed uint64) error {
	s.random = rng.Source(seed)
	return nil
}

func (s *stylePlayer) Choose(_ context.Context, turn bot.Turn) (bot.Choice, error) {
	b, choices := follow(questions.Question{Turn: turn}, None, false)
	m, _ := b.asLegal(s.choose(b, choices, &s.random), turn.Position)
	return bot.Choice{Move: m}, nil
}
