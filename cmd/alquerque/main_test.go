package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"alquerque/internal/testkit"
)

func TestMain(m *testing.M) {
	os.Setenv(refusalVariable, "1") // No test may spend half a minute on tables. Scripts' commands start here too.
	testscript.Main(m, map[string]func(){"alquerque": main, "alquerque-dry": dryMain})
}

// slow leaves a test out of -short, and otherwise runs it beside the others.
func slow(t *testing.T) {
	t.Helper()
	testkit.Slow(t)
	t.Parallel()
}

// scriptCommands holds the commands that scripts have besides testscript's own.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: scriptCommands,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("CI", os.Getenv("CI"))
			repository, err := filepath.Abs("../..")
			env.Setenv("REPO", repository)
			return err
		},
	})
}

// expectStatus is "status N PROGRAM ARG...", which checks the exit status.
func expectStatus(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	script.Check(err)
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	var check func(*cobra.Command)
	check = func(command *cobra.Command) {
		if command.Short == "" || command.Runnable() && (command.Example == "" || command.Args == nil) {
			t.Errorf("%s lacks a summary, examples or a check of its arguments", command.CommandPath())
		}
		for _, child := range command.Commands() {
			check(child)
		}
	}
	check(root)
}
