package bot

import (
	"context"
	"errors"
	"testing"

	"alquerque/game"
	"alquerque/internal/record"
)

// fixedPlayer always plays the same move.
type fixedPlayer struct {
	Player
	move game.Move
}

func (f fixedPlayer) Choose(context.Context, Turn) (Choice, error) { return Choice{Move: f.move}, nil }

func TestAskForfeitsAnIllegalMoveAndDropsAnInterruptedOne(t *testing.T) {
	start := game.Start()
	player := fixedPlayer{move: start.Moves()[0]}
	if choice, err := Ask(t.Context(), player, At(start)); err != nil || choice.Move != player.move {
		t.Errorf("a legal move gave %v, %v", choice.Move, err)
	}
	_, err := Ask(t.Context(), player, At(start.Play(player.move)))
	if forfeit, ok := errors.AsType[*Forfeit](err); !ok || forfeit.Ending != record.IllegalMove {
		t.Errorf("an illegal move gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Ask(ctx, player, At(start)); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted search gave %v", err)
	}
}

func TestTheZeroSpecIsNoBot(t *testing.T) {
	var none Spec
	if none.Kind() != "" || len(none.Keys()) > 0 || none.Describe() != (record.Bot{}) || !none.Deterministic() || len(Distinct(none, none)) != 2 {
		t.Errorf("the zero Spec is described as %+v", none.Describe())
	}
	_, errNew := none.New(game.Rules{})
	_, errWith := none.With("name", "x")
	_, errKey := none.NumericKey(t.Context(), "nodes")
	for _, err := range []error{errNew, errWith, errKey} {
		if err != errNoBot {
			t.Errorf("got %v, want %v", err, errNoBot)
		}
	}
}
