package rooms

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"alquerque/cmd/internal/serve/view"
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
	// drawOffer and againOffer name the side whose offer waits for an answer.
	drawOffer, againOffer view.Colour
	// declined names the side that declined the last draw offer, until the next move.
	declined view.Colour
	// recorded is set once the finished game has been handed to the store.
	recorded bool
}

func (r *room) begin(opening openings.Opening, seed uint64) {
	r.gameState = gameState{game: datasets.Game{Start: opening.Start, OpeningPlies: len(opening.Moves)}, position: opening.Start, seed: seed}
	for _, m := range opening.Moves {
		r.play(m, datasets.Search{})
	}
}

func (r *gameState) over() bool { return r.game.Result != game.Unfinished }

func (r *gameState) unplayed() bool { return len(r.game.Moves) == r.game.OpeningPlies }

// play makes a legal move. Moving instead of answering an offer declines it.
func (r *gameState) play(m game.Move, search datasets.Search) {
	waiting := view.ColourOf(r.position.Side().Opponent())
	if r.drawOffer == waiting {
		r.drawOffer = ""
	}
	if r.againOffer == waiting {
		r.againOffer = ""
	}
	r.declined = ""
	r.game.Moves, r.game.Searches = append(r.game.Moves, m), append(r.game.Searches, search)
	r.position = r.position.Play(m)
	if result, ending := r.position.Outcome(); result != game.Unfinished {
		r.end(result, ending)
	}
}

func (r *gameState) end(result game.Result, ending game.Ending) {
	r.game.Result, r.game.Ending = result, ending
	r.drawOffer, r.againOffer, r.declined = "", "", ""
}

func (r *gameState) declineDraw(by game.Side) { r.declined, r.drawOffer = view.ColourOf(by), "" }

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
	r.drawOffer, r.declined = "", ""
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
