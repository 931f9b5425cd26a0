package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

const natsToken = "s3cret"

// folder is a temporary folder in which to run the program as its user would.
type folder struct {
	t   *testing.T
	dir string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

// program prepares any program to run in the folder, with a cache of its own.
func (f folder) program(name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(f.t.Context(), name, args...)
	command.Dir = f.dir
	command.Env = append(os.Environ(), "ALQUERQUE_NATS_TOKEN="+natsToken, "ALQUERQUE_CACHE="+filepath.Join(f.dir, ".cache"))
	return command
}

func (f folder) command(line string) *exec.Cmd {
	return f.program("alquerque", strings.Fields(line)...)
}

// start runs a command in the background until it is killed or the test ends.
func (f folder) start(command *exec.Cmd) (kill func()) {
	testkit.Check(f.t, command.Start())
	kill = func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	}
	f.t.Cleanup(kill)
	return kill
}

// outcome is how a command ended.
type outcome struct {
	stdout, stderr string
	status         exitStatus
}

// isVerdict tells a command that did its job, whatever it found, from one that broke down.
func (o outcome) isVerdict() bool {
	return o.status == 0 || o.status == exitFailed || o.status == exitUndecided
}

func (f folder) run(command *exec.Cmd) outcome {
	f.t.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		f.t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), exitStatus(command.ProcessState.ExitCode())}
}

// output returns what a command prints, and ends the test unless it succeeds.
func (f folder) output(line string) string {
	f.t.Helper()
	o := f.run(f.command(line))
	if o.status != 0 {
		f.t.Fatalf("alquerque %s: %v\n%s", line, o.status, o.stderr)
	}
	return o.stdout
}

// listedIn returns the lines of a file, without blank lines and comments.
func listedIn(t *testing.T, path string) (lines []string) {
	text, err := os.ReadFile(path)
	testkit.Check(t, err)
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}
