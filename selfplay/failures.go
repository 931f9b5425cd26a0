package selfplay

import (
	"fmt"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
)

// Failure counts the games that one bot forfeited in one way. They count as losses too.
type Failure struct {
	Bot    string      `json:"bot"`
	Ending game.Ending `json:"ending"`
	Games  int64       `json:"games"`
	// FirstGame is the id of the first, and Note its cause and the engine's last output.
	FirstGame int64  `json:"first_game"`
	Note      string `json:"note"`
}

func (f Failure) String() string {
	cause, _, _ := strings.Cut(f.Note, "\n")
	return fmt.Sprintf("%s forfeited %s (%s); first in game %d: %s", f.Bot, format.Plural(f.Games, "game"), f.Ending, f.FirstGame, cause)
}

func addFailures(failures []Failure, games ...*datasets.Game) []Failure {
	for _, g := range games {
		if !g.Forfeited() {
			continue
		}
		loser := g.Black
		if g.Result == game.BlackWins {
			loser = g.White
		}
		at := slices.IndexFunc(failures, func(f Failure) bool { return f.Bot == loser && f.Ending == g.Ending })
		if at < 0 {
			at, failures = len(failures), append(failures, Failure{Bot: loser, Ending: g.Ending, FirstGame: g.ID, Note: g.Note})
		}
		failures[at].Games++
	}
	return failures
}

// warnings says what a reader of a run's figures must know about its games.
func warnings(use OpeningUse, failures []Failure) (lines []string) {
	openings := format.Plural(use.Openings, "opening")
	if use.RanOut {
		lines = append(lines, fmt.Sprintf("The openings ran out: the bots have no new games to play from %s, and a game played twice is not new evidence.", openings))
	} else if use.Reused {
		lines = append(lines, fmt.Sprintf("The openings ran out after %s and were used again, so the result says less about other positions.", openings))
	}
	if use.RepeatedPairs > 0 {
		lines = append(lines, fmt.Sprintf("Not counted: %s that repeated an earlier pair move for move.", format.Plural(use.RepeatedPairs, "pair")))
	}
	for _, failure := range failures {
		lines = append(lines, failure.String())
	}
	return lines
}
