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
	"alquerque/internal/progress"
)

// datasetIndex lists a dataset that may still grow. It keeps 32 bytes for a game,
// and reads the moves when they are asked for.
type datasetIndex struct {
	dir   string
	rules game.Rules

	mu    sync.Mutex
	parts []partIndex
}

// partIndex is the index of one part. It never changes.
type partIndex struct {
	part  datasets.Part
	games []indexedGame
	// names and endings hold what occurs in the games.
	names   map[string]bool
	endings map[game.Ending]bool
}

type indexedGame struct {
	id      int64
	players unique.Handle[[2]string]
	ending  unique.Handle[game.Ending]
	plies   int32
	result  game.Result
}

func (index *datasetIndex) name() string {
	path, _ := filepath.Abs(index.dir)
	return filepath.Base(path)
}

// refresh indexes the parts that are new or have grown, and returns all.
func (index *datasetIndex) refresh(ctx context.Context, onProgress progress.Func) ([]partIndex, error) {
	if index == nil {
		return nil, refusal.New(refusal.Missing, "This server was started without --dataset.")
	}
	index.mu.Lock()
	defer index.mu.Unlock()
	dataset, err := datasets.Open(index.dir)
	if err != nil {
		return nil, err
	}
	if limit := dataset.Settings.Rules.Limit(); limit != index.rules.Limit() {
		return nil, fmt.Errorf("%s has a quiet limit of %d, and the server one of %d: use --quiet-limit %[2]d", index.dir, limit, index.rules.Limit())
	}
	var parts []partIndex
	var done int64
	for i, part := range dataset.Parts() {
		var s partIndex
		if i < len(index.parts) && len(index.parts[i].games) == part.Len() {
			s = index.parts[i]
		} else if s, err = indexPart(ctx, part); err != nil {
			return nil, err
		}
		s.part = part
		parts = append(parts, s)
		done += int64(part.Len())
		onProgress.Report("reading games", done, int64(dataset.Len()))
	}
	index.parts = parts
	return parts, nil
}

func indexPart(ctx context.Context, part datasets.Part) (partIndex, error) {
	s := partIndex{games: make([]indexedGame, 0, part.Len()), names: map[string]bool{}, endings: map[game.Ending]bool{}}
	for g, err := range part.Games() {
		if err != nil {
			return s, err
		}
		s.games = append(s.games, indexedGame{g.ID, unique.Make([2]string{g.Black, g.White}), unique.Make(g.Ending), int32(len(g.Moves)), g.Result})
		s.names[g.Black], s.names[g.White], s.endings[g.Ending] = true, true, true
	}
	return s, ctx.Err()
}

func (index *datasetIndex) game(ctx context.Context, id int64) (*datasets.Game, error) {
	parts, err := index.refresh(ctx, nil)
	if err != nil {
		return nil, err
	}
	for _, s := range parts {
		if id < s.games[0].id || id > s.games[len(s.games)-1].id {
			continue
		}
		// One part at a time is decoded, however many visitors ask.
		index.mu.Lock()
		defer index.mu.Unlock()
		for g, err := range s.part.Games() {
			if err != nil || g.ID == id {
				return g, err
			}
		}
		break
	}
	return nil, refusal.New(refusal.Missing, "The dataset has no game %d.", id)
}
