// Package outdir claims the folder that a job writes to: it refuses a folder that
// holds something else, keeps a second writer out, and removes the temporary files
// of a writer that was killed.
package outdir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"alquerque/internal/atomicfile"
)

const lockName = ".lock"

// Kind says what a folder is for.
type Kind struct {
	// Name stands in messages, as in "a dataset".
	Name string
	// Marker is the file that every such folder holds, so write it first. Without
	// one, only an empty folder is accepted.
	Marker string
}

// Check reports an error unless dir is missing, empty or of this kind. Hidden
// entries do not count. It changes nothing, so call it before long work.
func (k Kind) Check(dir string) error {
	if dir == "" {
		return fmt.Errorf("the folder for %s has no name", k.Name)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, and %s needs a folder", dir, k.Name)
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// A listing can miss a marker that another writer is replacing.
	if _, err := os.Stat(filepath.Join(dir, k.Marker)); k.Marker != "" && err == nil {
		return nil
	}
	lacking := ""
	if k.Marker != "" {
		lacking = " and no " + k.Marker
	}
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && name != "lost+found" {
			return fmt.Errorf("%s holds other files (such as %s)%s, so it cannot be used for %s: choose a new or empty folder",
				dir, name, lacking, k.Name)
		}
	}
	return nil
}

// Claim is [Kind.Check] and then [TryLock].
func (k Kind) Claim(dir string) (*Lock, error) {
	if err := k.Check(dir); err != nil {
		return nil, err
	}
	return TryLock(dir)
}

// Lock makes its holder a folder's only writer, until Close or the end of the process.
type Lock struct{ file *flock.Flock }

// TryLock makes dir if need be and locks it, whatever it holds. It fails if another
// writer has the lock.
func TryLock(dir string) (*Lock, error) { return lock(dir, (*flock.Flock).TryLock) }

// WaitLock is like [TryLock], but waits for another writer to finish, and first calls waiting if it must.
func WaitLock(ctx context.Context, dir string, waiting func()) (*Lock, error) {
	return lock(dir, func(file *flock.Flock) (bool, error) {
		if locked, err := file.TryLock(); locked || err != nil {
			return locked, err
		}
		waiting()
		return file.TryLockContext(ctx, 50*time.Millisecond)
	})
}

// ClaimFile makes the caller the only writer of a file until it calls release, and removes what a
// killed one left. Where no lock can be had, as on a disk without them, nobody is kept out.
func ClaimFile(path string) (release func(), err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return func() {}, nil // The write will refuse it.
	}
	dir := filepath.Dir(path)
	_, missing := os.Stat(dir)
	_ = os.MkdirAll(dir, 0o777) // The write will say why not.
	l := &Lock{LockFile(filepath.Join(dir, "."+filepath.Base(path)+lockName))}
	if locked, err := l.file.TryLock(); locked {
		atomicfile.RemoveLeftoversOf(path)
	} else if err == nil {
		return nil, fmt.Errorf("%s is in use: another run is writing to it", path)
	}
	return func() {
		if l.Discard(); errors.Is(missing, fs.ErrNotExist) {
			atomicfile.Remove(dir) // only if it is still empty
		}
	}, nil
}

func lock(dir string, take func(*flock.Flock) (bool, error)) (*Lock, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	file := LockFile(filepath.Join(dir, lockName))
	locked, err := take(file)
	if errors.Is(err, syscall.ENOLCK) || errors.Is(err, errors.ErrUnsupported) {
		return nil, fmt.Errorf("cannot lock %s: %w: its disk seems to be mounted without locks, so write to another and copy the folder", dir, err)
	} else if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("%s is in use: another run is writing to it", dir)
	}
	atomicfile.RemoveLeftovers(dir)
	return &Lock{file}, nil
}

// Close frees the folder for another writer.
func (l *Lock) Close() error { return l.file.Close() }

// Discard is Close for a job that wrote nothing: it removes the lock's file too.
func (l *Lock) Discard() {
	l.Close()
	atomicfile.Remove(l.file.Path())
}
