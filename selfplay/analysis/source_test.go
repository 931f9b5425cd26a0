package analysis_test

import (
	"testing"

	"alquerque/internal/testkit"
	"alquerque/selfplay/analysis"
)

func TestListsOfPositionsAreSources(t *testing.T) {
	const fen = "5/5/1w3/w4/b4 b 0"
	for name, text := range map[string]string{
		"a.txt": "startpos moves c2-c3 c4xc2 c1xc3 a3xc1 c3xa3 b4-b3\n" + fen + "\n",
		"a.csv": "fen,note\nw4/5/5/5/4b b 0,first\n\"" + fen + "\",second\n",
	} {
		path := testkit.File(t, name, text)
		if _, others, err := (analysis.Source{Text: path}).Load(); err != nil || !others {
			t.Errorf("%s, the first of two: %v, %v", name, others, err)
		}
		if g, _, err := (analysis.Source{Text: path, Number: 2}).Load(); err != nil || g.Start.String() != fen {
			t.Errorf("%s, the second: %v, %v", name, g, err)
		}
	}
}
