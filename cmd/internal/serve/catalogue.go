package serve

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"unique"

	"alquerque/cmd/internal/serve/refusal"
	"alquerque/datasets"
	"alquerque/game"
)

// catalogue indexes a dataset that may still grow. It keeps 32 bytes for a game,
// and reads the moves when they are asked for.
type catalogue struct {
	dir   string
	rules game.Rules

	mu      sync.Mutex
	shelves []shelf
}

// shelf is the index of one part. It never changes.
type shelf struct {
	part  datasets.Part
	cards []card
	// names and endings hold what occurs in the cards.
	names   map[string]bool
	endings map[game.Ending]bool
}

type card struct {
	id      int64
	players unique.Handle[[2]string]
	ending  unique.Handle[game.Ending]
	plies   int32
	result  game.Result
}

func openCatalogue(ctx context.Context, options Options) (*catalogue, error) {
	c := &catalogue{dir: options.Dataset, rules: options.Rules}
	_, err := c.refresh(ctx, options.Indexing)
	return c, err
}

func (c *catalogue) name() string {
	path, _ := filepath.Abs(c.dir)
	return filepath.Base(path)
}

// refresh indexes the parts that are new or have grown, and returns all. Progress may be nil.
func (c *catalogue) refresh(ctx context.Context, progress func(done, total int64)) ([]shelf, error) {
	if c == nil {
		return nil, refusal.New(refusal.Missing, "This server was started without --dataset.")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	dataset, err := datasets.Open(c.dir)
	if err != nil {
		return nil, err
	}
	if limit := dataset.Settings.Rules.Limit(); limit != c.rules.Limit() {
		return nil, fmt.Errorf("%s has a quiet limit of %d, and the server one of %d: use --quiet-limit %[2]d", c.dir, limit, c.rules.Limit())
	}
	var shelves []shelf
	var done int64
	for i, part := range dataset.Parts() {
		var s shelf
		if i < len(c.shelves) && len(c.shelves[i].cards) == part.Len() {
			s = c.shelves[i]
		} else if s, err = indexPart(ctx, part); err != nil {
			return nil, err
		}
		s.part = part
		shelves = append(shelves, s)
		if done += int64(part.Len()); progress != nil {
			progress(done, int64(dataset.Len()))
		}
	}
	c.shelves = shelves
	return shelves, nil
}

func indexPart(ctx context.Context, part datasets.Part) (shelf, error) {
	s := shelf{cards: make([]card, 0, part.Len()), names: map[string]bool{}, endings: map[game.Ending]bool{}}
	for g, err := range part.Games() {
		if err != nil {
			return s, err
		}
		s.cards = append(s.cards, card{g.ID, unique.Make([2]string{g.Black, g.White}), unique.Make(g.Ending), int32(len(g.Moves)), g.Result})
		s.names[g.Black], s.names[g.White], s.endings[g.Ending] = true, true, true
	}
	return s, ctx.Err()
}

func (c *catalogue) game(ctx context.Context, id int64) (*datasets.Game, error) {
	shelves, err := c.refresh(ctx, nil)
	if err != nil {
		return nil, err
	}
	for _, s := range shelves {
		if id < s.cards[0].id || id > s.cards[len(s.cards)-1].id {
			continue
		}
		// One part at a time is decoded, however many visitors ask.
		c.mu.Lock()
		defer c.mu.Unlock()
		for g, err := range s.part.Games() {
			if err != nil || g.ID == id {
				return g, err
			}
		}
		break
	}
	return nil, refusal.New(refusal.Missing, "The dataset has no game %d.", id)
}
