package gamefile

import (
	"slices"
	"strings"

	"alquerque/game"
)

// annotator collects the annotations of the game being read. A variation within
// another becomes one of its own, which repeats the moves that they share.
type annotator struct {
	annotations []Annotation
	// open holds the variations whose parentheses are open.
	open []openVariation
}

type openVariation struct {
	// moves begin at the start of the game, and leave its line at the ply fork.
	moves   []game.Move
	fork    int
	comment string
	// broken is set at a word that is no legal move. The rest is kept as comment.
	broken bool
}

// accept takes each token after the parser has.
func (a *annotator) accept(t token, d *draft) {
	if d.fault != nil {
		return
	}
	last := max(0, len(d.game.Moves)-1)
	comment := strings.Join(strings.Fields(measurePattern.ReplaceAllString(t.text, "")), " ")
	switch {
	case t.kind == openToken && len(a.open) == 0:
		a.open = append(a.open, openVariation{moves: slices.Clone(d.game.Moves[:last]), fork: last, broken: len(d.game.Moves) == 0})
	case len(a.open) > 0:
		a.acceptInVariation(t, comment, d.game.Start)
	case t.kind == commentToken && comment != "":
		addWords(&a.at(last).Comment, comment)
	}
}

// Glyphs lists the glyphs of an [Annotation]. PDN also writes them as $1 to $6.
var Glyphs = []string{"!", "?", "!!", "??", "!?", "?!"}

// acceptSkipped takes what the lexer has passed over since the last token.
func (a *annotator) acceptSkipped(texts []string, d *draft) {
	for _, text := range texts {
		if len(text) == 2 && text >= "$1" && text <= "$6" {
			text = Glyphs[text[1]-'1']
		}
		if isGlyph := slices.Contains(Glyphs, text); isGlyph && len(a.open) == 0 && len(d.game.Moves) > 0 {
			a.at(len(d.game.Moves) - 1).Glyph = text
			continue
		} else if isGlyph && len(a.open) > 0 && len(a.open[len(a.open)-1].moves) > 0 {
			moves := a.open[len(a.open)-1].moves
			text = moves[len(moves)-1].String() + text // a variation has only its comment for it
		}
		a.accept(token{kind: commentToken, text: text}, d)
	}
}

func (a *annotator) acceptInVariation(t token, comment string, start game.Position) {
	v := &a.open[len(a.open)-1]
	switch t.kind {
	case openToken:
		shared := max(v.fork, len(v.moves)-1)
		a.open = append(a.open, openVariation{moves: slices.Clone(v.moves[:shared]), fork: v.fork, broken: v.broken})
	case closeToken:
		if at := a.at(v.fork); len(v.moves) > v.fork {
			at.Variations = append(at.Variations, Variation{v.moves[v.fork:], v.comment})
		} else {
			addWords(&at.Comment, v.comment)
		}
		a.open = a.open[:len(a.open)-1]
	case commentToken:
		addWords(&v.comment, comment)
	case wordToken:
		for _, m := range v.moves {
			start = start.Play(m)
		}
		if m, err := start.ParseMove(t.text); err == nil && !v.broken {
			v.moves = append(v.moves, m)
		} else {
			v.broken = true
			addWords(&v.comment, t.text)
		}
	}
}

func (a *annotator) at(ply int) *Annotation {
	a.annotations = append(a.annotations, make([]Annotation, max(0, ply+1-len(a.annotations)))...)
	return &a.annotations[ply]
}

func addWords(text *string, words string) { *text = strings.TrimSpace(*text + " " + words) }
