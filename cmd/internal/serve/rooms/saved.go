package rooms

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/record"
	"alquerque/internal/textfile"
)

const (
	savedName    = "rooms.json"
	savedFormat  = "alquerque-rooms"
	savedVersion = 2
	savedLimit   = 1 << 30
)

// savedFile is the content of rooms.json. Room is savedRoom, or its JSON.
type savedFile[Room any] struct {
	Format     string `json:"format"`
	Version    int    `json:"version"`
	QuietLimit int    `json:"quiet_limit"`
	// Started counts the games begun, from which each gets its seed.
	Started uint64 `json:"started"`
	// Bots describes the named bots that have played in the folder.
	Bots  []datasets.Bot `json:"bots,omitempty"`
	Rooms []Room         `json:"rooms"`
	// Finished holds the games that may not be in the dataset yet.
	Finished []finishedGame `json:"finished,omitempty"`
}

type savedRoom struct {
	ID        string `json:"id"`
	Mode      Mode   `json:"mode"`
	Version   int64  `json:"version"`
	Black     seat   `json:"black"`
	White     seat   `json:"white"`
	Seed      uint64 `json:"seed,string"`
	Takebacks int    `json:"takebacks,omitempty"`
	Offers
	Game savedGame `json:"game"`
	// Version 1 lacks these.
	Round    int64           `json:"round"`
	Finished []finishedRound `json:"finished,omitempty"`
}

type finishedGame struct {
	ID    int64     `json:"id"`
	Black string    `json:"black"`
	White string    `json:"white"`
	Game  savedGame `json:"game"`
}

type savedGame struct {
	Start        string        `json:"start"`
	Moves        []game.Move   `json:"moves"`
	OpeningPlies int           `json:"opening_plies,omitempty"`
	Searches     []savedSearch `json:"searches,omitempty"`
	Result       game.Result   `json:"result"`
	Ending       game.Ending   `json:"ending,omitempty"`
	Note         string        `json:"note,omitempty"`
	Tags         Tags          `json:"tags,omitempty"`
	record.Details
}

type savedSearch struct {
	Score  int32         `json:"score,omitempty"`
	Scored bool          `json:"scored,omitempty"`
	Nodes  int64         `json:"nodes,omitempty"`
	Time   time.Duration `json:"ns,omitempty"`
}

func saveGame(g *datasets.Game) savedGame {
	saved := savedGame{
		Start: g.Start.String(), Moves: append([]game.Move{}, g.Moves...), OpeningPlies: g.OpeningPlies,
		Result: g.Result, Ending: g.Ending, Note: g.Note, Tags: TagsOf(g.Tags), Details: g.Details,
	}
	if slices.ContainsFunc(g.Searches, func(s datasets.Search) bool { return s != datasets.Search{} }) {
		for _, search := range g.Searches {
			saved.Searches = append(saved.Searches, savedSearch(search))
		}
	}
	return saved
}

// restore replays the game.
func (s savedGame) restore(rules game.Rules) (*datasets.Game, error) {
	start, err := rules.ParseFEN(s.Start)
	if err != nil {
		return nil, err
	}
	g := &datasets.Game{
		Start: start, Moves: s.Moves, OpeningPlies: s.OpeningPlies,
		Result: s.Result, Ending: s.Ending, Note: s.Note, Tags: s.Tags.List(), Details: s.Details,
	}
	for _, search := range s.Searches {
		g.Searches = append(g.Searches, datasets.Search(search))
	}
	return g, g.Check()
}

func (f finishedGame) restore(rules game.Rules) (*datasets.Game, error) {
	g, err := f.Game.restore(rules)
	if err != nil {
		return nil, fmt.Errorf("finished game %d: %w", f.ID, err)
	}
	g.ID, g.Pair, g.Black, g.White = f.ID, f.ID, f.Black, f.White
	return g, nil
}

func (r *room) encode() (_ json.RawMessage, err error) {
	if r.encoded == nil {
		r.encoded, err = json.Marshal(savedRoom{
			r.id, r.mode, r.version, r.seats[game.Black], r.seats[game.White], r.seed,
			r.takebacks, r.Offers, saveGame(&r.game), r.round, r.finished,
		})
	}
	return r.encoded, err
}

// restore gives a room its whole idle time again: no one could play while the server was down.
func (s savedRoom) restore(rules game.Rules) (*room, error) {
	g, err := s.Game.restore(rules)
	switch {
	case err != nil:
		return nil, err
	case s.ID == "":
		return nil, errors.New("it has no id")
	case !slices.Contains(modes, s.Mode):
		return nil, fmt.Errorf("%.20q is not a mode", s.Mode)
	case s.Black.Bot && s.White.Bot || (s.Black.Bot || s.White.Bot) != (s.Mode == AgainstBot):
		return nil, fmt.Errorf("its seats do not fit the mode %q", s.Mode)
	case len(g.Searches) == 0:
		g.Searches = make([]datasets.Search, len(g.Moves))
	}
	for _, f := range s.Finished {
		if _, err := f.restore(rules); err != nil {
			return nil, err
		}
	}
	r := &room{
		id: s.ID, mode: s.Mode, seats: [2]seat{s.Black, s.White}, round: max(1, s.Round), finished: s.Finished,
		version: s.Version, changed: make(chan struct{}), lastChange: time.Now(),
		gameState: gameState{game: *g, position: g.Final(), seed: s.Seed, takebacks: s.Takebacks, Offers: s.Offers},
	}
	if r.over() && !r.recorded() { // version 1 gave it to the dataset, and kept no copy
		r.keepFinished(r.record())
	}
	return r, nil
}

// readSaved returns an empty file if there is none.
func readSaved(path string, rules game.Rules) (file savedFile[savedRoom], err error) {
	text, err := textfile.Read(path, savedLimit)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	} else if err != nil {
		return file, err
	}
	if err := textfile.DecodeJSON(path, text, savedFormat, savedVersion, &file); err != nil {
		return file, err
	}
	if file.QuietLimit != rules.Limit() && len(file.Rooms)+len(file.Finished) > 0 {
		return file, fmt.Errorf("%s holds games with a quiet limit of %d, not %d: use that limit, or another folder", path, file.QuietLimit, rules.Limit())
	}
	return file, nil
}
