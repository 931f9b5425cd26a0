//go:build bundled

package main

import (
	"fmt"
	"syscall/js"

	"alquerque/cmd/internal/board"
	"alquerque/game"
	"alquerque/selfplay/bot"
)

// replay returns the turn before each of a request's moves, and the one after the last.
func (e *engine) replay(request js.Value) ([]bot.Turn, error) {
	start := e.rules.Start()
	if fen := request.Get("fen"); !fen.IsUndefined() {
		var err error
		if start, err = e.rules.ParseFEN(fen.String()); err != nil {
			return nil, err
		}
	}
	turn := bot.At(start)
	turns, moves := []bot.Turn{turn}, request.Get("moves")
	for i := range moves.Length() {
		m, err := turn.Position.ParseMove(moves.Index(i).String())
		if err != nil {
			return nil, err
		}
		turn.Position, turn.Moves = turn.Position.Play(m), append(turn.Moves, m)
		turns = append(turns, turn)
	}
	return turns, nil
}

// describe returns what a page shows of a game.
func (e *engine) describe(request js.Value) (object, error) {
	turns, err := e.replay(request)
	if err != nil {
		return nil, err
	}
	now := turns[len(turns)-1]
	var last game.Move
	if len(now.Moves) > 0 {
		last = now.Moves[len(now.Moves)-1]
	}
	return object{
		"start": now.Start.String(), "moves": texts(now.Moves), "legalMoves": texts(now.Position.Moves()),
		"board": boardObject(board.Of(now.Position, last)),
	}, nil
}

func (e *engine) pick(request js.Value) (object, error) {
	p, err := e.rules.ParseFEN(request.Get("fen").String())
	if err != nil {
		return nil, err
	}
	names := request.Get("points")
	points := make([]board.Point, names.Length())
	for i := range points {
		if err := points[i].UnmarshalText([]byte(names.Index(i).String())); err != nil {
			return nil, err
		}
	}
	picked, err := board.Pick(p, points[:len(points)-1], points[len(points)-1])
	result := object{"board": boardObject(picked.Board)}
	if picked.Move != (game.Move{}) {
		result["move"] = picked.Move.String()
	}
	if picked.Refusal != "" {
		result["refusal"] = picked.Refusal
	}
	return result, err
}

// boardObject is what encoding/json, which is too large to link, makes of b. A test compares the two.
func boardObject(b board.Board) object {
	board := object{
		"fen": b.FEN, "black": texts(b.Black), "white": texts(b.White), "side": string(b.Side),
		"quiet": b.Quiet, "quiet_limit": b.QuietLimit, "result": b.Result.String(), "must_jump": b.MustJump,
		"movable": texts(b.Movable), "targets": texts(b.Targets), "path": texts(b.Path),
	}
	if b.Ending != "" {
		board["ending"] = string(b.Ending)
	}
	if b.Last != nil {
		board["last"] = object{"path": texts(b.Last.Path), "taken": texts(b.Last.Taken)}
	}
	return board
}

func texts[T fmt.Stringer](values []T) []any {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = value.String()
	}
	return list
}
