package serve

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"sync"
	"time"
	"unique"

	"alquerque/cmd/internal/serve/refusal"
	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/selfplay/analysis"
)

// datasetIndex lists a dataset that may still grow. It keeps 32 bytes for a game,
// and reads the moves when they are asked for.
type datasetIndex struct {
	dir   string
	rules game.Rules

	mu    sync.Mutex
	parts []partIndex
}

// partIndex is the index of one part. Only its defeats change.
type partIndex struct {
	part  datasets.Part
	games []indexedGame
	// names and endings hold what occurs in the games.
	names   map[string]bool
	endings map[game.Ending]bool
	defeats *defeats
}

type indexedGame struct {
	id      int64
	players unique.Handle[[2]string]
	ending  unique.Handle[game.Ending]
	plies   int32
	result  game.Result
}

// refresh indexes the parts that are new or have changed, and returns all.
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
		if i < len(index.parts) && index.parts[i].part.Hash() == part.Hash() {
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
	s := partIndex{
		games: make([]indexedGame, 0, part.Len()), names: map[string]bool{}, endings: map[game.Ending]bool{},
		defeats: &defeats{byID: map[int64]analysis.Defeat{}},
	}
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

const pageGames = 50

// filter chooses games. Its empty fields choose all.
type filter struct {
	bot    string
	result string
	ending game.Ending
}

// These are results for the filter's bot. The last is a loss by its own mistake.
const won, lost, mistake = "won", "lost", "mistake"

func filterOf(query url.Values) (filter, error) {
	f := filter{query.Get("bot"), query.Get("result"), game.Ending(query.Get("ending"))}
	switch f.result {
	case "", game.BlackWins.String(), game.WhiteWins.String(), game.Draw.String(), game.Unfinished.String():
	case won, lost, mistake:
		if f.bot == "" {
			return f, refusal.New(refusal.Invalid, "The result %q needs a bot.", f.result)
		}
	default:
		return f, refusal.New(refusal.Invalid, "%.20q is not a result (accepted: black, white, draw, unfinished, won, lost, mistake).", f.result)
	}
	return f, nil
}

// matches takes every loss for a mistake.
func (f filter) matches(c indexedGame) bool {
	players := c.players.Value()
	black, white := players[game.Black] == f.bot, players[game.White] == f.bot
	switch {
	case f.ending != "" && f.ending != c.ending.Value(), f.bot != "" && !black && !white:
		return false
	case f.result == won:
		return black && c.result == game.BlackWins || white && c.result == game.WhiteWins
	case f.result == lost, f.result == mistake:
		return black && c.result == game.WhiteWins || white && c.result == game.BlackWins
	}
	return f.result == "" || f.result == c.result.String()
}

// listing is one page of the games that a filter matches.
type listing struct {
	Name     string        `json:"name"`
	Total    int           `json:"total"`
	Matching int64         `json:"matching"`
	PageSize int           `json:"page_size"`
	Bots     []string      `json:"bots"`
	Endings  []game.Ending `json:"endings"`
	Games    []listedGame  `json:"games"`
	// OtherLosses is set in a list of mistakes.
	OtherLosses *causes `json:"other_losses,omitempty"`
}

type listedGame struct {
	ID     int64       `json:"id"`
	Black  string      `json:"black"`
	White  string      `json:"white"`
	Result game.Result `json:"result"`
	Ending game.Ending `json:"ending,omitempty"`
	Plies  int32       `json:"plies"`
	// Mistake is the number of the ply that lost the game, from one, if it is known.
	Mistake int `json:"mistake,omitempty"`
}

func (s *Server) listStored(r *http.Request) (listing, error) {
	f, err := filterOf(r.URL.Query())
	if err != nil {
		return listing{}, err
	}
	offset, err := wholeNumber("offset", r.URL.Query().Get("offset"))
	if err != nil {
		return listing{}, err
	}
	parts, err := s.index.refresh(r.Context(), nil)
	if err != nil {
		return listing{}, err
	}
	dir, _ := filepath.Abs(s.index.dir)
	l := listing{Name: filepath.Base(dir), PageSize: pageGames, Games: []listedGame{}}
	if f.result == mistake {
		l.OtherLosses = &causes{}
		// It takes a reviewer's turn, so that the server's limits hold for these proofs too.
		if err := s.reviewers.use(r.Context(), func(*analysis.Analyst) error {
			return s.explainDefeats(r.Context(), parts, f, time.Now().Add(min(time.Second, s.options.SolveTime)))
		}); err != nil {
			return l, err
		}
	}
	names, endings := map[string]bool{}, map[game.Ending]bool{}
	for _, part := range parts {
		maps.Copy(names, part.names)
		maps.Copy(endings, part.endings)
		l.add(part, f, offset)
	}
	l.Bots, l.Endings = sortedKeys(names), sortedKeys(endings)
	return l, nil
}

func (l *listing) add(part partIndex, f filter, offset int64) {
	l.Total += len(part.games)
	for _, c := range part.games {
		if !f.matches(c) {
			continue
		}
		var losingPly int
		if f.result == mistake {
			defeat, _ := part.defeats.get(c.id)
			if defeat.Cause != analysis.OwnMistake {
				l.OtherLosses.count(defeat.Cause)
				continue
			}
			losingPly = defeat.Ply + 1
		}
		l.Matching++
		if l.Matching > offset && len(l.Games) < pageGames {
			players := c.players.Value()
			l.Games = append(l.Games, listedGame{c.id, players[game.Black], players[game.White], c.result, c.ending.Value(), c.plies, losingPly})
		}
	}
}

// sortedKeys leaves out the empty key, and never returns nil.
func sortedKeys[Key ~string](set map[Key]bool) []Key {
	delete(set, "")
	return append([]Key{}, slices.Sorted(maps.Keys(set))...)
}

func (s *Server) storedGame(r *http.Request) (*datasets.Game, error) {
	id, err := wholeNumber("id", r.PathValue("n"))
	if err != nil {
		return nil, err
	}
	return s.index.game(r.Context(), id)
}
