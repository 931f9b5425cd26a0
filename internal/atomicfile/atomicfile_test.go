package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"alquerque/internal/testkit"
)

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	path := testkit.File(t, "data", "old")
	err := WriteFrom(path, func(w io.Writer) error {
		w.Write(make([]byte, 1<<20))
		return syscall.ENOSPC
	})
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, syscall.ENOSPC) || string(content) != "old" || len(entries) != 1 {
		t.Errorf("error %v, content %.10q, %d files", err, content, len(entries))
	}
}

func TestAKillWouldLeaveNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data")
	probe, _ := openUnnamed(path)
	if probe == nil {
		t.Skip("this disk has no files without a name")
	}
	probe.Close()
	testkit.Check(t, WriteFrom(path, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20))
		if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 0 {
			t.Errorf("during a write the folder holds %v", entries)
		}
		return err
	}))
}
