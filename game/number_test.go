package game_test

import (
	"cmp"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
)

func TestMovesShareANumberOnlyIfTheyBeginAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		moves := testkit.Positions(game.MaxPieces).Draw(t, "position").Moves()
		for _, a := range moves {
			// The manual's formula, from the move's text.
			text := a.String()
			want := 45*int(text[0]-'a') + 9*int(text[1]-'1') + 3*(cmp.Compare(text[3], text[0])+1) + cmp.Compare(text[4], text[1]) + 1
			if a.Number() != want || want >= game.MoveNumbers {
				t.Fatalf("%v has the number %d, want %d", a, a.Number(), want)
			}
			for _, b := range moves {
				if (a.Number() == b.Number()) != (text[:5] == b.String()[:5]) || a.Compare(b) != cmp.Compare(text, b.String()) {
					t.Fatalf("%v and %v: numbers %d and %d, order %d", a, b, a.Number(), b.Number(), a.Compare(b))
				}
			}
		}
	})
}

func ExampleMove_Number() {
	m, _ := game.Start().ParseMove("c2-c3")
	fmt.Println(m.Number())
	// Output: 104
}
