package rooms

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"alquerque/cmd/internal/board"
	"alquerque/datasets"
	"alquerque/game"
	"alquerque/selfplay/openings"
)

// room is a pair of seats and their current game.
type room struct {
	id    string
	mode  Mode
	seats [2]seat
	gameState
	// round numbers the room's games from one.
	round    int64
	finished []finishedRound

	// version counts the changes, and changed is closed at the next.
	version    int64
	changed    chan struct{}
	lastChange time.Time
	// encoded is the saved form, or nil if it is out of date.
	encoded json.RawMessage
	task    *botTask
}

// gameState is the part of a room that a new game replaces.
type gameState struct {
	// game has a search for every move, and no names.
	game      datasets.Game
	position  game.Position
	seed      uint64
	takebacks int
	Offers
	// againDeclined is the side that declined a new game. It is only news, so it is not saved.
	againDeclined board.Colour
}

// Offers names the sides whose offers of a draw and of a new game wait for an answer,
// and, until the next move, the side that declined a draw.
type Offers struct {
	DrawOffer    board.Colour `json:"draw_offer,omitempty"`
	DrawDeclined board.Colour `json:"draw_declined,omitempty"`
	AgainOffer   board.Colour `json:"again_offer,omitempty"`
}

func (r *room) announce() {
	r.version++
	r.encoded = nil
	close(r.changed)
	r.changed = make(chan struct{})
}

func (r *room) begin(opening openings.Opening, seed uint64) {
	r.round++
	r.gameState = gameState{game: datasets.Game{Start: opening.Start, OpeningPlies: len(opening.Moves)}, position: opening.Start, seed: seed}
	for _, m := range opening.Moves {
		r.play(m, datasets.Search{})
	}
}

func (r *gameState) over() bool { return r.game.Result != game.Unfinished }

func (r *gameState) unplayed() bool { return len(r.game.Moves) == r.game.OpeningPlies }

// play makes a legal move. Moving instead of answering an offer declines it.
func (r *gameState) play(m game.Move, search datasets.Search) {
	waiting := board.ColourOf(r.position.Side().Opponent())
	r.DrawDeclined, r.againDeclined = "", ""
	if r.DrawOffer == waiting {
		r.DrawOffer = ""
	}
	if r.AgainOffer == waiting {
		r.declineAgain(r.position.Side())
	}
	r.game.Moves, r.game.Searches = append(r.game.Moves, m), append(r.game.Searches, search)
	r.position = r.position.Play(m)
	if result, ending := r.position.Outcome(); result != game.Unfinished {
		r.end(result, ending)
	}
}

func (r *gameState) end(result game.Result, ending game.Ending) {
	r.game.Result, r.game.Ending = result, ending
	r.Offers, r.againDeclined = Offers{}, ""
}

func (r *gameState) declineDraw(by game.Side) { r.DrawDeclined, r.DrawOffer = board.ColourOf(by), "" }

func (r *gameState) declineAgain(by game.Side) {
	r.againDeclined, r.AgainOffer = board.ColourOf(by), ""
}

// beforeMoveOf returns the number of plies before a side's last move. It is less
// than the opening's if the side has chosen none.
func (r *gameState) beforeMoveOf(side game.Side) int {
	if r.position.Side() == side {
		return len(r.game.Moves) - 2
	}
	return len(r.game.Moves) - 1
}

func (r *gameState) takeBack(plies int) {
	r.game.Moves, r.game.Searches = r.game.Moves[:plies], r.game.Searches[:plies]
	r.position = r.game.Final()
	r.DrawOffer, r.DrawDeclined = "", ""
	r.takebacks++
}

// record returns a copy of the game as a dataset holds it.
func (r *room) record() *datasets.Game {
	g := r.game
	g.Black, g.White = r.seats[game.Black].Name, r.seats[game.White].Name
	g.Moves, g.Searches = slices.Clone(g.Moves), slices.Clone(g.Searches)
	if r.mode != AgainstBot {
		g.Searches = nil
	}
	if r.takebacks > 0 && g.Note == "" {
		g.Note = fmt.Sprintf("takebacks: %d", r.takebacks)
	}
	return &g
}

// State is a room as one visitor sees it.
type State struct {
	ID      string `json:"id"`
	Mode    Mode   `json:"mode"`
	Version int64  `json:"version"`
	// Round numbers the room's games from one.
	Round   int64     `json:"round"`
	Earlier []Earlier `json:"earlier,omitempty"`
	// Token is set only in the answer that gives a seat.
	Token Token  `json:"token,omitempty"`
	Black Player `json:"black"`
	White Player `json:"white"`
	// You lists the visitor's sides, and Can what the visitor may do now.
	You    []board.Colour `json:"you"`
	Can    []Verb         `json:"can"`
	Start  string         `json:"start"`
	Moves  []game.Move    `json:"moves"`
	Board  board.Board    `json:"board"`
	Result game.Result    `json:"result"`
	Ending game.Ending    `json:"ending,omitempty"`
	// OpeningPlies counts the first moves, which the server's opening gave.
	OpeningPlies int `json:"opening_plies,omitempty"`
	Offers
	// AgainDeclined is, until the next move, the side that declined a new game.
	AgainDeclined board.Colour `json:"again_declined,omitempty"`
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
		ID: r.id, Mode: r.mode, Version: r.version, Round: r.round, Earlier: r.earlier(), OpeningPlies: r.game.OpeningPlies,
		Black: l.player(r.seats[game.Black]), White: l.player(r.seats[game.White]),
		You: []board.Colour{}, Can: []Verb{},
		Start: r.game.Start.String(), Moves: append([]game.Move{}, r.game.Moves...), Board: board.Of(r.position, last),
		Result: r.game.Result, Ending: r.game.Ending, Offers: r.Offers, AgainDeclined: r.againDeclined, Unsaved: l.store.failing(),
	}
	held := r.held(token)
	for _, side := range held {
		s.You = append(s.You, board.ColourOf(side))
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
