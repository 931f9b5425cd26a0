package ugi

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"alquerque/game"
)

var errRefusedPosition = errors.New("the last position was refused")

func (s *server) query(ctx context.Context, words []string) error {
	p := s.search.Position
	result, _ := p.Outcome()
	switch question := strings.Join(words, " "); {
	case question == "gameover":
		s.say("response " + strconv.FormatBool(result != game.Unfinished))
	case question == "p1turn":
		s.say("response " + strconv.FormatBool(p.Side() == game.Black))
	case question == "result":
		s.say("response " + [...]string{game.Unfinished: "none", game.BlackWins: "p1win", game.WhiteWins: "p2win", game.Draw: "draw"}[result])
	case question == "moves":
		if s.refused {
			return errRefusedPosition
		}
		text := []byte("response")
		for _, m := range p.Moves() {
			text, _ = m.AppendText(append(text, ' '))
		}
		s.say(string(text))
	case len(words) > 0 && words[0] == "perft":
		depth, err := s.perftDepth(words[1:])
		if err != nil {
			return err
		}
		count := perft(ctx, p, depth)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		s.say(fmt.Sprint("response ", count))
	default:
		return fmt.Errorf("unknown question %.40q (accepted: gameover, p1turn, result, moves, perft N)", question)
	}
	return nil
}

// divide answers "go perft" with the count below each move, and then their sum.
func (s *server) divide(ctx context.Context, words []string) error {
	depth, err := s.perftDepth(words)
	if err != nil {
		return err
	}
	p := s.search.Position
	s.launch(ctx, false, func(ctx context.Context) {
		total := uint64(1)
		if depth > 0 {
			total = 0
			for _, m := range p.Moves() {
				count := perft(ctx, p.Play(m), depth-1)
				if ctx.Err() != nil {
					s.refuse("go", errors.New("the count was stopped"))
					return
				}
				s.say(fmt.Sprintf("%v: %d", m, count))
				total += count
			}
		}
		s.say(fmt.Sprint("Nodes searched: ", total))
	})
	return nil
}

func (s *server) perftDepth(words []string) (int, error) {
	const maxDepth = 100
	if s.refused {
		return 0, errRefusedPosition
	}
	depth, err := strconv.Atoi(strings.Join(words, " "))
	if err != nil || depth < 0 || depth > maxDepth {
		return 0, fmt.Errorf("perft needs a depth from 0 to %d", maxDepth)
	}
	return depth, nil
}

// perft is [game.Position.Perft] in parts short enough to stop between.
func perft(ctx context.Context, p game.Position, depth int) (count uint64) {
	const quickDepth = 6
	if ctx.Err() != nil {
		return 0
	} else if depth <= quickDepth {
		return p.Perft(depth)
	}
	for _, m := range p.Moves() {
		count += perft(ctx, p.Play(m), depth-1)
	}
	return count
}
