package rooms

import (
	"slices"

	"alquerque/cmd/internal/board"
	"alquerque/cmd/internal/serve/refusal"
	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/selfplay/openings"
)

// Verb is something that a seat can do.
type Verb string

// The verbs.
const (
	Move        Verb = "move"
	OfferDraw   Verb = "offer-draw"
	AcceptDraw  Verb = "accept-draw"
	DeclineDraw Verb = "decline-draw"
	Resign      Verb = "resign"
	TakeBack    Verb = "take-back"
	// Again starts a new game. In a linked room it asks for one, or agrees.
	Again        Verb = "again"
	DeclineAgain Verb = "decline-again"
	Rename       Verb = "rename"
)

var verbs = []Verb{Move, OfferDraw, AcceptDraw, DeclineDraw, Resign, TakeBack, Again, DeclineAgain, Rename}

// Action is a verb and what it needs.
type Action struct {
	Verb Verb   `json:"action"`
	Move string `json:"move"`
	// Round and FEN, unless empty, are the game and the position that the action is
	// meant for, so that a late or repeated request does no harm.
	Round int64  `json:"round"`
	FEN   string `json:"fen"`
	Name  string `json:"name"`
}

func (l *Lobby) apply(r *room, token Token, action Action) error {
	held := r.held(token)
	switch {
	case !slices.Contains(verbs, action.Verb):
		return refusal.New(refusal.Invalid, "%.20q is not an action (accepted: %v).", action.Verb, verbs)
	case len(held) == 0:
		return refusal.New(refusal.Forbidden, "You are watching: only the players can do that.")
	case action.Round != 0 && action.Round != r.round:
		return refusal.New(refusal.Conflict, "That was meant for another game: a new one has begun in the meantime.")
	case action.FEN != "" && action.FEN != r.position.String():
		return refusal.New(refusal.Conflict, "The position has changed in the meantime.")
	}
	side := r.actor(held, action.Verb)
	if why := r.forbids(side, action.Verb); why != "" {
		return refusal.New(refusal.Conflict, "%s", why)
	}
	switch action.Verb {
	case Move:
		m, err := r.position.ParseMove(action.Move)
		if err != nil {
			return refusal.New(refusal.Conflict, "%v.", err)
		}
		r.play(m, datasets.Search{})
	case OfferDraw:
		r.DrawOffer = board.ColourOf(side)
	case AcceptDraw:
		r.end(game.Draw, datasets.Agreement)
	case DeclineDraw:
		r.declineDraw(side)
	case Resign:
		r.end(side.Opponent().Wins(), datasets.Resignation)
	case TakeBack:
		r.takeBack(r.beforeMoveOf(side))
	case Again:
		l.again(r, side)
	case DeclineAgain:
		r.declineAgain(side)
	case Rename:
		return r.name(side, action.Name, l.bots)
	}
	return nil
}

// actor returns the side that acts. On a shared device that is the one whose turn
// it is to do so.
func (r *room) actor(held []game.Side, verb Verb) game.Side {
	switch {
	case len(held) == 1:
		return held[0]
	case verb == AcceptDraw || verb == DeclineDraw:
		return r.DrawOffer.Side().Opponent()
	case verb == TakeBack:
		return r.position.Side().Opponent()
	}
	return r.position.Side()
}

// forbids says why a side cannot do something now, or nothing if it can.
func (r *room) forbids(side game.Side, verb Verb) string {
	own, other := board.ColourOf(side), board.ColourOf(side.Opponent())
	switch {
	case verb == Rename:
	case r.seats[side.Opponent()].open() && verb != Move:
		return "No one has taken the other seat yet."
	case verb == Again && r.AgainOffer == own:
		return "You have asked for a new game already."
	case verb == DeclineAgain && r.AgainOffer != other:
		return "Your opponent has not asked for a new game."
	case verb == Again || verb == DeclineAgain:
	case r.over():
		return "The game is over."
	case verb == Move && r.position.Side() != side:
		return "It is " + format.Side(side.Opponent()) + "'s turn."
	case verb == OfferDraw && r.DrawOffer != "":
		return "A draw has been offered already."
	case verb == OfferDraw && r.DrawDeclined == other:
		return "Your offer was declined. You can offer again after the next move."
	case (verb == AcceptDraw || verb == DeclineDraw) && r.DrawOffer != other:
		return "Your opponent has not offered a draw."
	case verb == TakeBack && r.mode == Linked:
		return "Moves cannot be taken back in a room."
	case verb == TakeBack && r.beforeMoveOf(side) < r.game.OpeningPlies:
		return "There is no move to take back."
	}
	return ""
}

// again starts the same opening anew. In a linked room both must ask, and they change colours.
func (l *Lobby) again(r *room, side game.Side) {
	if r.mode == Linked {
		if r.AgainOffer == "" {
			r.AgainOffer, r.againDeclined = board.ColourOf(side), ""
			return
		}
		slices.Reverse(r.seats[:])
	}
	r.begin(openings.Opening{Start: r.game.Start, Moves: r.game.Moves[:r.game.OpeningPlies]}, l.nextSeed())
}
