package bot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/version"
	"alquerque/selfplay/bot/internal/ugi"
)

// ServeUGI plays as a UGI engine until "quit" or the end of in. The spec's keys
// are the engine's options, and seed varies games for which none is sent.
func (s Spec) ServeUGI(ctx context.Context, in io.Reader, out io.Writer, rules game.Rules, seed uint64) error {
	engine := &servedBot{spec: s, rules: rules, seed: seed}
	if err := engine.NewGame(ctx); err != nil {
		return err
	}
	defer engine.closePlayer()
	return ugi.Serve(ctx, in, out, fmt.Sprintf("alquerque %s %s", version.String(), s.Name()), engine)
}

// servedBot is a Player as a UGI session sees it.
type servedBot struct {
	spec  Spec
	rules game.Rules
	// seed is for the next game.
	seed uint64
	// player is nil after a change of settings.
	player Player
}

func (b *servedBot) Rules() game.Rules { return b.rules }

func (b *servedBot) Options() []ugi.Option {
	options := []ugi.Option{
		{Name: ugi.QuietLimitOption, Type: "spin", Default: strconv.Itoa(b.rules.Limit()), Min: "1", Max: strconv.Itoa(game.MaxQuietLimit)},
		{Name: ugi.SeedOption, Type: "string", Default: "<empty>"},
	}
	for _, key := range b.spec.Keys() {
		option := ugi.Option{Name: key.Name, Type: "string", Default: cmp.Or(b.spec.Value(key.Name), "<empty>")}
		switch {
		case key.Name == nameKey.Name:
			continue
		case key.Type == Switch:
			option.Type, option.Default = "check", strconv.FormatBool(b.spec.on(key.Name))
		case key.Type == Integer && b.spec.Value(key.Name) != "":
			option.Type = "spin"
			fallthrough
		case key.Type == Number:
			option.Min, option.Max = strconv.FormatFloat(key.Min, 'f', -1, 64), strconv.FormatFloat(key.Max, 'f', -1, 64)
		}
		options = append(options, option)
	}
	return options
}

func (b *servedBot) SetOption(name, value string) error {
	switch {
	case strings.EqualFold(name, ugi.SeedOption):
		seed, err := strconv.ParseUint(value, 10, 64)
		if err != nil && value != "<empty>" {
			return fmt.Errorf("%s cannot be %.60q (accepted: a whole number of 64 bits)", ugi.SeedOption, value)
		} else if err == nil {
			b.seed = seed
		}
		return nil
	case strings.EqualFold(name, ugi.QuietLimitOption):
		limit, err := Key{Name: ugi.QuietLimitOption, Type: Integer, Min: 1, Max: game.MaxQuietLimit}.normalize(value)
		if err != nil {
			return err
		}
		b.rules.QuietLimit, _ = strconv.Atoi(limit)
	case value == "<empty>":
		b.spec = b.spec.without(strings.ToLower(name))
	default:
		spec, err := b.spec.With(name, value)
		if err != nil {
			return err
		}
		b.spec = spec
	}
	b.closePlayer()
	return nil
}

func (b *servedBot) closePlayer() {
	if b.player != nil {
		_ = b.player.Close() // its successor does not depend on it
		b.player = nil
	}
}

func (b *servedBot) NewGame(ctx context.Context) (err error) {
	if b.player == nil {
		if b.player, err = b.spec.New(b.rules); err != nil {
			return err
		}
	}
	seed := b.seed
	b.seed = rng.Derive(seed, 1)
	return b.player.NewGame(ctx, seed)
}

func (b *servedBot) Search(ctx context.Context, s ugi.Search) (ugi.Answer, error) {
	if b.player == nil {
		if err := b.NewGame(context.WithoutCancel(ctx)); err != nil {
			return ugi.Answer{}, err
		}
	}
	turn := Turn{
		Position: s.Position, Start: s.Start, Moves: s.Moves,
		Limits: Limits{Depth: s.Limits.Depth, Nodes: s.Limits.Nodes, Time: s.Limits.MoveTime, Infinite: s.Limits.Infinite},
		Report: func(c Choice) { s.Report(c.answer()) },
	}
	for side := range turn.Clocks {
		turn.Clocks[side] = Clock{s.Limits.Time[side], s.Limits.Increment[side]}
	}
	choice, err := b.player.Choose(ctx, turn)
	if err != nil && ctx.Err() != nil {
		return ugi.Answer{Move: s.Position.Moves()[0]}, nil // "stop" must get a move
	}
	return choice.answer(), err
}

func (c Choice) answer() ugi.Answer {
	return ugi.Answer{Move: c.Move, Score: int32(c.Score), Scored: c.Scored, Nodes: c.Nodes, Depth: c.Depth, Line: c.Line}
}
