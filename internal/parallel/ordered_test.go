package parallel

import (
	"context"
	"errors"
	"iter"
	"sync/atomic"
	"testing"
)

// counting yields 0, 1, 2... and the error in place of number failAt.
func counting(failAt int, err error) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for n := 0; n != failAt; n++ {
			if !yield(n, nil) {
				return
			}
		}
		yield(0, err)
	}
}

func TestResultsKeepTheirOrderUpToAnErrorOfTheJobs(t *testing.T) {
	broken, next := errors.New("broken"), 0
	var last error
	for square, err := range Map(t.Context(), 7, counting(5000, broken), func(_ context.Context, n int) (int, error) { return n * n, nil }) {
		if last = err; err != nil {
			continue
		}
		if square != next*next {
			t.Fatalf("result %d is %d", next, square)
		}
		next++
	}
	if next != 5000 || last != broken {
		t.Errorf("got %d results and then %v", next, last)
	}
}

func TestAWorkersErrorStopsSlowerJobs(t *testing.T) {
	broken := errors.New("broken")
	var got []error
	for _, err := range Map(t.Context(), 2, counting(-1, nil), func(ctx context.Context, n int) (int, error) {
		if n == 1 {
			return 0, broken
		}
		<-ctx.Done()
		return n, nil
	}) {
		got = append(got, err)
	}
	if len(got) != 1 || got[0] != broken {
		t.Errorf("got %v, want only the worker's error", got)
	}
}

func TestWorkersAreClosedWhenTheLoopEnds(t *testing.T) {
	for _, interrupt := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var closed atomic.Int32
		var last error
		start := func() Worker[int, int] {
			return Worker[int, int]{func(_ context.Context, n int) (int, error) { return n, nil }, func() { closed.Add(1) }}
		}
		for n, err := range Ordered(ctx, 3, counting(-1, nil), start) {
			if last = err; n == 10 && !interrupt {
				break
			} else if n == 10 {
				cancel()
			} else if n > 10 {
				t.Fatalf("result %d came after the interruption", n)
			}
		}
		if closed.Load() != 3 || errors.Is(last, context.Canceled) != interrupt {
			t.Errorf("interrupt %v: %d of 3 workers closed, error %v", interrupt, closed.Load(), last)
		}
	}
}
