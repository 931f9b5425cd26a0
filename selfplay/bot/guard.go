package bot

import (
	"cmp"
	"context"
	"errors"

	"alquerque/game"
	"alquerque/internal/panics"
	"alquerque/internal/record"
)

// runsUsersCode reports whether the bot was defined by a user, or may count a user's features.
func (s Spec) runsUsersCode() bool {
	return s.kind.version != "" || s.weights != nil && s.weights.FeatureSet() != nil
}

// guarded is a player that runs a user's code. A panic there forfeits the game, and
// the player is replaced, because it may have been left in any state.
type guarded struct {
	spec  Spec
	rules game.Rules
	// player is nil after a panic.
	player Player
	seed   uint64
	moves  []game.Move
}

func startGuarded(spec Spec, rules game.Rules) (Player, error) {
	g := &guarded{spec: spec, rules: rules}
	return g, g.start()
}

func (g *guarded) start() (err error) {
	var player Player
	panicked := panics.Catch(func() { player, err = g.spec.kind.start(g.spec, g.rules) })
	if err = cmp.Or(panicked, err); err != nil {
		return err
	}
	if player == nil {
		return errors.New("NewPlayer returned nil")
	}
	g.player = player
	return nil
}

func (g *guarded) NewGame(ctx context.Context, seed uint64) (err error) {
	g.seed = seed
	if g.player == nil {
		if err := g.start(); err != nil {
			return err
		}
	}
	if panicked := panics.Catch(func() { err = g.player.NewGame(ctx, seed) }); panicked != nil {
		return g.forfeit(panicked)
	}
	return err
}

func (g *guarded) Choose(ctx context.Context, turn Turn) (choice Choice, err error) {
	if result, _ := turn.Position.Outcome(); result != game.Unfinished {
		return Choice{}, errGameOver
	}
	if g.player == nil {
		if err := g.NewGame(ctx, g.seed); err != nil {
			return Choice{}, err
		}
	}
	g.moves = append(g.moves[:0], turn.Moves...) // the caller's are the game's record
	turn.Moves = g.moves
	if panicked := panics.Catch(func() { choice, err = g.player.Choose(ctx, turn) }); panicked != nil {
		return Choice{}, g.forfeit(panicked)
	}
	return choice, err
}

func (g *guarded) forfeit(panicked error) error {
	_ = g.Close() // the panic is the fault to report
	return &Forfeit{Ending: record.Crash, Note: panicked.Error()}
}

func (g *guarded) Close() (err error) {
	player := g.player
	if player == nil {
		return nil
	}
	g.player = nil
	panicked := panics.Catch(func() { err = player.Close() })
	return cmp.Or(panicked, err)
}
