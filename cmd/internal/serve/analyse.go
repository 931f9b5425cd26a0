package serve

import (
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"alquerque/cmd/internal/serve/refusal"
	"alquerque/cmd/internal/serve/rooms"
	"alquerque/selfplay/analysis"
)

const (
	// maxQueued bounds the analyses that run or wait, for each worker.
	maxQueued = 8
	// searchTime bounds the scoring of a position's moves, which takes far less as a rule.
	searchTime = 2 * time.Second
	// firstProofNodes is the effort of the first round of proofs; later rounds multiply it.
	firstProofNodes = 50_000
	proofMemory     = 256 << 20
)

// analysts runs analyses beside the bots, so that neither waits for the other.
type analysts struct {
	// free holds the idle analysts, which keep their proofs for the next position.
	free                  chan *analysis.Analyst
	queued                *semaphore.Weighted
	searchTime, solveTime time.Duration
}

func newAnalysts(options Options) *analysts {
	a := &analysts{make(chan *analysis.Analyst, options.Workers), semaphore.NewWeighted(int64(maxQueued * options.Workers)), searchTime, options.SolveTime}
	for range options.Workers {
		a.free <- analysis.New(analysis.Options{Tables: options.Tables, ProofNodes: firstProofNodes, ProofMemory: proofMemory})
	}
	return a
}

// close waits for the analyses that run.
func (a *analysts) close() {
	for range cap(a.free) {
		<-a.free
	}
}

// use lends an analyst to a request. Its error is a refusal if too many wait, or if the visitor leaves.
func (a *analysts) use(ctx context.Context, work func(*analysis.Analyst) error) (err error) {
	if !a.queued.TryAcquire(1) {
		return refusal.New(refusal.Busy, "The server has its limit of %d analyses at once. Try again in a moment.", maxQueued*cap(a.free))
	}
	defer a.queued.Release(1)
	select {
	case analyst := <-a.free:
		defer func() { a.free <- analyst }()
		err = work(analyst)
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return refusal.New(refusal.Busy, "The analysis was stopped.")
	}
	return err
}

type analysisRequest struct {
	FEN string `json:"fen"`
	// Prove spends the solve time on values that the tables lack.
	Prove bool `json:"prove"`
}

func (s *Server) analyse(r *http.Request, in analysisRequest) (found analysis.Position, err error) {
	p, err := rooms.ParsePosition(s.options.Rules, in.FEN)
	if err != nil {
		return found, err
	}
	a := s.analysts
	err = a.use(r.Context(), func(analyst *analysis.Analyst) error {
		var proving time.Duration
		if in.Prove {
			proving = a.solveTime
		}
		ctx, cancel := context.WithTimeout(r.Context(), a.searchTime+proving)
		defer cancel()
		analyst.ProveUntil(time.Now().Add(proving))
		found = analyst.Position(ctx, p)
		return nil
	})
	return found, err
}

// review marks the mistakes of a game, as "alquerque analyze" does. No clock limits it,
// so every visit gets the same verdict.
func (s *Server) review(r *http.Request, in record) (found analysis.Game, err error) {
	g, err := in.game(s.options.Rules)
	if err != nil {
		return found, err
	}
	a := s.reviewers
	err = a.use(r.Context(), func(analyst *analysis.Analyst) error {
		analyst.ProveFor(a.solveTime)
		found = analyst.Recorded(r.Context(), g)
		return nil
	})
	return found, err
}
