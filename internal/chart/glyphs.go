package chart

import (
	"bytes"
	"fmt"
	"html"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// glyphUnits is the size of a letter's square in its outline: finer than any screen shows.
const glyphUnits = 128

// Glyphs collects the outlines of the letters in some pictures, each once. The zero value is empty.
type Glyphs struct {
	outlines bytes.Buffer
	defined  map[rune]bool
	buffer   sfnt.Buffer
}

// Outlines returns the SVG paths that the pictures refer to.
func (g *Glyphs) Outlines() string { return g.outlines.String() }

// define reports whether the typeface has the letter.
func (g *Glyphs) define(face font.Face, letter rune) bool {
	if g.defined[letter] {
		return true
	}
	index, err := face.Face.GlyphIndex(&g.buffer, letter)
	if err != nil || index == 0 {
		return false
	}
	segments, err := face.Face.LoadGlyph(&g.buffer, index, fixed.I(glyphUnits), nil)
	if err != nil {
		return false
	}
	fmt.Fprintf(&g.outlines, `<path id="g%x" d="`, letter)
	for _, segment := range segments {
		command := [...]string{sfnt.SegmentOpMoveTo: "M", sfnt.SegmentOpLineTo: "L", sfnt.SegmentOpQuadTo: "Q", sfnt.SegmentOpCubeTo: "C"}[segment.Op]
		for _, at := range segment.Args[:max(1, int(segment.Op))] {
			fmt.Fprintf(&g.outlines, "%s%d %d", command, at.X.Round(), -at.Y.Round())
			command = " "
		}
	}
	g.outlines.WriteString(`"/>`)
	if g.defined == nil {
		g.defined = map[rune]bool{}
	}
	g.defined[letter] = true
	return true
}

// FillString draws outlines, so that a plot looks the same whatever fonts its reader has.
// Text in a script that the typeface lacks is left to those fonts, at the width it was given.
func (c *svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	size, escaped := face.Font.Size, html.EscapeString(text)
	var letters []byte
	for i, letter := range text {
		if !c.glyphs.define(face, letter) {
			fmt.Fprintf(&c.body, `<text transform="matrix(1 0 0 -1 %s %s)" font-family="sans-serif" font-size="%s" textLength="%s" `+
				`lengthAdjust="spacingAndGlyphs" %s>%s</text>`, number(at.X), number(at.Y), number(size), number(face.Width(text)), c.paint("fill"), escaped)
			return
		}
		if letter != ' ' {
			left := face.Width(text[:i]+string(letter)) - face.Width(string(letter))
			letters = fmt.Appendf(letters, `<use href="#g%x" x="%.0f"/>`, letter, float64(left*glyphUnits/size))
		}
	}
	fmt.Fprintf(&c.body, `<g transform="matrix(%.4[1]f 0 0 %.4[1]f %[2]s %[3]s)" %[4]s><title>%[5]s</title>%[6]s</g>`,
		float64(size/glyphUnits), number(at.X), number(at.Y), c.paint("fill"), escaped, letters)
}
