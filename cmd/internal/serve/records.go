package serve

import (
	"bytes"
	"errors"
	"net/http"

	"alquerque/cmd/internal/serve/refusal"
	"alquerque/cmd/internal/serve/rooms"
	"alquerque/cmd/internal/view"
	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/game"
)

// record is a game as the page holds it while it is analysed.
type record struct {
	Black  string      `json:"black"`
	White  string      `json:"white"`
	Start  string      `json:"start"`
	Moves  []string    `json:"moves"`
	Result game.Result `json:"result"`
	Ending game.Ending `json:"ending,omitempty"`
}

func recordOf(g *datasets.Game) record {
	moves := make([]string, len(g.Moves))
	for i, m := range g.Moves {
		moves[i] = m.String()
	}
	return record{g.Black, g.White, g.Start.String(), moves, g.Result, g.Ending}
}

// sentGame replays the record in a request. The board supplies a result that is missing.
func (s *Server) sentGame(r *http.Request) (*datasets.Game, error) {
	in, err := decode[record](r)
	if err != nil {
		return nil, err
	}
	p, err := rooms.ParsePosition(s.options.Rules, in.Start)
	if err != nil {
		return nil, err
	}
	g := &datasets.Game{Black: in.Black, White: in.White, Start: p, Result: in.Result, Ending: in.Ending}
	for ply, text := range in.Moves {
		m, err := p.ParseMove(text)
		if err != nil {
			return nil, refusal.New(refusal.Invalid, "Ply %d: %v.", ply+1, err)
		}
		g.Moves, p = append(g.Moves, m), p.Play(m)
	}
	if g.Result == game.Unfinished {
		g.Result, g.Ending = p.Outcome()
	}
	if err := g.Check(); err != nil {
		return nil, refusal.New(refusal.Invalid, "The game cannot be replayed: %v.", err)
	}
	return g, nil
}

type replayed struct {
	Game record `json:"game"`
	// Boards has the start and the position after each move.
	Boards []view.Board `json:"boards"`
}

func (s *Server) replay(r *http.Request) (replayed, error) {
	g, err := s.sentGame(r)
	if err != nil {
		return replayed{}, err
	}
	boards := []view.Board{view.Of(g.Start, game.Move{})}
	for ply, p := range g.Positions() {
		boards = append(boards, view.Of(p.Play(g.Moves[ply]), g.Moves[ply]))
	}
	return replayed{recordOf(g), boards}, nil
}

// maxPasted bounds the games of one pasted text.
const maxPasted = 500

type pasted struct {
	Games []record `json:"games"`
}

// readGames reads a position or games in any form that "alquerque import" takes.
func (s *Server) readGames(r *http.Request) (out pasted, err error) {
	text, err := body(r)
	if err != nil {
		return out, err
	}
	rules := s.options.Rules
	for g, err := range gamefile.Read("The text", bytes.NewReader(text), gamefile.ReadOptions{Rules: rules}) {
		invalid, isInvalid := errors.AsType[*gamefile.InvalidGame](err)
		switch {
		case isInvalid:
			return out, refusal.New(refusal.Invalid, "Line %d: %v.", invalid.Line, invalid.Cause)
		case err != nil:
			return out, refusal.New(refusal.Invalid, "%v.", err)
		case g.Start.Rules().Limit() != rules.Limit():
			return out, refusal.New(refusal.Invalid, "The game has a quiet limit of %d, and this server one of %d.", g.Start.Rules().Limit(), rules.Limit())
		case len(out.Games) == maxPasted:
			return out, refusal.New(refusal.TooLarge, "The text holds more than the limit of %d games. Import it, and serve it with --dataset.", maxPasted)
		}
		out.Games = append(out.Games, recordOf(g))
	}
	return out, nil
}
