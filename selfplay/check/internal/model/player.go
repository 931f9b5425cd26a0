package model

import (
	"context"
	"fmt"

	"alquerque/eval"
	"alquerque/internal/record"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/questions"
)

type player struct {
	Engine
	random rng.Source
}

// Player plays as the engine does, but in this process, which is far quicker.
func (e Engine) Player() bot.Player { return &player{Engine: e} }

func (p *player) Close() error { return nil }

func (p *player) NewGame(_ context.Context, seed uint64) error {
	p.random = rng.Source(seed)
	return nil
}

func (p *player) Choose(_ context.Context, turn bot.Turn) (bot.Choice, error) {
	text, score := p.reply(questions.Question{Turn: turn}, &p.random)
	if text == "resign" {
		return bot.Choice{}, bot.ErrResign
	}
	m, err := turn.Position.ParseMove(text)
	if err != nil {
		return bot.Choice{}, &bot.Forfeit{Ending: record.IllegalMove, Note: fmt.Sprintf("illegal move in %v: %v", turn.Position, err)}
	}
	return bot.Choice{Move: m, Score: eval.Score(score), Scored: true}, nil
}
