package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"alquerque/eval"
)

// pullExpiry is how soon a request for outcomes is repeated if its node is lost.
const pullExpiry = 3 * time.Second

// run is one attempt to have a schedule played.
type run struct {
	*Runner
	name     string
	schedule *schedule
	objects  objects
	// stored names the objects to remove at the end.
	stored        []string
	jobs, results jetstream.Consumer
	outcomes      chan jetstream.Msg
	workerList    *workerList
	cores         int
	// unconfirmed holds the batches that the server has yet to confirm.
	unconfirmed []jetstream.PubAckFuture

	reconnects uint64
	began      time.Time
	// lastCheck is when the run last received an outcome or looked at its queues.
	lastCheck time.Time
	seemsLost bool
}

// submit plays what is left of a schedule, unless there is a [transientError].
func (r *Runner) submit(ctx context.Context, s *schedule, c announcement, weights map[string]*eval.Weights) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.Run = rand.Text()
	run := &run{Runner: r, name: c.Run, schedule: s, cores: 1, outcomes: make(chan jetstream.Msg),
		reconnects: r.connection.conn.Stats().Reconnects, began: time.Now(), lastCheck: time.Now()}
	defer run.clear()
	listening, err := run.open(ctx, weights)
	if err != nil {
		return transientError{err}
	}
	defer listening.Stop()
	var stopAnnouncing func()
	if run.workerList, stopAnnouncing, err = announce(ctx, r.connection.conn, c); err != nil {
		return transientError{err}
	}
	defer stopAnnouncing()
	for _, b := range s.batches {
		if b.outcome == nil && err == nil {
			err = run.send(ctx, b)
		}
	}
	for ticks := time.Tick(announceInterval); err == nil && !s.done(); {
		err = run.step(ctx, ticks)
	}
	return err
}

func (r *run) open(ctx context.Context, weights map[string]*eval.Weights) (_ jetstream.ConsumeContext, err error) {
	if r.objects, err = r.connection.objects(ctx, r.name); err != nil {
		return nil, err
	}
	for hash, w := range weights {
		r.stored = append(r.stored, hash)
		if err := r.objects.put(ctx, hash, w.Encode()); err != nil {
			return nil, err
		}
	}
	// On a cluster, each consumer may wait for an election of its own.
	var creating sync.WaitGroup
	var jobsErr, resultsErr error
	creating.Go(func() { r.jobs, jobsErr = r.consumer(ctx, jobs) })
	creating.Go(func() { r.results, resultsErr = r.consumer(ctx, results) })
	creating.Wait()
	if err := cmp.Or(jobsErr, resultsErr); err != nil {
		return nil, err
	}
	pullSize := jetstream.DefaultMaxMessages
	if most := r.results.CachedInfo().Config.MaxRequestBatch; most > 0 { // the server's max_request_batch
		pullSize = min(pullSize, most)
	}
	return r.results.Consume(func(message jetstream.Msg) {
		select {
		case r.outcomes <- message:
		case <-ctx.Done():
		}
	}, jetstream.PullMaxMessages(pullSize), jetstream.PullExpiry(pullExpiry))
}

func (r *run) consumer(ctx context.Context, q queue) (consumer jetstream.Consumer, err error) {
	const unlimited, pullers = -1, 1 << 16
	config := jetstream.ConsumerConfig{
		Durable: r.name, FilterSubject: q.prefix + r.name, AckPolicy: jetstream.AckExplicitPolicy, AckWait: r.ackWait,
		MaxAckPending: unlimited, MaxWaiting: pullers, InactiveThreshold: time.Hour, MemoryStorage: true,
	}
	err = r.connection.persist(ctx, fewTries, func(ctx context.Context) error {
		consumer, err = r.connection.js.CreateConsumer(ctx, q.stream, config)
		return err
	})
	return consumer, err
}

// clear removes the run from the server. What it cannot remove expires.
func (r *run) clear() {
	if !r.connection.conn.IsConnected() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), r.cleanupTimeout)
	defer cancel()
	for _, q := range []queue{jobs, results} {
		if stream, err := r.connection.js.Stream(ctx, q.stream); err == nil {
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
	case <-r.workerList.changed:
		return r.review()
	case <-ticks:
		if err := r.checkServer(ctx); err != nil {
			return transientError{err}
		}
		return r.review()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *run) send(ctx context.Context, b *batch) error {
	message, err := r.objects.pack(ctx, jobs, packJob(b.number, b.fixtures))
	if err != nil {
		return transientError{err}
	}
	confirmation, err := r.connection.js.PublishMsgAsync(message, jetstream.WithStallWait(requestTimeout))
	if err != nil {
		return transientError{err}
	}
	r.unconfirmed = append(r.unconfirmed, confirmation)
	return nil
}

func (r *run) receive(ctx context.Context, message jetstream.Msg) error {
	content, err := r.objects.unpack(ctx, message)
	if err != nil {
		return transientError{err}
	}
	r.objects.acknowledge(ctx, message)
	o, err := unpackOutcome(content)
	if err != nil {
		return fmt.Errorf("a worker returned a batch that cannot be read: %w", err)
	}
	r.lastCheck, r.seemsLost = time.Now(), false
	return r.schedule.accept(o)
}

func (r *run) review() error {
	cores, notice, err := r.workerList.review()
	r.cores = max(1, cores)
	r.notice(notice)
	return err
}

// checkServer returns a reason to start a new run.
func (r *run) checkServer(ctx context.Context) error {
	if conn := r.connection.conn; !conn.IsConnected() || conn.Stats().Reconnects != r.reconnects {
		return errors.New("the connection was lost")
	}
	if time.Since(r.began) > maxRunTime {
		return errors.New("the run is about to expire")
	}
	if err := r.confirm(); err != nil || time.Since(r.lastCheck) < r.queueCheckInterval {
		return err
	}
	// A worker sends an outcome before it acknowledges the batch, so an unanswered batch
	// is always in one of the queues. The server's counts can lag, so they are read twice.
	empty := r.schedule.unanswered > 0
	for _, consumer := range []jetstream.Consumer{r.jobs, r.results} {
		info, err := consumer.Info(ctx)
		if err != nil {
			return err
		}
		empty = empty && info.NumPending == 0 && info.NumAckPending == 0
	}
	if empty && r.seemsLost {
		return errors.New("a batch was lost")
	}
	r.lastCheck, r.seemsLost = time.Now(), empty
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
