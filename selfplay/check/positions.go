package check

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"alquerque/game"
	"alquerque/selfplay/bot"
)

// question is a position in which the bot is asked for a move.
type question struct {
	bot.Turn
	// right holds the moves that reach a trial's goal. It is empty if any legal move will do.
	right []game.Move
	// wins says that the goal is to win, and not just to avoid a loss.
	wins bool
	// causes names other checks whose bugs could also give an illegal answer here.
	causes []string
}

// The tests find these positions, and prove what each claims. The file's head gives its layout.
//
//go:embed positions.txt
var positionsFile string

// questions holds each set by its name, which is that of a check, or that of a
// trial with "/test" or "/control".
var questions = sync.OnceValue(func() map[string][]question {
	sets := map[string][]question{}
	for line := range strings.Lines(positionsFile) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(line, ";")
		sets[fields[0]] = append(sets[fields[0]], parseQuestion(fields[1:]))
	}
	return sets
})

// parseQuestion panics on a bad line, since the file is part of the program.
func parseQuestion(fields []string) question {
	start, err := game.ParseFEN(fields[0])
	if err != nil {
		panic(err)
	}
	q := question{Turn: bot.At(start), wins: fields[2] == "win", causes: strings.Fields(fields[4])}
	move := func(text string) game.Move {
		m, err := q.Position.ParseMove(text)
		if err != nil {
			panic(err)
		}
		return m
	}
	for text := range strings.FieldsSeq(fields[1]) {
		q = q.after(move(text))
	}
	for text := range strings.FieldsSeq(fields[3]) {
		q.right = append(q.right, move(text))
	}
	return q
}

// after returns the question one move later in the same game.
func (q question) after(m game.Move) question {
	q.Moves, q.Position = append(q.Moves[:len(q.Moves):len(q.Moves)], m), q.Position.Play(m)
	return q
}

// command returns the line that sets the position.
func (q question) command() string {
	line := fmt.Sprintf("position fen %v", q.Start)
	if q.Start == q.Start.Rules().Start() {
		line = "position startpos"
	}
	if len(q.Moves) > 0 {
		line += " moves " + strings.Join(spell(q.Moves), " ")
	}
	return line
}

func spell(moves []game.Move) []string {
	texts := make([]string, len(moves))
	for i, m := range moves {
		texts[i] = m.String()
	}
	return texts
}

// anyOf lists a few alternatives: "a1-a2, a1-b1 or a1-b2".
func anyOf(moves []string) string {
	const mostListed = 8
	if len(moves) > mostListed {
		moves = append(moves[:mostListed:mostListed], fmt.Sprintf("%d more", len(moves)-mostListed))
	}
	if last := len(moves) - 1; last > 0 {
		return strings.Join(moves[:last], ", ") + " or " + moves[last]
	}
	return strings.Join(moves, "")
}
