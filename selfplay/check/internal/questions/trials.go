package questions

import (
	"fmt"
	"slices"

	"alquerque/game"
	"alquerque/selfplay/bot"
)

// FirstLook is the number of a trial's tests, and of its controls, that pass a bot if all are right.
const FirstLook = 16

// Endings names the checks of the ways to lose.
var Endings = []string{"no-pieces", "blocked"}

// PliesOf is the depth of search that a check's trials ask of a bot. The endings come
// after its first move. Other trials ask it to see one of those at the third.
func PliesOf(check string) int {
	if slices.Contains(Endings, check) {
		return 2
	}
	return 3
}

// DepthSet names the controls that only a search of so many plies solves.
func DepthSet(plies int) string { return fmt.Sprintf("depth-%d/control", plies) }

// OtherLimit is the quiet limit with which an engine's option is tried.
const OtherLimit = 20

// UnderOtherLimit returns the questions under that limit, with as many steps left.
func UnderOtherLimit(set []Question) []Question {
	set = slices.Clone(set)
	for i, q := range set {
		p := q.Position
		quiet := max(0, OtherLimit-p.StepsLeft())
		set[i].Turn = bot.At(game.Rules{QuietLimit: OtherLimit}.Position(p.Pieces(game.Black), p.Pieces(game.White), p.Side(), quiet))
	}
	return set
}
