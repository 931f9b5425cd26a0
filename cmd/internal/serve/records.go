package serve

import (
	"bytes"
	"errors"
	"net/http"
	"slices"

	"alquerque/cmd/internal/board"
	"alquerque/cmd/internal/serve/refusal"
	"alquerque/cmd/internal/serve/rooms"
	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/game"
)

// record is a game as the page holds it while it is analysed: all that PDN says of it.
type record struct {
	ID           int64       `json:"id,omitempty"`
	Pair         int64       `json:"pair,omitempty"`
	Black        string      `json:"black"`
	White        string      `json:"white"`
	Start        string      `json:"start"`
	OpeningPlies int         `json:"opening_plies,omitempty"`
	Moves        []string    `json:"moves"`
	Result       game.Result `json:"result"`
	Ending       game.Ending `json:"ending,omitempty"`
	Note         string      `json:"note,omitempty"`
	Tags         rooms.Tags  `json:"tags,omitempty"`
	// Annotations are those of a pasted game, for its moves in turn.
	Annotations []gamefile.Annotation `json:"annotations,omitempty"`
}

func recordOf(g *datasets.Game) record {
	moves := make([]string, len(g.Moves))
	for i, m := range g.Moves {
		moves[i] = m.String()
	}
	return record{g.ID, g.Pair, g.Black, g.White, g.Start.String(), g.OpeningPlies, moves, g.Result, g.Ending, g.Note, rooms.TagsOf(g.Tags), nil}
}

// game replays a record. The board supplies a result that is missing. Even with an
// error there is a game: the part of the record that holds.
func (in record) game(rules game.Rules) (*datasets.Game, error) {
	start, err := rooms.ParsePosition(rules, in.Start)
	if err != nil {
		return &datasets.Game{Start: rules.Start()}, err
	}
	part := datasets.Game{Black: in.Black, White: in.White, Start: start}
	part.Moves, err = parseMoves(start, in.Moves)
	part.OpeningPlies = max(0, min(in.OpeningPlies, len(part.Moves)))
	part.Result, part.Ending = part.Final().Outcome()
	if err != nil {
		return &part, err
	}
	whole := part
	whole.ID, whole.Pair, whole.OpeningPlies, whole.Note, whole.Tags = in.ID, in.Pair, in.OpeningPlies, in.Note, in.Tags.List()
	if in.Result != game.Unfinished {
		whole.Result, whole.Ending = in.Result, in.Ending
	}
	if err := whole.Check(); err != nil {
		return &part, refusal.New(refusal.Invalid, "The game cannot be replayed: %v.", err)
	}
	for _, a := range in.Annotations {
		if a.Glyph != "" && !slices.Contains(gamefile.Glyphs, a.Glyph) || slices.ContainsFunc(a.Variations, func(v gamefile.Variation) bool { return len(v.Moves) == 0 }) {
			return &part, refusal.New(refusal.Invalid, "An annotation has an unknown glyph or an empty variation.")
		}
	}
	return &whole, nil
}

// parseMoves returns the moves before the first that is not legal.
func parseMoves(p game.Position, texts []string) (moves []game.Move, err error) {
	for ply, text := range texts {
		m, err := p.ParseMove(text)
		if err != nil {
			return moves, refusal.New(refusal.Invalid, "Ply %d: %v.", ply+1, err)
		}
		moves, p = append(moves, m), p.Play(m)
	}
	return moves, nil
}

type replayRequest struct {
	record
	// Partial asks for the part of a faulty record that holds, in place of a refusal.
	Partial bool `json:"partial"`
}

type replayed struct {
	Game record `json:"game"`
	// Boards has the start and the position after each move.
	Boards []board.Board `json:"boards"`
	// Fault says why Game is only a part of the record.
	Fault string `json:"fault,omitempty"`
}

func (s *Server) replay(_ *http.Request, in replayRequest) (out replayed, err error) {
	g, err := in.game(s.options.Rules)
	if err != nil && !in.Partial {
		return out, err
	} else if err != nil {
		out.Fault = err.Error()
	}
	out.Game, out.Boards = recordOf(g), []board.Board{board.Of(g.Start, game.Move{})}
	if err == nil {
		out.Game.Annotations = in.Annotations
	}
	for ply, p := range g.Positions() {
		out.Boards = append(out.Boards, board.Of(p.Play(g.Moves[ply]), g.Moves[ply]))
	}
	return out, nil
}

type pdnRequest struct {
	record
	// Tried is a side line, from the start of the game.
	Tried []string `json:"tried"`
}

func (s *Server) downloadSent(w http.ResponseWriter, r *http.Request) error {
	in, err := decode[pdnRequest](r)
	if err != nil {
		return err
	}
	g, err := in.game(s.options.Rules)
	if err != nil {
		return err
	}
	tried, err := parseMoves(g.Start, in.Tried)
	if err != nil {
		return err
	}
	annotations, err := withVariation(in.Annotations, g.Moves, tried)
	if err == nil {
		writePDN(w, g, annotations)
	}
	return err
}

// withVariation attaches a side line to the move of the game that it replaces. One that
// goes on after the last move repeats that move, since PDN has no other place for it.
func withVariation(annotations []gamefile.Annotation, moves, tried []game.Move) ([]gamefile.Annotation, error) {
	fork := 0
	for fork < min(len(moves), len(tried)) && moves[fork] == tried[fork] {
		fork++
	}
	if fork == len(tried) {
		return annotations, nil
	} else if len(moves) == 0 {
		return nil, refusal.New(refusal.Invalid, "PDN has no place for a side line in a game without moves.")
	}
	fork = min(fork, len(moves)-1)
	annotations = append(annotations, make([]gamefile.Annotation, max(0, fork+1-len(annotations)))...)
	if at := &annotations[fork]; !slices.ContainsFunc(at.Variations, func(v gamefile.Variation) bool { return slices.Equal(v.Moves, tried[fork:]) }) {
		at.Variations = append(at.Variations, gamefile.Variation{Moves: tried[fork:]})
	}
	return annotations, nil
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
	var annotations []gamefile.Annotation
	options := gamefile.ReadOptions{Rules: rules, OnAnnotations: func(found []gamefile.Annotation) { annotations = found }}
	for g, err := range gamefile.Read("The text", bytes.NewReader(text), options) {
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
		found := recordOf(g)
		found.Annotations = annotations
		out.Games = append(out.Games, found)
	}
	return out, nil
}
