package cluster

import (
	"cmp"
	"context"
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
	link   *link
	notice func(string)
	// ackWait is how long a worker may be silent before its batch goes to another.
	ackWait time.Duration
}

// Connect reaches a server that has JetStream. Notice is told what holds a run
// up, in a few words, and is given nothing when that has passed.
func Connect(ctx context.Context, access Access, notice func(string)) (*Runner, error) {
	const patience = 5 * time.Second // for a server that is just starting
	dialing, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	l, err := dial(dialing, access, "alquerque submitter", func() {})
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("no NATS server answers at %v (`alquerque cluster serve` starts one)", access)
	} else if err != nil {
		return nil, err
	}
	if err := l.declare(ctx); err != nil {
		l.conn.Close()
		return nil, err
	}
	return &Runner{l, notice, 10 * time.Second}, nil
}

// Close ends the connection.
func (r *Runner) Close() { r.link.conn.Close() }

// Play implements [selfplay.Runner]. It waits for workers and for a lost server
// as long as ctx lasts.
func (r *Runner) Play(ctx context.Context, setup selfplay.Setup, fixtures iter.Seq[selfplay.Fixture], deliver func(*datasets.Game) error) error {
	s := &schedule{deliver: deliver, fixtures: make(chan selfplay.Fixture, 2*largestBatch)}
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
	return r.persist(ctx, func() error { return r.submit(ctx, s, announced, weights) })
}

func (r *Runner) describe(setup selfplay.Setup) (call, map[string]*eval.Weights, error) {
	c := call{Protocol: protocol, Signature: selfplay.Signature(), Rules: setup.Rules, Seed: setup.Seed, Clock: setup.Clock, AckWait: r.ackWait}
	weights := map[string]*eval.Weights{}
	for _, spec := range setup.Bots {
		o, err := orderFor(spec, setup.Rules)
		if err != nil {
			return c, nil, err
		}
		if c.Bots = append(c.Bots, o); o.Weights != "" && o.Weights != eval.Default().Hash() {
			weights[o.Weights] = spec.Weights()
		}
	}
	return c, weights, setup.Rules.Validate()
}

// setback is a fault of the server or the network, which a new run may get past.
type setback struct{ error }

func asSetback(err error) error {
	if err == nil {
		return nil
	}
	return setback{err}
}

// persist starts a new run after each setback, unless a server that can be
// reached fails again and again.
func (r *Runner) persist(ctx context.Context, attempt func() error) error {
	const tolerated, goodStretch = 5, time.Minute
	conn := r.link.conn
	for failures := 1; ; failures++ {
		began, reconnects := time.Now(), conn.Stats().Reconnects
		err := attempt()
		if _, passing := err.(setback); !passing {
			return err
		}
		if !conn.IsConnected() || conn.Stats().Reconnects != reconnects || time.Since(began) > goodStretch {
			failures = 0
		}
		if failures == tolerated {
			return cmp.Or(ctx.Err(), fmt.Errorf("the NATS server at %v keeps failing: %w", r.link.access, err))
		}
		for pause(ctx, retryInterval) && conn.IsReconnecting() {
			r.notice(fmt.Sprintf("no server: waiting for %v", r.link.access))
		}
		if ctx.Err() != nil {
			return ctx.Err()
		} else if conn.IsClosed() {
			return r.link.closedError()
		}
		_ = r.link.declare(ctx) // The server may have lost its store. The attempt will tell.
	}
}
