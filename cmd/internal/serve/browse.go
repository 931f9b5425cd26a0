package serve

import (
	"maps"
	"net/http"
	"net/url"
	"slices"

	"alquerque/cmd/internal/serve/refusal"
	"alquerque/datasets"
	"alquerque/game"
)

const pageGames = 50

// filter chooses games. Its empty fields choose all.
type filter struct {
	bot    string
	result string
	ending game.Ending
}

// won and lost are results for the filter's bot.
const won, lost = "won", "lost"

func filterOf(query url.Values) (filter, error) {
	f := filter{query.Get("bot"), query.Get("result"), game.Ending(query.Get("ending"))}
	switch f.result {
	case "", game.BlackWins.String(), game.WhiteWins.String(), game.Draw.String(), game.Unfinished.String():
	case won, lost:
		if f.bot == "" {
			return f, refusal.New(refusal.Invalid, "The result %q needs a bot.", f.result)
		}
	default:
		return f, refusal.New(refusal.Invalid, "%.20q is not a result (accepted: black, white, draw, unfinished, won, lost).", f.result)
	}
	return f, nil
}

func (f filter) matches(c indexedGame) bool {
	players := c.players.Value()
	switch {
	case f.ending != "" && f.ending != c.ending.Value(), f.bot != "" && !slices.Contains(players[:], f.bot):
		return false
	case f.result != won && f.result != lost:
		return f.result == "" || f.result == c.result.String()
	}
	for _, side := range []game.Side{game.Black, game.White} {
		if players[side] == f.bot && (f.result == won && c.result == side.Wins() || f.result == lost && c.result == side.Opponent().Wins()) {
			return true
		}
	}
	return false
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
}

type listedGame struct {
	ID     int64       `json:"id"`
	Black  string      `json:"black"`
	White  string      `json:"white"`
	Result game.Result `json:"result"`
	Ending game.Ending `json:"ending,omitempty"`
	Plies  int32       `json:"plies"`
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
	l := listing{Name: s.index.name(), PageSize: pageGames, Games: []listedGame{}}
	names, endings := map[string]bool{}, map[game.Ending]bool{}
	for _, part := range parts {
		maps.Copy(names, part.names)
		maps.Copy(endings, part.endings)
		l.add(part.games, f, offset)
	}
	l.Bots, l.Endings = sortedKeys(names), sortedKeys(endings)
	return l, nil
}

func (l *listing) add(games []indexedGame, f filter, offset int64) {
	l.Total += len(games)
	for _, c := range games {
		if !f.matches(c) {
			continue
		}
		l.Matching++
		if l.Matching > offset && len(l.Games) < pageGames {
			players := c.players.Value()
			l.Games = append(l.Games, listedGame{c.id, players[game.Black], players[game.White], c.result, c.ending.Value(), c.plies})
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

func (s *Server) showStored(r *http.Request) (record, error) {
	g, err := s.storedGame(r)
	if err != nil {
		return record{}, err
	}
	return recordOf(g), nil
}
