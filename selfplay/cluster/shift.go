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
	"alquerque/selfplay"
)

const (
	// attempts is how often a batch may fail with a cause before it ends its run.
	attempts = 3
	// handovers is how often it may go out without any word coming back. Workers
	// that merely leave use these up too.
	handovers = 8
)

// shift is a worker's part in one run.
type shift struct {
	worker  *worker
	call    call
	replyTo string
	heard   time.Time
	end     context.CancelFunc

	setup   selfplay.Setup
	objects objects
	jobs    jetstream.Consumer

	mu      sync.Mutex
	answer  answer
	decided bool
}

// reply answers the roll call, after a change if one is given. Until the first
// change there is nothing to say.
func (s *shift) reply(change func(*answer)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if change != nil {
		change(&s.answer)
		s.decided = true
	}
	if s.decided {
		content, _ := json.Marshal(s.answer)
		_ = s.worker.link.conn.Publish(s.replyTo, content) // The next call asks again.
	}
}

func (s *shift) work(ctx context.Context) {
	w := s.worker
	if misfit := s.misfit(); misfit != "" {
		w.log("refused by a run: %s", misfit)
		s.reply(func(a *answer) { a.Refused = misfit })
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
		s.reply(func(a *answer) { a.Unable = err.Error() })
		return
	}
	s.reply(func(*answer) {})
	var pullers sync.WaitGroup
	for range w.Cores {
		pullers.Go(func() { s.pull(ctx) })
	}
	pullers.Wait()
	s.reply(func(a *answer) { a.Cores = 0 })
}

func (s *shift) misfit() string {
	switch own := s.worker.signature; {
	case s.call.Protocol != protocol:
		return fmt.Sprintf("the worker speaks protocol %d and the run %d; install the same release on both", protocol, s.call.Protocol)
	case s.call.Signature != own:
		return fmt.Sprintf("the worker's bench signature is %s and the run's %s; install the same release on both", own, s.call.Signature)
	}
	return ""
}

func (s *shift) attach(ctx context.Context) (err error) {
	if s.objects, err = s.worker.link.objects(ctx, s.call.Run); err == nil {
		s.jobs, err = s.worker.link.js.Consumer(ctx, jobs.stream, s.call.Run)
	}
	return err
}

func (s *shift) prepare(ctx context.Context) error {
	s.setup = selfplay.Setup{Rules: s.call.Rules, Seed: s.call.Seed, Clock: s.call.Clock}
	if err := s.setup.Rules.Validate(); err != nil {
		return err
	}
	var names []string
	for _, o := range s.call.Bots {
		spec, err := s.worker.build(o, s.setup.Rules, func(hash string) (*eval.Weights, error) { return s.fetchWeights(ctx, hash) })
		if err != nil {
			return fmt.Errorf("bot %s: %w", o.Name, err)
		}
		s.setup.Bots, names = append(s.setup.Bots, spec), append(names, o.Name)
	}
	s.worker.log("playing %s", strings.Join(names, " against "))
	return nil
}

func (s *shift) fetchWeights(ctx context.Context, hash string) (*eval.Weights, error) {
	content, err := s.objects.get(ctx, hash)
	for try := 1; err != nil && try < attempts && pause(ctx, retryInterval); try++ {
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
func (s *shift) pull(ctx context.Context) {
	referee := selfplay.NewReferee(s.setup)
	defer referee.Close()
	for ctx.Err() == nil {
		job, err := s.next(ctx)
		if err != nil {
			pause(ctx, retryInterval)
			continue
		}
		s.take(ctx, referee, job)
	}
}

func (s *shift) next(ctx context.Context) (jetstream.Msg, error) {
	for {
		waiting, cancel := context.WithTimeout(ctx, absence)
		job, err := s.jobs.Next(jetstream.FetchContext(waiting))
		cancel()
		if ctx.Err() != nil || !errors.Is(err, nats.ErrTimeout) && !errors.Is(err, context.DeadlineExceeded) {
			return job, err
		}
	}
}

// take sees a batch through, and tells JetStream how it went.
func (s *shift) take(ctx context.Context, referee *selfplay.Referee, job jetstream.Msg) {
	delivery, err := job.Metadata()
	if err != nil {
		return // It is no batch.
	}
	if delivery.NumDelivered > handovers {
		s.giveUp(job, fmt.Sprintf("a batch went to workers %d times and never came back: does it crash them, or take all their memory?", handovers))
		return
	}
	stop := keepAlive(ctx, job, max(s.call.AckWait/4, time.Millisecond))
	err = s.playBatch(ctx, referee, job)
	stop()
	switch {
	case err == nil:
		s.objects.acknowledge(ctx, job)
	case ctx.Err() != nil || !s.worker.link.conn.IsConnected():
		_ = job.Nak() // Without it, the batch goes to another worker later.
	case delivery.NumDelivered >= attempts:
		s.giveUp(job, fmt.Sprintf("a batch failed %d times: %v", delivery.NumDelivered, err))
	default:
		s.worker.log("a batch failed: %v", err)
		_ = job.NakWithDelay(retryInterval)
	}
}

func (s *shift) giveUp(job jetstream.Msg, cause string) {
	s.worker.log("%s", cause)
	s.reply(func(a *answer) { a.Failure = cause })
	_ = job.Term()
}

// keepAlive signals progress until the function that it returns is called.
func keepAlive(ctx context.Context, job jetstream.Msg, interval time.Duration) (stop func()) {
	var signalling sync.WaitGroup
	ctx, cancel := context.WithCancel(ctx)
	signalling.Go(func() {
		for pause(ctx, interval) {
			_ = job.InProgress() // At worst the batch is played twice.
		}
	})
	return func() {
		cancel()
		signalling.Wait()
	}
}

func (s *shift) playBatch(ctx context.Context, referee *selfplay.Referee, job jetstream.Msg) error {
	content, err := s.objects.unpack(ctx, job)
	if err != nil {
		return err
	}
	number, fixtures, err := unpackJob(content, s.setup)
	if err != nil {
		return err
	}
	select {
	case s.worker.cores <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	began := time.Now()
	games, err := playAll(ctx, referee, fixtures)
	played := outcome{number, s.worker.name, time.Since(began), games}
	<-s.worker.cores
	if err != nil {
		return err
	}
	message, err := s.objects.pack(ctx, results, played.pack())
	if err == nil {
		_, err = s.worker.link.js.PublishMsg(ctx, message)
	}
	return err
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
