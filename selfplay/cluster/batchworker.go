package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"alquerque/eval"
	"alquerque/internal/parallel"
	"alquerque/selfplay"
)

const (
	// maxFailures is how often a batch may fail with an error before it ends its run.
	maxFailures = 3
	// maxDeliveries is how often it may be sent to a worker without any reply. A worker
	// that leaves with the batch counts too.
	maxDeliveries = 8
)

// errClusterUnavailable is no fault of a batch's, so it does not count as a failure.
var errClusterUnavailable = errors.New("the cluster is unavailable")

// batchWorker plays the batches of one run on a worker.
type batchWorker struct {
	worker       *worker
	announcement announcement
	replyTo      string
	lastHeard    time.Time
	end          context.CancelFunc
	// standby is nil unless the run is one of a series.
	standby *selfplay.Standby

	setup   selfplay.Setup
	objects objects
	jobs    jetstream.Consumer

	mu           sync.Mutex
	workerStatus workerStatus
	decided      bool
}

// reply sends the worker's status, after applying change unless that is nil. Nothing
// is sent before the first change, which says whether the worker takes part.
func (s *batchWorker) reply(change func(*workerStatus)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if change != nil {
		change(&s.workerStatus)
		s.decided = true
	}
	if s.decided {
		content, _ := json.Marshal(s.workerStatus)
		_ = s.worker.connection.conn.Publish(s.replyTo, content) // The next announcement asks again.
	}
}

func (s *batchWorker) work(ctx context.Context) {
	w := s.worker
	if mismatch := s.mismatch(); mismatch != "" {
		w.log("refused by a run: %s", mismatch)
		s.reply(func(a *workerStatus) { a.Refused = mismatch })
		return
	}
	for s.attach(ctx) != nil {
		if !pause(ctx, retryInterval) {
			return
		}
	}
	if err := s.prepare(ctx); ctx.Err() != nil {
		return
	} else if err != nil {
		w.log("cannot play: %v", err)
		s.reply(func(a *workerStatus) { a.Unable = err.Error() })
		return
	}
	s.reply(func(*workerStatus) {})
	parallel.Each(w.Workers, w.Workers, func(int) { s.pull(ctx) })
	s.reply(func(a *workerStatus) { a.Cores = 0 })
}

func (s *batchWorker) mismatch() string {
	switch own := s.worker.signature; {
	case s.announcement.Protocol != protocol:
		return fmt.Sprintf("the worker speaks protocol %d and the run %d; install the same release on both", protocol, s.announcement.Protocol)
	case s.announcement.Signature != own:
		return fmt.Sprintf("the worker's bench signature is %s and the run's %s; install the same release on both", own, s.announcement.Signature)
	}
	return ""
}

func (s *batchWorker) attach(ctx context.Context) (err error) {
	l := s.worker.connection
	if s.objects, err = l.objects(ctx, s.announcement.Run); err != nil {
		return err
	}
	return l.persist(ctx, fewTries, func(ctx context.Context) error {
		s.jobs, err = l.js.Consumer(ctx, jobs.stream, s.announcement.Run)
		return err
	})
}

func (s *batchWorker) prepare(ctx context.Context) error {
	s.setup = selfplay.Setup{Rules: s.announcement.Rules, Seed: s.announcement.Seed}
	if err := s.setup.Rules.Validate(); err != nil {
		return err
	}
	s.setup.Refereeing = selfplay.Refereeing{Clock: s.announcement.Clock, Clocks: s.announcement.Clocks, TimeMargin: s.announcement.TimeMargin}
	if clocks, bots := len(s.announcement.Clocks), len(s.announcement.Bots); clocks != 0 && clocks != bots {
		return fmt.Errorf("the run has %d clocks for %d bots", clocks, bots)
	}
	var names []string
	for _, o := range s.announcement.Bots {
		spec, err := s.worker.build(o, s.setup.Rules, func(hash string) (*eval.Weights, error) { return s.fetchWeights(ctx, hash) })
		if err != nil {
			return fmt.Errorf("bot %s: %w", o.Name, err)
		}
		s.setup.Bots, names = append(s.setup.Bots, spec), append(names, o.Name)
	}
	s.worker.log("playing %s", strings.Join(names, " against "))
	return nil
}

