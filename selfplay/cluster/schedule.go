package cluster

import (
	"context"
	"fmt"
	"iter"
	"time"

	"alquerque/datasets"
	"alquerque/selfplay"
)

const (
	// batchTime is long enough to hide the network, and short enough to share the
	// end of a run evenly.
	batchTime    = 500 * time.Millisecond
	maxBatchSize = 1024
	// batchesPerCore are kept in the queue or in play.
	batchesPerCore = 3
	// Games wait for earlier ones, such as those of a dead worker, up to these limits.
	heldPerCore = 64
	heldGames   = 1 << 18
)

// schedule cuts fixtures into batches, and delivers their games once each and in
// order. It outlives the runs that play them.
type schedule struct {
	fixtures  chan selfplay.Fixture
	exhausted bool
	names     []string
	deliver   func(*datasets.Game) error

	// batches are those not yet delivered, in order. The first has the number first.
	batches    []*batch
	first      int64
	unanswered int
	games      int // in batches
	issued     int
	perGame    time.Duration
}

type batch struct {
	number   int64
	fixtures []selfplay.Fixture
	outcome  *outcome
}

func (s *schedule) read(ctx context.Context, fixtures iter.Seq[selfplay.Fixture]) {
	for f := range fixtures {
		select {
		case s.fixtures <- f:
		case <-ctx.Done():
			return
		}
	}
	close(s.fixtures)
}

func (s *schedule) done() bool { return s.exhausted && len(s.batches) == 0 }

// wanted returns the fixtures if there is room for a batch, and nil otherwise.
func (s *schedule) wanted(cores int) <-chan selfplay.Fixture {
	if s.exhausted || s.unanswered >= batchesPerCore*cores || len(s.batches) >= heldPerCore*cores || s.games >= heldGames {
		return nil
	}
	return s.fixtures
}

// cut makes a batch of f and the fixtures that are ready. Batches start small and
// grow with the run, so that a short run still reaches every core.
func (s *schedule) cut(f selfplay.Fixture, cores int) *batch {
	size := 1
	if s.perGame > 0 {
		size = min(int(batchTime/s.perGame), s.issued/(2*batchesPerCore*cores), maxBatchSize)
	}
	b := &batch{number: s.first + int64(len(s.batches)), fixtures: append(make([]selfplay.Fixture, 0, size), f)}
	for len(b.fixtures) < size && len(s.fixtures) > 0 {
		b.fixtures = append(b.fixtures, <-s.fixtures)
	}
	s.batches, s.unanswered = append(s.batches, b), s.unanswered+1
	s.games, s.issued = s.games+len(b.fixtures), s.issued+len(b.fixtures)
	return b
}

// accept takes a batch's first outcome, and delivers the games whose turn has come.
func (s *schedule) accept(o outcome) error {
	at := o.number - s.first
	if at < 0 || at >= int64(len(s.batches)) || s.batches[at].outcome != nil {
		return nil
	}
	s.batches[at].outcome = &o
	s.unanswered--
	pace := max(1, o.spent/time.Duration(len(s.batches[at].fixtures)))
	if s.perGame == 0 {
		s.perGame = pace
	} else {
		s.perGame += (pace - s.perGame) / 4
	}
	for len(s.batches) > 0 && s.batches[0].outcome != nil {
		b := s.batches[0]
		s.batches[0], s.batches = nil, s.batches[1:]
		s.first, s.games = s.first+1, s.games-len(b.fixtures)
		if err := s.deliverBatch(b); err != nil {
			return err
		}
	}
	return nil
}

func (s *schedule) deliverBatch(b *batch) error {
	u := unpacker{rest: b.outcome.games}
	for _, f := range b.fixtures {
		if min(f.Black, f.White) < 0 || max(f.Black, f.White) >= len(s.names) {
			return fmt.Errorf("game %d names a bot that the run lacks", f.ID)
		}
		g, err := u.game(f, s.names)
		if err != nil {
			return fmt.Errorf("worker %s returned an invalid game %d: %w", printable(b.outcome.worker), f.ID, err)
		}
		if err := s.deliver(g); err != nil {
			return err
		}
	}
	return nil
}
