package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"alquerque/eval"
)

// run is one attempt to have a schedule played.
type run struct {
	*Runner
	name     string
	schedule *schedule
	objects  objects
	// stored names the objects to remove at the end.
	stored   []string
	jobs     jetstream.Consumer
	outcomes chan jetstream.Msg
	roster   *roster
	cores    int
	// unconfirmed holds the batches that the server has yet to confirm.
	unconfirmed []jetstream.PubAckFuture

	reconnects uint64
	began      time.Time
	// audited is when the run last heard an outcome or asked about its queue.
	audited   time.Time
	seemsLost bool
}

// submit plays what is left of a schedule, unless there is a [setback].
func (r *Runner) submit(ctx context.Context, s *schedule, c call, weights map[string]*eval.Weights) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.Run = rand.Text()
	run := &run{Runner: r, name: c.Run, schedule: s, cores: 1, outcomes: make(chan jetstream.Msg),
		reconnects: r.link.conn.Stats().Reconnects, began: time.Now(), audited: time.Now()}
	defer run.clear()
	listening, err := run.open(ctx, weights)
	if err != nil {
		return setback{err}
	}
	defer listening.Stop()
	var endCalls func()
	if run.roster, endCalls, err = callRoll(ctx, r.link.conn, c); err != nil {
		return setback{err}
	}
	defer endCalls()
	for _, b := range s.batches {
		if b.outcome == nil && err == nil {
			err = run.send(ctx, b)
		}
	}
	for ticks := time.Tick(callInterval); err == nil && !s.done(); {
		err = run.step(ctx, ticks)
	}
	return err
}

func (r *run) open(ctx context.Context, weights map[string]*eval.Weights) (_ jetstream.ConsumeContext, err error) {
	if r.objects, err = r.link.objects(ctx, r.name); err != nil {
		return nil, err
	}
	for hash, w := range weights {
		r.stored = append(r.stored, hash)
		if err := r.objects.put(ctx, hash, w.Encode()); err != nil {
			return nil, err
		}
	}
	if r.jobs, err = r.consumer(ctx, jobs); err != nil {
		return nil, err
	}
	outcomes, err := r.consumer(ctx, results)
	if err != nil {
		return nil, err
	}
	return outcomes.Consume(func(message jetstream.Msg) {
		select {
		case r.outcomes <- message:
		case <-ctx.Done():
		}
	})
}

func (r *run) consumer(ctx context.Context, q queue) (jetstream.Consumer, error) {
	const unlimited, pullers = -1, 1 << 16
	return r.link.js.CreateConsumer(ctx, q.stream, jetstream.ConsumerConfig{
		Durable: r.name, FilterSubject: q.prefix + r.name, AckPolicy: jetstream.AckExplicitPolicy, AckWait: r.ackWait,
		MaxAckPending: unlimited, MaxWaiting: pullers, InactiveThreshold: time.Hour, MemoryStorage: true,
	})
}

// clear removes the run from the server. What it cannot remove expires.
func (r *run) clear() {
	const patience = 2 * time.Second
	if !r.link.conn.IsConnected() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for _, q := range []queue{jobs, results} {
		if stream, err := r.link.js.Stream(ctx, q.stream); err == nil {
			_ = stream.DeleteConsumer(ctx, r.name)
			_ = stream.Purge(ctx, jetstream.WithPurgeSubject(q.prefix+r.name))
		}
	}
	for _, name := range r.stored {
		r.objects.remove(ctx, name)
	}
}

// step waits for one thing to happen, and deals with it.
func (r *run) step(ctx context.Context, ticks <-chan time.Time) error {
	select {
	case f, more := <-r.schedule.wanted(r.cores):
		if !more {
			r.schedule.exhausted = true
			return nil
		}
		return r.send(ctx, r.schedule.cut(f, r.cores))
	case message := <-r.outcomes:
		return r.receive(ctx, message)
	case <-r.roster.changed:
		return r.review()
	case <-ticks:
		if err := r.audit(ctx); err != nil {
			return setback{err}
		}
		return r.review()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *run) send(ctx context.Context, b *batch) error {
	message, err := r.objects.pack(ctx, jobs, packJob(b.number, b.fixtures))
	if err != nil {
		return setback{err}
	}
	confirmation, err := r.link.js.PublishMsgAsync(message, jetstream.WithStallWait(requestTimeout))
	r.unconfirmed = append(r.unconfirmed, confirmation)
	return asSetback(err)
}

func (r *run) receive(ctx context.Context, message jetstream.Msg) error {
	content, err := r.objects.unpack(ctx, message)
	if err != nil {
		return setback{err}
	}
	r.objects.acknowledge(ctx, message)
	o, err := unpackOutcome(content)
	if err != nil {
		return fmt.Errorf("a worker returned a batch that cannot be read: %w", err)
	}
	r.audited, r.seemsLost = time.Now(), false
	return r.schedule.accept(o)
}

func (r *run) review() error {
	cores, notice, err := r.roster.review()
	r.cores = max(1, cores)
	r.notice(notice)
	return err
}

// audit returns a reason to start a new run.
func (r *run) audit(ctx context.Context) error {
	if conn := r.link.conn; !conn.IsConnected() || conn.Stats().Reconnects != r.reconnects {
		return errors.New("the connection was lost")
	}
	if time.Since(r.began) > longestRun {
		return errors.New("the run is about to expire")
	}
	if err := r.confirm(); err != nil || time.Since(r.audited) < r.ackWait {
		return err
	}
	// A queue that is empty twice in a row, while no outcome arrives, has lost a batch.
	info, err := r.jobs.Info(ctx)
	if err != nil {
		return err
	}
	empty := r.schedule.unanswered > 0 && info.NumPending == 0 && info.NumAckPending == 0
	if empty && r.seemsLost {
		return errors.New("a batch was lost")
	}
	r.audited, r.seemsLost = time.Now(), empty
	return nil
}

func (r *run) confirm() error {
	for ; len(r.unconfirmed) > 0; r.unconfirmed = r.unconfirmed[1:] {
		select {
		case <-r.unconfirmed[0].Ok():
		case err := <-r.unconfirmed[0].Err():
			return err
		default:
			return nil
		}
	}
	return nil
}
