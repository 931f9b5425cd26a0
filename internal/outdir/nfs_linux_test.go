package outdir

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"

	"alquerque/internal/testkit"
)

// lockAsNFS does to the open lock file in dir what Linux does for flock on NFS: it
// asks for a write lock on all its bytes.
func lockAsNFS(t *testing.T, dir string) error {
	want, err := os.Stat(filepath.Join(dir, lockName))
	testkit.Check(t, err)
	open, err := os.ReadDir("/proc/self/fd")
	testkit.Check(t, err)
	for _, entry := range open {
		if info, err := os.Stat("/proc/self/fd/" + entry.Name()); err == nil && os.SameFile(info, want) {
			fd, _ := strconv.Atoi(entry.Name())
			return syscall.FcntlFlock(uintptr(fd), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK})
		}
	}
	t.Fatal("the lock file is not open")
	return nil
}

func TestLockWorksOnNFS(t *testing.T) {
	dir := t.TempDir()
	readOnly := flock.New(filepath.Join(dir, lockName))
	testkit.Check(t, readOnly.Lock())
	if err := lockAsNFS(t, dir); err != syscall.EBADF {
		t.Errorf("a read-only lock got %v, where NFS answers EBADF", err)
	}
	testkit.Check(t, readOnly.Close())

	held, err := TryLock(dir)
	testkit.Check(t, err)
	defer held.Close()
	testkit.Check(t, lockAsNFS(t, dir))
}

func TestDiskWithoutLocksIsNamed(t *testing.T) {
	for _, refusal := range []error{syscall.ENOLCK, syscall.ENOSYS, syscall.EOPNOTSUPP} {
		_, err := lock(t.TempDir(), func(*flock.Flock) (bool, error) { return false, refusal })
		if err == nil || !strings.Contains(err.Error(), "mounted without locks") {
			t.Errorf("got %v", err)
		}
	}
}
