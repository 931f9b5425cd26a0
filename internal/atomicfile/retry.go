package atomicfile

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"syscall"
	"time"
)

// retryTimeout is how long the Go command, too, waits for a file to be let go.
const retryTimeout = 2 * time.Second

// Tests replace these to play the part of Windows.
var (
	onWindows = runtime.GOOS == "windows"
	rename    = os.Rename
)

// Rename is [os.Rename], but waits a little for a program that holds either file.
func Rename(from, to string) error { return retry(func() error { return rename(from, to) }) }

// Remove is [os.Remove], but waits a little for a program that holds the file.
func Remove(path string) error { return retry(func() error { return os.Remove(path) }) }

// RemoveAll is [os.RemoveAll], but waits a little for a program that holds a file.
func RemoveAll(path string) error { return retry(func() error { return os.RemoveAll(path) }) }

// Open is [os.Open], but waits a little for a file that is being replaced.
func Open(path string) (file *os.File, err error) {
	err = retry(func() error {
		file, err = os.Open(path)
		return err
	})
	return file, err
}

// Read is [os.ReadFile], but waits a little for a file that is being replaced.
func Read(path string) (content []byte, err error) {
	err = retry(func() error {
		content, err = os.ReadFile(path)
		return err
	})
	return content, err
}

// retry repeats an operation on a file while Windows refuses it. Windows does not
// rename or remove a file that a reader or a virus scanner has open, and does not
// open one that is being replaced.
func retry(operation func() error) error {
	deadline := time.Now().Add(retryTimeout)
	for wait := time.Millisecond; ; wait = min(2*wait, retryTimeout/20) {
		err := operation()
		if !mayBeHeld(err) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%w (is it open in another program?)", err)
		}
		time.Sleep(wait + rand.N(wait)) // at random, so as not to keep step with a reader that polls
	}
}

// The numbers of Windows errors.
const (
	accessDenied     syscall.Errno = 5
	sharingViolation syscall.Errno = 32
)

func mayBeHeld(err error) bool {
	return onWindows && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}
