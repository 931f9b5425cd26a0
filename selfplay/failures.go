package selfplay

import (
	"fmt"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
)

// Failure counts the games that one bot forfeited in one way. A match counts them as losses; ratings leave them out.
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

// MaxForfeitShare is the share of games that may be forfeited. Beyond it a test
// gives no verdict, and a rating no interval.
const MaxForfeitShare = 0.05

func tooManyForfeits(forfeits, games int64) bool {
	return float64(forfeits) > MaxForfeitShare*float64(games)
}

func forfeitsBy(failures []Failure, name string) (games int64) {
	for _, f := range failures {
		if f.Bot == name {
			games += f.Games
		}
	}
	return games
}

func failureWarnings(failures []Failure) (lines []string) {
	for _, failure := range failures {
		lines = append(lines, failure.String())
	}
	return lines
}
