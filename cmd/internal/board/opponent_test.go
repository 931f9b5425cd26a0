package board

import "testing"

func TestLevel(t *testing.T) {
	for name, want := range map[string]int{
		"level:3": 3, "level 10": 10, "level-03": 3, "level:": 0, "level:+3": 0, "level:3,vary=true": 0, "level 1000": 0, "mine": 0,
	} {
		if got := Level(name); got != want {
			t.Errorf("Level(%q) = %d, want %d", name, got, want)
		}
	}
}
