package reports

import (
	"fmt"
	"strings"
	"testing"

	"alquerque/selfplay/grade"
	"alquerque/stats"
)

func TestManyPlayersGetALineEach(t *testing.T) {
	r := &grade.Result{}
	for i := range 102 {
		r.Bots = append(r.Bots, grade.Bot{Name: fmt.Sprint("p", i), Rate: grade.Rate{Decisions: int64(1 + i), Per100: stats.Share{Value: float64(i % 50)}}})
	}
	text := Grades(r).Text()
	if strings.Count(text, "\np") != 101 || !strings.Contains(text, "2 more players") || strings.Contains(text, "\np1 ") {
		t.Errorf("got %s", text)
	}
	if strings.Index(text, "\np50 ") > strings.Index(text, "\np49 ") {
		t.Errorf("the lowest rate is not first: %s", text)
	}
	if text := Grades(r, "p1").Text(); strings.Count(text, "win to draw") != 1 || !strings.Contains(text, "\np1, 0 games") {
		t.Errorf("with a named player: %s", text)
	}
}

func TestManyUnknownDecisionsGiveBounds(t *testing.T) {
	rate := grade.Rate{Decisions: 50, Unknown: 50, UnknownShare: 0.5, Bounds: grade.Bounds{Low: 5, High: 55}, Per100: stats.Share{Value: 10, Low: 2, High: 64}}
	for skipped, want := range map[int64]string{0: "between 2.00 and 64.00", 50: "10.00 (2.00 to 64.00)"} {
		rate.Skipped = skipped
		text := Grades(&grade.Result{MaxPieces: 8, Bots: []grade.Bot{{Rate: rate}}}).Text()
		for _, want := range []string{want, "at least 5.00 and at most 55.00", "more than 8 pieces"} {
			if !strings.Contains(text, want) {
				t.Errorf("%q is missing from %s", want, text)
			}
		}
	}
}
