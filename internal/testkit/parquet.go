package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// DuckDB runs SQL in dir, and returns the rows as CSV without a header. If DuckDB
// is missing, the test is skipped, or fails under CI=true.
func DuckDB(t testing.TB, dir, sql string) string {
	t.Helper()
	return output(t, dir, Program(t, "duckdb", installed("duckdb")), "-csv", "-noheader", "-c", sql)
}

// Pandas runs a Python script in dir, and returns what it prints. If there is no
// Python with pandas and pyarrow, the test is skipped, or fails under CI=true.
func Pandas(t testing.TB, dir, script string) string {
	t.Helper()
	Slow(t) // Loading pandas takes seconds.
	const probe = "import importlib.util as u; exit(not (u.find_spec('pandas') and u.find_spec('pyarrow')))"
	for _, python := range []string{installed("python3"), "python3", "python"} {
		if exec.Command(python, "-c", probe).Run() == nil {
			return output(t, dir, python, "-c", script)
		}
	}
	return Program(t, "Python with pandas and pyarrow")
}

// installed returns where .ci/run puts the programs that read Parquet.
func installed(name string) string {
	cache, _ := os.UserCacheDir()
	return filepath.Join(cache, "alquerque-ci", "duckdb", "bin", name)
}

func output(t testing.TB, dir, program string, args ...string) string {
	t.Helper()
	var messages strings.Builder
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = dir, &messages
	command.Env = append(os.Environ(), "HOME="+t.TempDir(), "PYTHONIOENCODING=utf-8")
	if strings.HasPrefix(filepath.Base(program), "python") {
		command.Env = append(command.Env, "HOME="+os.Getenv("HOME")) // Packages may be installed there.
	}
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v: %s", filepath.Base(program), err, &messages)
	}
	return strings.ReplaceAll(string(out), "\r", "")
}
