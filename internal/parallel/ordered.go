package parallel

import (
	"cmp"
	"context"
	"iter"
	"sync"
)

// jobsAhead is how many jobs each worker may run ahead of the oldest unfinished one.
const jobsAhead = 128

// Worker does one job at a time, on one goroutine.
type Worker[J, R any] struct {
	Do func(context.Context, J) (R, error)
	// Close, unless nil, is called after the worker's last job.
	Close func()
}

type outcome[J, R any] struct {
	job    J
	result R
	err    error
	ready  chan struct{}
}

// Ordered yields the result of each job, in the jobs' order. It calls start once
// on each worker's goroutine, and reads jobs ahead on another. The sequence ends
// with the first error of a worker, of jobs or of ctx, so no result of interrupted
// work is ever yielded. All goroutines have ended when the loop over it has.
func Ordered[J, R any](ctx context.Context, workers int, jobs iter.Seq2[J, error], start func() Worker[J, R]) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		workers := Workers(workers)
		waiting, inOrder := make(chan *outcome[J, R], workers*jobsAhead), make(chan *outcome[J, R], workers*jobsAhead)
		var running sync.WaitGroup
		defer running.Wait()
		work, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)

		for range workers {
			running.Go(func() { serve(work, cancel, start(), waiting) })
		}
		running.Go(func() {
			defer close(inOrder)
			defer close(waiting)
			for job, err := range jobs {
				next := &outcome[J, R]{job: job, err: err, ready: make(chan struct{})}
				if !send(work, inOrder, next) || !send(work, waiting, next) || err != nil {
					return
				}
			}
		})

		for next := range inOrder {
			select {
			case <-next.ready:
			case <-work.Done():
			}
			if work.Err() != nil {
				break
			}
			if !yield(next.result, next.err) || next.err != nil {
				return
			}
		}
		if work.Err() != nil {
			yield(*new(R), cmp.Or(ctx.Err(), context.Cause(work)))
		}
	}
}

// serve fails the whole sequence at a worker's error, so that nobody waits for
// slower jobs whose results would be thrown away.
func serve[J, R any](ctx context.Context, fail func(error), w Worker[J, R], waiting <-chan *outcome[J, R]) {
	if w.Close != nil {
		defer w.Close()
	}
	for next := range waiting {
		if ctx.Err() != nil {
			return
		}
		if next.err == nil {
			if next.result, next.err = w.Do(ctx, next.job); next.err != nil {
				fail(next.err)
			}
		}
		close(next.ready)
	}
}

func send[T any](ctx context.Context, queue chan<- T, value T) bool {
	select {
	case queue <- value:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// Map is [Ordered] for workers that keep no state.
func Map[J, R any](ctx context.Context, workers int, jobs iter.Seq2[J, error], do func(context.Context, J) (R, error)) iter.Seq2[R, error] {
	return Ordered(ctx, workers, jobs, func() Worker[J, R] { return Worker[J, R]{Do: do} })
}

// Jobs adapts a sequence that cannot fail.
func Jobs[J any](jobs iter.Seq[J]) iter.Seq2[J, error] {
	return func(yield func(J, error) bool) {
		for job := range jobs {
			if !yield(job, nil) {
				return
			}
		}
	}
}
