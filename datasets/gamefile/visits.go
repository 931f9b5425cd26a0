package gamefile

import (
	"regexp"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/record"
)

// visitsFit reports whether g's visits can be those of its moves.
func visitsFit(g *datasets.Game) bool {
	if len(g.Visits) != len(g.Moves) {
		return len(g.Visits) == 0
	}
	for ply, p := range g.Positions() {
		if record.CheckVisits(p, g.Visits[ply]) != nil {
			return false
		}
	}
	return true
}

var numpyArray = regexp.MustCompile(`array\((\[[^\[\]]*\])[^()]*\),?`)

// withoutNumpy returns the JSON of a list of lists that pandas wrote to CSV, which is
// [array([], dtype=int32) array([7, 1], dtype=int32)]. Other text stays as it is.
func withoutNumpy(text string) string {
	if !strings.HasPrefix(text, "[array(") {
		return text
	}
	return strings.TrimSuffix(numpyArray.ReplaceAllString(text, "$1,"), ",]") + "]"
}

// mirrorVisits puts the counts in the order that their moves have in the mirrored game.
func mirrorVisits(g *datasets.Game) {
	for ply, p := range g.Positions() {
		visits := g.VisitsAt(ply)
		if visits == nil || record.CheckVisits(p, visits) != nil { // The game is refused for the latter.
			continue
		}
		counts := map[game.Move]int32{}
		for i, m := range slices.SortedFunc(slices.Values(p.Moves()), game.Move.Compare) {
			counts[mirrored(m)] = visits[i]
		}
		for i, m := range slices.SortedFunc(slices.Values(p.Mirror().Moves()), game.Move.Compare) {
			visits[i] = counts[m]
		}
	}
}
