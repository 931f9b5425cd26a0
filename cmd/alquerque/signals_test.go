//go:build unix

package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"alquerque/internal/testengine"
	"alquerque/internal/testkit"
)

func TestSignalsEndEnginesChildren(t *testing.T) {
	for _, sent := range []syscall.Signal{syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGTERM} {
		t.Run(sent.String(), func(t *testing.T) {
			if signal.Ignored(sent) {
				t.Skip("the program would inherit that this signal is ignored")
			}
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
			defer cancel()
			dir := t.TempDir()
			lock, log := flock.New(filepath.Join(dir, "lock")), filepath.Join(dir, "log")
			defer lock.Close()
			command := exec.CommandContext(ctx, "alquerque", "match", testengine.Spec("spawn", lock.Path())+",timeout=1h", "random",
				"--games", "1000000000", "--workers", "1", "--protocol-log", log)
			testkit.Check(t, command.Start())
			// The engine greets only when its child holds the lock.
			for text := []byte{}; !bytes.Contains(text, []byte("ugiok")) && ctx.Err() == nil; text, _ = os.ReadFile(log) {
				time.Sleep(5 * time.Millisecond)
			}
			if free, _ := lock.TryLock(); free {
				t.Error("the engine's child is not running")
			}
			testkit.Check(t, command.Process.Signal(sent))
			_ = command.Wait()
			if free, _ := lock.TryLockContext(ctx, time.Millisecond); !free || command.ProcessState.ExitCode() != int(exitInterrupted) {
				t.Errorf("%v, and the child ended: %v", command.ProcessState, free)
			}
		})
	}
}
