package panics

import (
	"regexp"
	"testing"
)

func element(list []int, i int) int { return list[i] }

func TestCatchGivesTheCauseAndTheCallsThatLedToIt(t *testing.T) {
	if err := Catch(func() {}); err != nil {
		t.Errorf("without a panic: %v", err)
	}
	want := regexp.MustCompile(`^panic: runtime error: index out of range \[3\] with length 0\n` +
		`\S+\.element\n\t.+panics_test.go:8\n\S+\.func2\n\t.+panics_test.go:\d+$`)
	if err := Catch(func() { element(nil, 3) }); err == nil || !want.MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
}
