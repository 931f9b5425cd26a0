package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/selfplay"
)

// Runner is the [selfplay.Runner] whose games are played by [Work]. It is safe
// for concurrent use.
type Runner struct {
	connection *connection
	notice     func(string)
	// series names the runs that have a [selfplay.Standby].
	series string
	// ackWait is how long a worker may be silent before its batch goes to another.
	ackWait time.Duration
	// queueCheckInterval is how long a run goes without outcomes before it looks for a lost batch.
	queueCheckInterval time.Duration
	cleanupTimeout     time.Duration
}

// ConnectOptions describes a [Runner].
type ConnectOptions struct {
	Server Access
	// Notice, unless nil, is told in a few words what a run is waiting for, and is
	// given an empty text when the wait is over. Concurrent runs call it concurrently.
	Notice func(string)
}

// Connect reaches a server that has JetStream. It waits as long as ctx lasts for a
// cluster that has no leader. The runner must be closed.
func Connect(ctx context.Context, options ConnectOptions) (*Runner, error) {
	const timeout = 5 * time.Second // for a server that is just starting
	access := options.Server
	dialing, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	l, err := dial(dialing, access, "alquerque submitter", func() {})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil, fmt.Errorf("no NATS server answers at %v (`alquerque cluster serve` starts one)", access)
	} else if err != nil {
		return nil, err
	}
	r := &Runner{series: rand.Text(),
		connection: l, notice: orDiscard(options.Notice),
		ackWait: silenceTimeout, queueCheckInterval: silenceTimeout, cleanupTimeout: 2 * time.Second,
	}
	if err := l.unlessRefused(ctx, r.prepare); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// prepare sets up the streams, and waits for a cluster that cannot do so yet.
func (r *Runner) prepare(ctx context.Context) error {
	defer r.notice("")
	err := r.connection.declare(ctx)
	for ; r.connection.unavailable(err); err = r.connection.declare(ctx) {
		r.notice(r.clusterHoldup())
		if !pause(ctx, retryInterval) {
			return ctx.Err()
		}
	}
	if err != nil {
		return err
	}
	if err := r.connection.replicate(ctx); err != nil && ctx.Err() == nil {
		r.notice(printable(fmt.Sprintf("the queues may be on one node only: %v", err)))
	}
	return ctx.Err()
}

func (r *Runner) clusterHoldup() string {
	return fmt.Sprintf("JetStream does not answer: waiting for the cluster at %v, of which more than half must be up", r.connection.access)
}

func orDiscard(callback func(string)) func(string) {
	if callback == nil {
		return func(string) {}
	}
	return callback
}

// Close ends the connection.
func (r *Runner) Close() { r.connection.conn.Close() }

// Play implements [selfplay.Runner]. It waits for workers and for a lost server
// as long as ctx lasts.
func (r *Runner) Play(ctx context.Context, setup selfplay.Setup, fixtures iter.Seq[selfplay.Fixture], deliver func(*datasets.Game) error) error {
	s := &schedule{deliver: deliver, fixtures: make(chan selfplay.Fixture, 2*maxBatchSize)}
	announced, weights, err := r.describe(setup)
	if err != nil {
		return err
	}
	for _, spec := range setup.Bots {
		s.names = append(s.names, spec.Name())
	}
	var reading sync.WaitGroup
	defer reading.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reading.Go(func() { s.read(ctx, fixtures) })
	defer r.notice("")
	return r.connection.unlessRefused(ctx, func(ctx context.Context) error {
		return r.retry(ctx, func() error { return r.submit(ctx, s, announced, weights) })
	})
}

func (r *Runner) describe(setup selfplay.Setup) (announcement, map[string]*eval.Weights, error) {
	c := announcement{Protocol: protocol, Signature: selfplay.Signature(), Rules: setup.Rules, Seed: setup.Seed, AckWait: r.ackWait}
	c.Clock, c.Clocks, c.TimeMargin = setup.Refereeing.Clock, setup.Refereeing.Clocks, setup.Refereeing.TimeMargin
	if setup.Refereeing.Tables != nil || setup.Refereeing.Log != nil {
		return c, nil, errors.New("a cluster plays without adjudication or a protocol log: leave those out, or play on one machine")
	}
	if setup.Standby != nil {
		c.Series = r.series
	}
	weights := map[string]*eval.Weights{}
	for _, spec := range setup.Bots {
		o, err := configOf(spec, setup.Rules)
		if err != nil {
			return c, nil, err
		}
		c.Bots = append(c.Bots, o)
		if o.Weights != "" && o.Weights != eval.Default().Hash() {
			weights[o.Weights] = spec.Weights()
		}
	}
	return c, weights, setup.Rules.Validate()
}

// transientError is a fault of the server or the network, which a new run may get past.
type transientError struct{ error }

func (e transientError) Unwrap() error { return e.error }

// retry starts a new run after each transientError, unless a server that can be
// reached fails again and again. A cluster that has no leader is waited for.
func (r *Runner) retry(ctx context.Context, attempt func() error) error {
	const maxRetries, resetAfter = 5, time.Minute
	conn := r.connection.conn
	for failures := 1; ; failures++ {
		began, reconnects := time.Now(), conn.Stats().Reconnects
		err := attempt()
		if _, transient := errors.AsType[transientError](err); !transient {
			return err
		}
		if !conn.IsConnected() || conn.Stats().Reconnects != reconnects || time.Since(began) > resetAfter {
			failures = 0
		}
		if r.connection.unavailable(err) && conn.IsConnected() && ctx.Err() == nil {
			failures = 0
			r.notice(r.clusterHoldup())
		}
		if failures == maxRetries {
			return cmp.Or(ctx.Err(), fmt.Errorf("the NATS server at %v keeps failing: %w", r.connection.access, err))
		}
		for pause(ctx, retryInterval) && conn.IsReconnecting() {
			r.notice(fmt.Sprintf("no server: waiting for %v", r.connection.access))
		}
		if ctx.Err() != nil {
			return ctx.Err()
		} else if conn.IsClosed() {
			return r.connection.closedError()
		}
		_ = r.connection.declare(ctx) // The server may have lost its store. If this fails, so does the next attempt.
	}
}
