package serve

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"alquerque/datasets"
	"alquerque/selfplay/analysis"
	"alquerque/solver"
)

// defeatNodes bounds the proof of each position of a lost game, so that the same
// games are listed on any machine.
const defeatNodes = 200_000

// defeats holds, by id, why the games of a part were lost. Only games that a visitor
// asked about are in it.
type defeats struct {
	mu   sync.Mutex
	byID map[int64]analysis.Defeat
}

func (d *defeats) get(id int64) (analysis.Defeat, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	defeat, ok := d.byID[id]
	return defeat, ok
}

func (d *defeats) add(defeat analysis.Defeat) {
	d.mu.Lock()
	defer d.mu.Unlock()
	id := defeat.Game.ID
	defeat.Game = nil // its moves would take far more memory than the index
	d.byID[id] = defeat
}

// explainDefeats goes on with the lost games that a filter matches, until a deadline.
// It explains at least one, so a page that asks again and again gets them all.
func (s *Server) explainDefeats(ctx context.Context, parts []partIndex, f filter, deadline time.Time) error {
	options := solver.OracleOptions{
		Tables: s.options.Tables, Limits: solver.Limits{Nodes: defeatNodes}, Memory: proofMemory, Workers: 1,
	}
	for _, part := range parts {
		pending := func(g indexedGame) bool {
			_, done := part.defeats.get(g.id)
			return f.matches(g) && !done
		}
		if !slices.ContainsFunc(part.games, pending) {
			continue
		}
		for defeat, err := range analysis.Defeats(ctx, options, part.gamesThat(pending), f.bot) {
			if err != nil {
				return err
			}
			part.defeats.add(defeat)
			if time.Now().After(deadline) {
				return nil
			}
		}
	}
	return nil
}

func (p partIndex) gamesThat(wanted func(indexedGame) bool) iter.Seq2[*datasets.Game, error] {
	return func(yield func(*datasets.Game, error) bool) {
		row := 0
		for g, err := range p.part.Games() {
			if (err != nil || wanted(p.games[row])) && !yield(g, err) {
				return
			}
			row++
		}
	}
}

// causes counts the lost games that a list of mistakes leaves out.
type causes struct {
	Opening     int `json:"opening"`
	OffTheBoard int `json:"off_the_board"`
	Unproved    int `json:"unproved"`
	// Pending games have not been looked at yet.
	Pending int `json:"pending"`
}

func (c *causes) count(cause analysis.Cause) {
	switch cause {
	case analysis.GivenOpening:
		c.Opening++
	case analysis.OffTheBoard:
		c.OffTheBoard++
	case analysis.Unproved:
		c.Unproved++
	default:
		c.Pending++
	}
}
