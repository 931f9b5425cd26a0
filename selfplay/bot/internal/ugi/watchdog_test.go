package ugi

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestWatchdogKillsOnlyInAnExchangeThatIsLateOrCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		killed := make(chan struct{}, 2)
		// exchange reports whether one that takes so long was killed, and was late.
		exchange := func(w *watchdog, ctx context.Context, timeout, takes time.Duration) [2]bool {
			w.begin(ctx, timeout)
			select {
			case <-killed:
				return [2]bool{true, w.end()}
			case <-time.After(takes):
				return [2]bool{false, w.end()}
			}
		}
		newWatchdog := func() *watchdog { return &watchdog{kill: func() { killed <- struct{}{} }} }

		w := newWatchdog()
		earlier, cancel := context.WithCancel(t.Context())
		for range 5 {
			if got := exchange(w, earlier, time.Minute, 50*time.Second); got != [2]bool{} {
				t.Fatalf("an exchange in time: killed, late = %v", got)
			}
		}
		cancel()
		time.Sleep(time.Hour)
		if got := exchange(w, t.Context(), time.Hour, time.Second); got != [2]bool{} {
			t.Fatalf("after a pause and the end of an earlier context: killed, late = %v", got)
		}
		if got := exchange(w, t.Context(), time.Second, 2*time.Second); got != [2]bool{true, true} {
			t.Errorf("a short timeout after a long one: killed, late = %v", got)
		}

		w = newWatchdog()
		ending, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		exchange(w, ending, time.Minute, 2*time.Second)
		if got := exchange(w, ending, time.Minute, 2*time.Second); got != [2]bool{true, false} {
			t.Errorf("a context that ends: killed, late = %v", got)
		}
		if got := exchange(w, ending, time.Minute, 2*time.Second); got != [2]bool{true, false} {
			t.Errorf("a context that has ended: killed, late = %v", got)
		}
		w.stop()
	})
}
