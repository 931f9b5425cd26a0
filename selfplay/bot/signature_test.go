package bot_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"testing"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

// This recomputes selfplay.Signature from the packages that build everywhere, so
// that .ci/run can pin it for arm64, 32-bit and WebAssembly programs.
func TestSignatureOnThisProcessor(t *testing.T) {
	book, err := openings.Generate(openings.Options{Kind: openings.Varied, Pool: openings.Training})
	testkit.Check(t, err)
	var opening openings.Opening
	for opening = range book.All() {
		break
	}
	hash := sha256.New()
	for _, specs := range [][2]string{
		{"alphabeta:nodes=3000", "mcts:iterations=100"},
		{"alphabeta:depth=4,exact=true,weights=plain", "mcts:iterations=200,leaf=playout"},
		{"alphabeta:nodes=300,noise=0.5,random=0.1", "random"},
	} {
		writeGame(t, hash, opening, 0, specs[0], specs[1])
		writeGame(t, hash, opening, 1, specs[1], specs[0])
	}
	for _, level := range bot.Levels() {
		fmt.Fprintln(hash, level.Resolved())
	}
	if got, want := fmt.Sprintf("%x", hash.Sum(nil)[:8]), "3b59d2424a43edaf"; got != want {
		t.Errorf("the signature is %s, want %s", got, want)
	}
}

func writeGame(t *testing.T, w io.Writer, opening openings.Opening, id uint64, black, white string) {
	var players [2]bot.Player
	for side, text := range [2]string{black, white} {
		spec, err := bot.Parse(text)
		testkit.Check(t, err)
		players[side], err = spec.New(game.Rules{})
		testkit.Check(t, err)
		defer players[side].Close()
		testkit.Check(t, players[side].NewGame(t.Context(), rng.Derive(0, id, uint64(side))))
	}
	for _, m := range opening.Moves {
		fmt.Fprintln(w, m, 0, 0)
	}
	for p := opening.Position(); len(p.Moves()) > 0; {
		choice, err := bot.Ask(t.Context(), players[p.Side()], bot.At(p))
		testkit.Check(t, err)
		fmt.Fprintln(w, choice.Move, int32(choice.Score), choice.Nodes)
		p = p.Play(choice.Move)
	}
}
