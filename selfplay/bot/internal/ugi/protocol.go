// Package ugi speaks the Universal Game Interface from both ends: Engine drives
// another program, and Serve answers for one of our bots. Black is player 1.
package ugi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"alquerque/game"
)

// Limits are the arguments of "go". Zero fields are absent.
type Limits struct {
	Nodes    int64
	Depth    int
	MoveTime time.Duration
	// Time and Increment are the clocks, by side.
	Time, Increment [2]time.Duration
	// MovesToGo is how many moves the mover must make before its clock is refilled.
	MovesToGo int
	Infinite  bool
}

// resignWord follows "bestmove" in place of a move.
const resignWord = "resign"

// Answer is the outcome of a search.
type Answer struct {
	Move game.Move
	// Resigned is set in place of a move.
	Resigned bool
	// Score is for the mover, in hundredths of a piece. It counts only if Scored.
	Score  int32
	Scored bool
	// LengthUnknown keeps Serve from giving a won or lost Score as a mate in so many plies.
	LengthUnknown bool
	Nodes         int64
	Depth         int
	// Line is the expected play, from Move on. Only Serve uses it.
	Line []game.Move
}

// positionLine is the latest command "position". The next mostly adds two moves to it.
type positionLine struct {
	start game.Position
	moves []game.Move
	text  []byte
}

func (l *positionLine) of(start game.Position, moves []game.Move) []byte {
	if l.text == nil || start != l.start || len(moves) < len(l.moves) || !slices.Equal(moves[:len(l.moves)], l.moves) {
		l.start, l.moves, l.text = start, l.moves[:0], append(l.text[:0], "position "...)
		if start == start.Rules().Start() {
			l.text = append(l.text, "startpos"...)
		} else {
			l.text, _ = start.AppendText(append(l.text, "fen "...))
		}
	}
	for _, m := range moves[len(l.moves):] {
		if len(l.moves) == 0 {
			l.text = append(l.text, " moves"...)
		}
		l.moves = append(l.moves, m)
		l.text, _ = m.AppendText(append(l.text, ' '))
	}
	return l.text
}

// parsePosition reads the arguments of "position".
func parsePosition(rules game.Rules, words []string) (start game.Position, moves []game.Move, err error) {
	var played []string
	if at := slices.Index(words, "moves"); at >= 0 {
		words, played = words[:at], words[at+1:]
	}
	switch {
	case slices.Equal(words, []string{"startpos"}), slices.Equal(words, []string{"fen", "startpos"}):
		start = rules.Start()
	case len(words) > 1 && words[0] == "fen":
		if start, err = rules.ParseFEN(strings.Join(words[1:], " ")); err != nil {
			return start, nil, err
		}
	default:
		return start, nil, fmt.Errorf(`want "startpos" or "fen FEN", not %.60q`, strings.Join(words, " "))
	}
	p := start
	for _, text := range played {
		m, err := p.ParseMove(text)
		if err != nil {
			return start, nil, err
		}
		p, moves = p.Play(m), append(moves, m)
	}
	return start, moves, nil
}

func appendGo(b []byte, l Limits) []byte {
	b = append(b, "go"...)
	field := func(name string, n int64) { b = strconv.AppendInt(append(b, name...), n, 10) }
	if l.Time != [2]time.Duration{} {
		// Many engines read a time of zero as no clock at all.
		field(" p1time ", max(1, l.Time[game.Black].Milliseconds()))
		field(" p2time ", max(1, l.Time[game.White].Milliseconds()))
		field(" p1inc ", l.Increment[game.Black].Milliseconds())
		field(" p2inc ", l.Increment[game.White].Milliseconds())
	}
	if l.MovesToGo > 0 {
		field(" movestogo ", int64(l.MovesToGo))
	}
	if l.MoveTime > 0 {
		field(" movetime ", max(1, l.MoveTime.Milliseconds()))
	}
	if l.Depth > 0 {
		field(" depth ", int64(l.Depth))
	}
	if l.Nodes > 0 {
		field(" nodes ", l.Nodes)
	}
	return append(b, '\n')
}

// parseGo reads the arguments of "go". A limit of zero or less means the least
// search possible, not an unlimited one.
func parseGo(words []string) (l Limits, err error) {
	for len(words) > 0 {
		name := words[0]
		if words = words[1:]; name == "infinite" {
			l.Infinite = true
			continue
		}
		if len(words) == 0 {
			return l, fmt.Errorf("%.40q needs a number", name)
		}
		n, err := strconv.ParseInt(words[0], 10, 64)
		if err != nil {
			return l, fmt.Errorf("%.40q needs a whole number, not %.40q", name, words[0])
		}
		words = words[1:]
		span := time.Duration(min(max(n, 0), 1<<40)) * time.Millisecond
		switch name {
		case "nodes":
			l.Nodes = max(n, 1)
		case "depth":
			l.Depth = int(min(max(n, 1), 1<<20))
		case "movetime":
			l.MoveTime = max(span, 1)
		case "p1time", "p2time":
			l.Time[name[1]-'1'] = max(span, 1)
		case "p1inc", "p2inc":
			l.Increment[name[1]-'1'] = span
		case "movestogo":
			l.MovesToGo = int(min(max(n, 0), 1<<20))
		default:
			return l, fmt.Errorf("unknown limit %.40q (accepted: nodes, depth, movetime, p1time, p2time, p1inc, p2inc, movestogo, infinite)", name)
		}
	}
	return l, nil
}
