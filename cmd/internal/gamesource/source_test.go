package gamesource

import (
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

const won = "2w2/1w3/5/1b1b1/2b2 b 0"

func FuzzSource(f *testing.F) {
	for _, text := range []string{won, won + " c1-b1", "1. c2-c3 c4xc2", "c2-c3 zz", "5/5"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.HasPrefix(text, "/") || strings.ContainsAny(text, `\`) || strings.Contains(text, "..") {
			t.Skip("it may name a file elsewhere")
		}
		if g, _, err := (Source{Text: text, Input: strings.NewReader("")}).Load(); err == nil && len(g.Moves) > 0 {
			testkit.Check(t, g.Check())
		}
	})
}

func TestListsOfPositionsAreSources(t *testing.T) {
	const fen = "5/5/1w3/w4/b4 b 0"
	for name, text := range map[string]string{
		"a.txt": "startpos moves c2-c3 c4xc2 c1xc3 a3xc1 c3xa3 b4-b3\n" + fen + "\n",
		"a.csv": "fen,note\nw4/5/5/5/4b b 0,first\n\"" + fen + "\",second\n",
	} {
		path := testkit.File(t, name, text)
		if _, others, err := (Source{Text: path}).Load(); err != nil || !others {
			t.Errorf("%s, the first of two: %v, %v", name, others, err)
		}
		if g, _, err := (Source{Text: path, Number: 2}).Load(); err != nil || g.Start.String() != fen {
			t.Errorf("%s, the second: %v, %v", name, g, err)
		}
	}
}
