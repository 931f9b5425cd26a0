package serve

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"alquerque/cmd/internal/board"
	"alquerque/cmd/internal/serve/refusal"
	"alquerque/cmd/internal/serve/rooms"
	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/version"
	"alquerque/selfplay/bot"
)

// description tells the page what this server offers.
type description struct {
	Program string   `json:"program"`
	Levels  []string `json:"levels"`
	Bots    []string `json:"bots"`
	// Start is the board of the start position.
	Start    board.Board `json:"start"`
	Openings bool        `json:"openings"`
	Saving   bool        `json:"saving"`
	Dataset  bool        `json:"dataset"`
	// Unsaved is set while the server fails to write its folder.
	Unsaved bool `json:"unsaved,omitempty"`
}

func (s *Server) describe(*http.Request) (description, error) {
	o := s.options
	return description{
		Program: version.String(), Levels: namesOf(o.Levels), Bots: namesOf(o.Bots), Start: board.Of(o.Rules.Start(), game.Move{}),
		Openings: o.Book != nil, Saving: o.Dir != "", Dataset: s.index != nil, Unsaved: s.lobby.Unsaved(),
	}, nil
}

func namesOf(specs []bot.Spec) []string {
	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i] = spec.Name()
	}
	return names
}

func tokenOf(r *http.Request) rooms.Token {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return rooms.Token(token)
}

func (s *Server) createGame(_ *http.Request, setup rooms.Setup) (rooms.State, error) {
	return s.lobby.Create(setup)
}

type guest struct {
	Name string `json:"name"`
}

func (s *Server) takeSeat(r *http.Request, g guest) (rooms.State, error) {
	return s.lobby.Join(r.PathValue("id"), tokenOf(r), g.Name)
}

func (s *Server) act(r *http.Request, action rooms.Action) (rooms.State, error) {
	return s.lobby.Act(r.PathValue("id"), tokenOf(r), action)
}

func (s *Server) watchGame(r *http.Request) (rooms.State, error) {
	after, err := wholeNumber("after", r.URL.Query().Get("after"))
	if err != nil {
		return rooms.State{}, err
	}
	if after > 0 {
		if !s.waiting.TryAcquire(1) {
			return rooms.State{}, refusal.New(refusal.Busy, "The server has its limit of %d visitors. Try again later.", maxWaiting)
		}
		defer s.waiting.Release(1)
	}
	ctx, cancel := context.WithTimeout(r.Context(), longestWait)
	defer cancel()
	return s.lobby.Watch(ctx, r.PathValue("id"), tokenOf(r), after)
}

func (s *Server) liveGame(r *http.Request) (*datasets.Game, error) {
	round, err := wholeNumber("round", r.URL.Query().Get("round"))
	if err != nil {
		return nil, err
	}
	return s.lobby.Game(r.PathValue("id"), round)
}

type seatsRequest struct {
	Seats []rooms.Claim `json:"seats"`
}

type seatsHeld struct {
	Games []rooms.State `json:"games"`
}

func (s *Server) listSeats(_ *http.Request, in seatsRequest) (seatsHeld, error) {
	return seatsHeld{s.lobby.Held(in.Seats)}, nil
}

// wholeNumber reads a part of an address. An empty one is zero.
func wholeNumber(name, text string) (int64, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	if text != "" && (err != nil || n < 0) {
		return 0, refusal.New(refusal.Invalid, "%q must be a whole number, not %.20q.", name, text)
	}
	return n, nil
}

type pickRequest struct {
	FEN   string        `json:"fen"`
	Path  []board.Point `json:"path"`
	Point *board.Point  `json:"point"`
}

func (s *Server) pick(_ *http.Request, in pickRequest) (board.Picked, error) {
	p, err := rooms.ParsePosition(s.options.Rules, in.FEN)
	if err != nil {
		return board.Picked{}, err
	} else if in.Point == nil {
		return board.Picked{}, refusal.New(refusal.Invalid, `The request lacks its "point".`)
	}
	picked, err := board.Pick(p, in.Path, *in.Point)
	if err != nil {
		return picked, refusal.New(refusal.Invalid, "The request cannot be followed: %v.", err)
	}
	return picked, nil
}
