package gamefile_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"alquerque/datasets/gamefile"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

func TestAnnotationsAreReadAndWrittenBack(t *testing.T) {
	for text, want := range map[string]string{
		"1. c2-c3 {[%score 12]} c4xc2 *":                    "[]",
		"{Before} 1. c2-c3!? {and\nafter} c4xc2 $2 $14":     "[{!? Before and after []} {? $14 []}]",
		"1. c2-c3 ; the only winning move here\n1... c4xc2": "[{ the only winning move here []}]",
		"1. c2-c3 (1. d3-c3? b3xd3 {loses}) (1. b2-c3) *":   "[{  [{[d3-c3 b3xd3] d3-c3? loses} {[b2-c3] }]}]",
		"1. c2-c3 (1. d3-c3 (1. b2-c3) b3xd3) *":            "[{  [{[b2-c3] } {[d3-c3 b3xd3] }]}]",
		"1. c2-c3 (1. d3-c3 a5-a4 b3xd3) (see below) *":     "[{ see below [{[d3-c3] a5-a4 b3xd3}]}]",
	} {
		for range 2 {
			var got []gamefile.Annotation
			options := gamefile.ReadOptions{OnAnnotations: func(found []gamefile.Annotation) { got = found }}
			games := testgames.Collect(t, gamefile.Read("game.pdn", strings.NewReader(text), options))
			if fmt.Sprint(got) != want {
				t.Errorf("%s\n got %v\nwant %s", text, got, want)
			}
			var written bytes.Buffer
			testkit.Check(t, gamefile.WritePDN(&written, games[0], got))
			text = written.String()
		}
	}
}
