package gamefile

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/record"
)

// Annotation is what an analyst says about a move.
type Annotation struct {
	// Glyph is one of [Glyphs], or empty.
	Glyph   string `json:"glyph,omitempty"`
	Comment string `json:"comment,omitempty"`
	// Variations are lines that could have been played instead of the move.
	Variations []Variation `json:"variations,omitempty"`
}

// Variation is a line of legal moves, and a comment at its end.
type Variation struct {
	Moves   []game.Move `json:"moves"`
	Comment string      `json:"comment,omitempty"`
}

// WritePDN writes a game in PDN 3.0 syntax, without its searches. The
// annotations belong to the game's moves in turn; there may be fewer, or none.
func WritePDN(w io.Writer, g *datasets.Game, annotations []Annotation) error {
	var p pdnWriter
	p.game(g, func(ply int) (a Annotation) {
		if ply < len(annotations) {
			a = annotations[ply]
		}
		return a
	})
	_, err := w.Write(p.text)
	return err
}

// searchComment gives a search as commands embedded in a comment.
func searchComment(s datasets.Search, times bool) string {
	var text []byte
	add := func(name string, n int64) {
		text = append(strconv.AppendInt(append(text, name...), n, 10), ']')
	}
	if s.Scored {
		add("[%score ", int64(s.Score))
	}
	if s.Nodes != 0 {
		add("[%nodes ", s.Nodes)
	}
	if times && s.Time != 0 {
		add("[%ns ", int64(s.Time))
	}
	return string(text)
}

const pdnWidth = 80

type pdnWriter struct {
	text      []byte
	lineStart int
}

var pdnResults = [...]string{game.Unfinished: "*", game.BlackWins: "1-0", game.WhiteWins: "0-1", game.Draw: "1/2-1/2"}

func (p *pdnWriter) game(g *datasets.Game, annotate func(ply int) Annotation) {
	p.tags(g)
	p.text = append(p.text, '\n')
	p.lineStart = len(p.text)
	interrupted := true
	for ply, m := range g.Moves {
		a := annotate(ply)
		p.word(numberedText(g.Start, ply, m, interrupted) + a.Glyph)
		p.comment(a.Comment)
		for _, v := range a.Variations {
			p.variation(g.Start, ply, v)
		}
		interrupted = a.Comment != "" || len(a.Variations) > 0
	}
	// PDN 3.0 ends every game with an asterisk, and keeps the result in its tag.
	p.word("*")
	p.text = append(p.text, "\n\n"...)
}

// ownEvent is the Event of a game that has none.
const ownEvent = "Alquerque"

func (p *pdnWriter) tags(g *datasets.Game) {
	// A game's own Event comes first, unless reading would take it for ours.
	event := cmp.Or(g.Tags.Get("Event"), ownEvent)
	p.tag("Event", event)
	p.tag("Black", g.Black)
	p.tag("White", g.White)
	p.tag("Result", pdnResults[g.Result&3])
	if g.Start != g.Start.Rules().Start() {
		p.tag("FEN", pieceLists(g.Start))
	}
	version := formatVersion
	if g.Start.Quiet() > 0 {
		p.tag("StartQuietCount", strconv.Itoa(g.Start.Quiet()))
		version = quietVersion
	}
	for _, tag := range g.Tags {
		if event == ownEvent || datasets.TagKey(tag.Name) != "event" {
			p.tag(pdnTagName(exportedTagName(tag.Name)), tag.Value)
		}
	}
	if g.Ending != "" {
		p.tag("Termination", string(g.Ending))
	}
	p.tag("GameId", strconv.FormatInt(g.ID, 10))
	p.tag("Pair", strconv.FormatInt(g.Pair, 10))
	if g.OpeningPlies > 0 {
		p.tag("OpeningPlies", strconv.Itoa(g.OpeningPlies))
	}
	p.tag("QuietLimit", strconv.Itoa(g.Start.Rules().Limit()))
	if g.Note != "" {
		p.text = fmt.Appendf(p.text, "[Note %q]\n", g.Note)
	}
	for _, c := range record.Columns {
		if text := c.JSON(&g.Details); text != "" {
			p.tag(pdnTagName(c.Name), text)
		}
	}
	p.tag("FormatVersion", strconv.Itoa(version))
}

var tagEscaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`)

func (p *pdnWriter) tag(name, value string) {
	p.text = fmt.Appendf(p.text, "[%s \"%s\"]\n", name, tagEscaper.Replace(oneLine(value)))
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return ' '
		}
		return r
	}, text)
}

// numberedText gives White's move a number only where it does not follow Black's directly.
func numberedText(start game.Position, ply int, m game.Move, interrupted bool) string {
	switch number := strconv.Itoa(moveNumber(start, ply)); {
	case (ply+int(start.Side()))%2 == 0:
		return number + ". " + m.String()
	case interrupted:
		return number + "... " + m.String()
	}
	return m.String()
}

func (p *pdnWriter) variation(start game.Position, ply int, v Variation) {
	if len(v.Moves) == 0 {
		return
	}
	p.word("(" + numberedText(start, ply, v.Moves[0], true))
	for i, m := range v.Moves[1:] {
		p.word(numberedText(start, ply+1+i, m, false))
	}
	p.comment(v.Comment)
	p.text = append(p.text, ')')
}

// comment stays on one line, and loses the braces that would end it.
func (p *pdnWriter) comment(text string) {
	if text != "" {
		p.word("{" + braces.Replace(oneLine(text)) + "}")
	}
}

var braces = strings.NewReplacer("{", "(", "}", ")")

func (p *pdnWriter) word(text string) {
	switch width := len(p.text) - p.lineStart; {
	case width == 0:
	case width+1+len(text) >= pdnWidth:
		p.text = append(p.text, '\n')
		p.lineStart = len(p.text)
	default:
		p.text = append(p.text, ' ')
	}
	p.text = append(p.text, text...)
}
