package reports

import (
	"testing"

	"alquerque/datasets"
	"alquerque/internal/testkit"
	"alquerque/internal/view"
)

// Gather returns the view and the findings of [Write], and saves tests the time that its plots take as files.
func Gather(t *testing.T, set datasets.Set, options Options) (view.View, []string) {
	t.Helper()
	numbers, err := gatherReport(t.Context(), set, options)
	testkit.Check(t, err)
	return numbers.view(options.Title), numbers.sentences()
}
