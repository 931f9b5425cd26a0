package rooms

import (
	"alquerque/cmd/internal/serve/view"
	"alquerque/game"
)

// State is a room as one visitor sees it.
type State struct {
	ID      string `json:"id"`
	Mode    Mode   `json:"mode"`
	Version int64  `json:"version"`
	// Token is set only in the answer that gives a seat.
	Token Token  `json:"token,omitempty"`
	Black Player `json:"black"`
	White Player `json:"white"`
	// You lists the visitor's sides, and Can what the visitor may do now.
	You    []view.Colour `json:"you"`
	Can    []Verb        `json:"can"`
	Start  string        `json:"start"`
	Moves  []game.Move   `json:"moves"`
	Board  view.Board    `json:"board"`
	Result game.Result   `json:"result"`
	Ending game.Ending   `json:"ending,omitempty"`

	DrawOffer    view.Colour `json:"draw_offer,omitempty"`
	DrawDeclined view.Colour `json:"draw_declined,omitempty"`
	AgainOffer   view.Colour `json:"again_offer,omitempty"`
	// Unsaved is set while the server fails to write its folder.
	Unsaved bool `json:"unsaved,omitempty"`
}

// Player is who sits in a seat.
type Player struct {
	Name string     `json:"name"`
	Kind PlayerKind `json:"kind"`
}

// PlayerKind says what kind of player holds a seat.
type PlayerKind string

// The kinds of player.
const (
	Person   PlayerKind = "person"
	Bot      PlayerKind = "bot"
	OpenSeat PlayerKind = "open"
	// AbsentBot is a bot that the server has not offered since its restart.
	AbsentBot PlayerKind = "absent-bot"
)

func (l *Lobby) state(r *room, token Token) State {
	var last game.Move
	if n := len(r.game.Moves); n > 0 {
		last = r.game.Moves[n-1]
	}
	s := State{
		ID: r.id, Mode: r.mode, Version: r.version,
		Black: l.player(r.seats[game.Black]), White: l.player(r.seats[game.White]),
		You: []view.Colour{}, Can: []Verb{},
		Start: r.game.Start.String(), Moves: append([]game.Move{}, r.game.Moves...), Board: view.Of(r.position, last),
		Result: r.game.Result, Ending: r.game.Ending,
		DrawOffer: r.drawOffer, DrawDeclined: r.declined, AgainOffer: r.againOffer, Unsaved: l.store.failing(),
	}
	held := r.held(token)
	for _, side := range held {
		s.You = append(s.You, view.ColourOf(side))
	}
	for _, verb := range verbs {
		if len(held) > 0 && r.forbids(r.actor(held, verb), verb) == "" {
			s.Can = append(s.Can, verb)
		}
	}
	return s
}

func (l *Lobby) player(s seat) Player {
	switch {
	case s.open():
		return Player{Kind: OpenSeat}
	case !s.Bot:
		return Player{s.Name, Person}
	case l.bots.has(s.Name):
		return Player{s.Name, Bot}
	}
	return Player{s.Name, AbsentBot}
}
