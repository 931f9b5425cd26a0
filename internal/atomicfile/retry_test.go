package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"alquerque/internal/testkit"
)

func TestWriteWaitsForAReaderOnWindows(t *testing.T) {
	defer func(was bool) { onWindows, rename = was, os.Rename }(onWindows)
	for _, c := range []struct {
		windows bool
		refusal syscall.Errno
		held    time.Duration
		want    string
		waits   bool
	}{
		{true, accessDenied, time.Second, "new", true},
		{true, sharingViolation, time.Second, "new", true},
		{true, sharingViolation, time.Hour, "old", true},
		{true, syscall.ENOSPC, time.Second, "old", false},
		{false, accessDenied, time.Second, "old", false}, // the same number is EIO on Linux
	} {
		synctest.Test(t, func(t *testing.T) {
			path, began := testkit.File(t, "data", "old"), time.Now()
			onWindows, rename = c.windows, func(from, to string) error {
				if time.Since(began) < c.held {
					return &os.LinkError{Op: "rename", Old: from, New: to, Err: c.refusal}
				}
				return os.Rename(from, to)
			}
			err := Write(path, []byte("new"))
			content, _ := os.ReadFile(path)
			entries, _ := os.ReadDir(filepath.Dir(path))
			if string(content) != c.want || errors.Is(err, c.refusal) != (c.want == "old") || len(entries) != 1 {
				t.Errorf("%+v: error %v, content %q, %d files", c, err, content, len(entries))
			}
			if waited := time.Since(began); waited > 2*retryTimeout || waited > 0 != c.waits {
				t.Errorf("%+v: waited for %v", c, waited)
			}
		})
	}
}

// A bare call would work here, and fail now and then on Windows or always on NFS.
func TestNoCodeRenamesRemovesOrLocksByItself(t *testing.T) {
	bare := regexp.MustCompile(`\bos\.(Rename|Remove|RemoveAll)\(|\bflock\.New\(`)
	// These hold the safe forms, or use only the system's temporary folder.
	exempt := regexp.MustCompile(`^(docs/examples/|internal/(atomicfile/retry|outdir/lockfile|test)|cmd/(release|internal/gotool)/)|_test\.go$`)
	root, read := os.DirFS("../.."), 0
	testkit.Check(t, fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || exempt.MatchString(path) {
			return err
		}
		source, err := fs.ReadFile(root, path)
		if call := bare.Find(source); call != nil {
			t.Errorf("%s calls %s): use package atomicfile, or outdir.LockFile", path, call)
		}
		read++
		return err
	}))
	if read == 0 {
		t.Error("found no source files")
	}
}
