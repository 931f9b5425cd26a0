// Package questions holds the positions in which a check asks a bot for a move.
package questions

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"alquerque/game"
	"alquerque/selfplay/bot"
)

// Question is a position in which the bot is asked for a move.
type Question struct {
	bot.Turn
	// Right holds the moves that reach a trial's goal. It is empty if any legal move will do.
	Right []game.Move
	// Wins says that the goal is to win, and not just to avoid a loss.
	Wins bool
}

//go:generate go run ../find positions.txt

// The program ../find writes the file, and its tests prove what each line claims.
//
//go:embed positions.txt
var positionsFile string

// Sets holds each set by its name, which is that of a check, or that of a
// trial with "/test" or "/control".
var Sets = sync.OnceValue(func() map[string][]Question {
	sets := map[string][]Question{}
	for line := range strings.Lines(positionsFile) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(strings.TrimSpace(line), ";")
		sets[fields[0]] = append(sets[fields[0]], parseQuestion(fields[1:]))
	}
	return sets
})

// parseQuestion panics on a bad line, since the file is part of the program.
func parseQuestion(fields []string) Question {
	start, err := game.ParseFEN(fields[0])
	if err != nil {
		panic(err)
	}
	q := Question{Turn: bot.At(start), Wins: fields[2] == "win"}
	move := func(text string) game.Move {
		m, err := q.Position.ParseMove(text)
		if err != nil {
			panic(err)
		}
		return m
	}
	for text := range strings.FieldsSeq(fields[1]) {
		q = q.After(move(text))
	}
	for text := range strings.FieldsSeq(fields[3]) {
		q.Right = append(q.Right, move(text))
	}
	return q
}

// After returns the question one move later in the same game.
func (q Question) After(m game.Move) Question {
	q.Moves, q.Position = append(q.Moves[:len(q.Moves):len(q.Moves)], m), q.Position.Play(m)
	return q
}

// Command returns the line that sets the position.
func (q Question) Command() string {
	line := fmt.Sprintf("position fen %v", q.Start)
	if q.Start == q.Start.Rules().Start() {
		line = "position startpos"
	}
	if len(q.Moves) > 0 {
		line += " moves " + strings.Join(Spell(q.Moves), " ")
	}
	return line
}

// Spell returns each move in notation.
func Spell(moves []game.Move) []string {
	texts := make([]string, len(moves))
	for i, m := range moves {
		texts[i] = m.String()
	}
	return texts
}

const fileHead = `# Written by: go generate ./selfplay/check/internal/questions
# set;FEN;moves played from it;goal;moves that reach the goal
`

// Format returns the text of positions.txt that holds these sets.
func Format(sets map[string][]Question) []byte {
	text := []byte(fileHead)
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		for _, q := range sets[name] {
			goal := ""
			if q.Wins {
				goal = "win"
			} else if q.Right != nil {
				goal = "draw"
			}
			text = fmt.Appendf(text, "%s;%v;%s;%s;%s\n", name, q.Start,
				strings.Join(Spell(q.Moves), " "), goal, strings.Join(Spell(q.Right), " "))
		}
	}
	return text
}
