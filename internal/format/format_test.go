package format_test

import (
	"strings"
	"testing"

	"alquerque/internal/format"
)

func TestTable(t *testing.T) {
	table := format.Table{Head: []string{"bot", "score"}}
	table.Add("a|b", "50%\n40–60%")
	table.Add("tab\tname", "1")
	if got, want := table.String(), "bot       score\na|b       50% 40–60%\ntab name  1\n"; got != want {
		t.Errorf("text:\n%swant:\n%s", got, want)
	}
	if got, want := (format.Table{Rows: [][]string{{"a", ""}, {"long", "1"}}}).String(), "a\nlong  1\n"; got != want {
		t.Errorf("with an empty cell: %q", got)
	}
}

func TestNumbers(t *testing.T) {
	got := strings.Join([]string{
		format.Plural(1234567, "game"), format.Plural(1, "game"), format.Percent(0), format.Percent(1e-6), format.Percent(0.125),
		format.Percent(0.9999), format.Signed(-0.001, 2), format.Signed(-3, 0), format.Signed(0.25, 2),
	}, " ")
	if want := "1,234,567 games 1 game 0% <0.1% 12.5% >99.9% 0.00 −3 +0.25"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
