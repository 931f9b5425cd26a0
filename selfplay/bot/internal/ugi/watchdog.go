package ugi

import (
	"context"
	"sync"
	"time"
)

// watchdog kills an engine when an exchange runs out of time or is cancelled. A new
// timer wakes another thread, so it keeps one, and lets it look whether it is due.
type watchdog struct {
	kill func()

	mu sync.Mutex
	// deadline is zero between exchanges, and alarm while the timer is not running.
	deadline, alarm time.Time
	timer           *time.Timer
	late            bool
	// done belongs to the latest exchange's context, and release stops watching that.
	done    <-chan struct{}
	release func() bool
}

func (w *watchdog) begin(ctx context.Context, timeout time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deadline = time.Now().Add(timeout)
	if w.alarm.IsZero() || w.alarm.After(w.deadline) {
		w.setAlarm()
	}
	if ctx.Done() != w.done || ctx.Err() != nil {
		w.stopWatching()
		w.done, w.release = ctx.Done(), context.AfterFunc(ctx, w.check)
	}
}

// end reports whether the exchange ran out of time.
func (w *watchdog) end() (late bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deadline = time.Time{}
	return w.late
}

func (w *watchdog) check() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.alarm = (time.Time{}); w.deadline.IsZero() {
		return
	}
	select {
	case <-w.done:
		w.kill()
	default:
		if w.late = !time.Now().Before(w.deadline); w.late {
			w.kill()
		} else {
			w.setAlarm()
		}
	}
}

func (w *watchdog) setAlarm() {
	if w.alarm = w.deadline; w.timer == nil {
		w.timer = time.AfterFunc(time.Until(w.alarm), w.check)
	} else {
		w.timer.Reset(time.Until(w.alarm))
	}
}

func (w *watchdog) stopWatching() {
	if w.release != nil {
		w.release()
	}
}

// stop is for an engine that has had its last exchange.
func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	w.stopWatching()
}
