package analysis

import (
	"alquerque/datasets/gamefile"
)

// Annotations returns the game's marks, comments and better lines for PDN.
func (g Game) Annotations() []gamefile.Annotation {
	notes := make([]gamefile.Annotation, len(g.Plies))
	for i, ply := range g.Plies {
		notes[i] = gamefile.Annotation{Glyph: string(ply.Mark), Comment: ply.Comment}
		if i == g.Turn {
			notes[i].Comment += " This is the turning point."
		}
		if len(ply.Better) > 0 {
			notes[i].Variations = []gamefile.Variation{{Moves: ply.Better}}
		}
	}
	return notes
}
