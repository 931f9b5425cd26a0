package version

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"alquerque/internal/testkit"
)

func TestABuildFromACloneNamesItsCommit(t *testing.T) {
	source, err := os.ReadFile("version.go")
	testkit.Check(t, err)
	clone := t.TempDir()
	testkit.Check(t, os.CopyFS(clone, fstest.MapFS{
		"go.mod":             {Data: []byte("module alquerque\ngo 1.26\n")},
		"version/version.go": {Data: source},
		"main.go":            {Data: []byte("package main\nimport \"alquerque/version\"\nfunc main() { print(version.String()) }\n")},
	}))
	run := func(program string, args ...string) string {
		command := exec.Command(testkit.Program(t, program), args...)
		command.Dir = clone
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", command, err, output)
		}
		return string(output)
	}
	run("git", "init")
	run("git", "add", ".")
	run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "commit", "-m", "First")
	commit := run("git", "rev-parse", "HEAD")[:12]
	if got := run("go", "run", "-buildvcs=true", "."); !strings.HasSuffix(got, commit) {
		t.Errorf("the version is %q, and the commit %s", got, commit)
	}
}