func (s *batchWorker) fetchWeights(ctx context.Context, hash string) (*eval.Weights, error) {
	content, err := s.objects.get(ctx, hash)
	for try := 1; err != nil && (try < maxFailures || s.worker.connection.unavailable(err)) && pause(ctx, retryInterval); try++ {
		content, err = s.objects.get(ctx, hash)
	}
	if err != nil {
		return nil, err
	}
	weights, err := eval.Decode("the object", content)
	if err == nil && weights.Hash() != hash {
		err = errors.New("they do not have the stated hash")
	}
	return weights, err
}

// pull plays one batch after another.
func (s *batchWorker) pull(ctx context.Context) {
	referee := s.standby.Take(s.setup)
	defer s.standby.Keep(referee)
	for ctx.Err() == nil {
		waiting, cancel := context.WithTimeout(ctx, silenceTimeout)
		job, err := s.jobs.Next(jetstream.FetchContext(waiting))
		cancel()
		if err == nil {
			s.process(ctx, referee, job)
		} else if !errors.Is(err, nats.ErrTimeout) && !errors.Is(err, context.DeadlineExceeded) {
			pause(ctx, retryInterval)
		}
	}
}

// process plays a batch, and acknowledges it or gives it back.
func (s *batchWorker) process(ctx context.Context, referee *selfplay.Referee, job jetstream.Msg) {
	delivery, err := job.Metadata()
	if err != nil {
		return // The message is not from JetStream.
	}
	if delivery.NumDelivered > maxDeliveries {
		s.giveUp(job, fmt.Sprintf("a batch went to workers %d times and never came back: does it crash them, or take all their memory?", maxDeliveries))
		return
	}
	stop := repeat(ctx, max(s.announcement.AckWait/4, time.Millisecond), func() {
		_ = job.InProgress() // At worst the batch is played twice.
	})
	err = s.playBatch(ctx, referee, job)
	stop()
	switch {
	case err == nil:
		s.objects.acknowledge(ctx, job)
	case ctx.Err() != nil || !s.worker.connection.conn.IsConnected() || errors.Is(err, errClusterUnavailable):
		_ = job.Nak() // Without it, the batch goes to another worker later.
	case delivery.NumDelivered >= maxFailures:
		s.giveUp(job, fmt.Sprintf("a batch failed %d times: %v", delivery.NumDelivered, err))
	default:
		s.worker.log("a batch failed: %v", err)
		_ = job.NakWithDelay(retryInterval)
	}
}

func (s *batchWorker) giveUp(job jetstream.Msg, cause string) {
	s.worker.log("%s", cause)
	s.reply(func(a *workerStatus) { a.Failure = cause })
	_ = job.Term()
}

func (s *batchWorker) playBatch(ctx context.Context, referee *selfplay.Referee, job jetstream.Msg) error {
	l := s.worker.connection
	content, err := s.objects.unpack(ctx, job)
	if l.unavailable(err) {
		return errClusterUnavailable
	} else if err != nil {
		return err
	}
	number, fixtures, err := unpackJob(content, s.setup)
	if err != nil {
		return err
	}
	if err := s.worker.cores.Acquire(ctx, 1); err != nil {
		return err
	}
	began := time.Now()
	games, err := playAll(ctx, referee, fixtures)
	played := outcome{number, s.worker.name, time.Since(began), games}
	s.worker.cores.Release(1)
	if err != nil {
		return err
	}
	// An outcome that is sent twice counts once.
	return l.persist(ctx, endlessly, func(ctx context.Context) error {
		message, err := s.objects.pack(ctx, results, played.pack())
		if err == nil {
			_, err = l.js.PublishMsg(ctx, message)
		}
		return err
	})
}

func playAll(ctx context.Context, referee *selfplay.Referee, fixtures []selfplay.Fixture) (games packer, err error) {
	for _, f := range fixtures {
		g, err := referee.Play(ctx, f)
		if err != nil {
			return nil, err
		}
		games.game(g)
	}
	return games, nil
}
