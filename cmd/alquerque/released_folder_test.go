package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

// userFolder is a folder in which to run the program as its user would.
type userFolder struct {
	t   *testing.T
	dir string
}

// newUserFolder returns a folder with the tests' input files.
func newUserFolder(t *testing.T) userFolder {
	f := userFolder{t, t.TempDir()}
	testkit.Check(t, os.CopyFS(f.dir, os.DirFS(filepath.Join(releasedDir, "inputs"))))
	return f
}

func (f userFolder) command(line string) *exec.Cmd {
	command := exec.CommandContext(f.t.Context(), *releaseProgram, strings.Fields(line)...)
	command.Dir, command.Env = f.dir, append(os.Environ(), "ALQUERQUE_CACHE="+filepath.Join(f.dir, "cache"))
	return command
}

// run returns a command's output and exit status, which may be any verdict but not an error.
func (f userFolder) run(line string) ([]byte, exitStatus) {
	f.t.Helper()
	var messages strings.Builder
	command := f.command(line)
	command.Stderr = &messages
	out, err := command.Output()
	status := exitStatus(command.ProcessState.ExitCode())
	if err != nil && status != exitFailed && status != exitUndecided {
		f.t.Fatalf("alquerque %s: %v\n%s", line, err, &messages)
	}
	return out, status
}

// files returns the files that have one of these extensions, as paths within the folder.
func (f userFolder) files(extensions ...string) (paths []string) {
	testkit.Check(f.t, fs.WalkDir(os.DirFS(f.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && slices.Contains(extensions, filepath.Ext(path)) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func (f userFolder) read(path string) []byte {
	content, err := os.ReadFile(filepath.Join(f.dir, path))
	testkit.Check(f.t, err)
	return content
}

func (f userFolder) write(path string, content []byte) {
	path = filepath.Join(f.dir, path)
	testkit.Check(f.t, os.MkdirAll(filepath.Dir(path), 0o755))
	testkit.Check(f.t, os.WriteFile(path, content, 0o644))
}

func (f userFolder) zipped() []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	testkit.Check(f.t, archive.AddFS(os.DirFS(f.dir)))
	testkit.Check(f.t, archive.Close())
	return packed.Bytes()
}

func (f userFolder) unzip(path string) {
	archive, err := zip.OpenReader(path)
	testkit.Check(f.t, err)
	defer archive.Close()
	testkit.Check(f.t, os.CopyFS(f.dir, archive))
}
