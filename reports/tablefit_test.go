package reports

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/eval/fit"
	"alquerque/internal/testkit"
)

func TestPastedWeights(t *testing.T) {
	terms := []fit.TableTerm{
		{Feature: "a", Weight: 17.4567, Error: 2}, {Feature: `"b"`, Weight: -0.3, Error: 1}, {Feature: "c", Weight: 0.012345678, Error: 0.001},
	}
	for worth, want := range map[float64]string{
		1:   `{ "a": 17.46, "\"b\"": -0.3, "c": 0.01235 }`,
		100: `{ "a": 17, "\"b\"": 0, "c": 0.01235 }`,
	} {
		if got := pastedWeights(&fit.TableResult{UnitWorth: worth, Terms: terms}, " ", " "); got != want {
			t.Errorf("a unit worth %v: got %s, want %s", worth, got, want)
		}
	}
}

func TestTableFitPageKeepsNamesText(t *testing.T) {
	const name = "<script>x</script>"
	dir := t.TempDir()
	testkit.Check(t, TableFit(&fit.TableResult{Table: name, Target: name, Group: name, Warnings: []string{name},
		Terms: []fit.TableTerm{{Feature: name, Weight: 1, Error: 0.5}}}).WriteFolder(dir))
	for _, file := range []string{"index.html", "plots/weights.svg"} {
		text, err := os.ReadFile(filepath.Join(dir, file))
		testkit.Check(t, err)
		if strings.Contains(string(text), name) || !strings.Contains(string(text), "&lt;script") {
			t.Errorf("%s does not show the name as text", file)
		}
	}
}
