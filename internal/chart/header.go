package chart

import (
	"image/color"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"alquerque/internal/format"
)

const (
	titleSize  vg.Length = 13
	labelSize  vg.Length = 11
	lineHeight vg.Length = 16
	keyWidth   vg.Length = 18
	innerWidth           = width - 2*margin
)

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func lettering(size vg.Length) text.Style {
	return text.Style{Color: palette[Ink], Font: sans(size), YAlign: draw.YCenter, Handler: plot.DefaultTextHandler}
}

// shorten cuts the middle out of a text that is wider than room. Bots' names
// tend to differ at their ends.
func shorten(s string, size, room vg.Length) string {
	s = format.Printable(s)
	letters, style := []rune(s), lettering(size)
	for keep := min(len(letters)-1, 100); keep > 1 && style.Width(s) > room; keep-- {
		s = string(letters[:(keep+1)/2]) + "…" + string(letters[len(letters)-keep/2:])
	}
	return s
}

// header is the title and the legend, which stand above the plot so that they
// never hide data.
type header struct {
	title string
	keys  []key
}

type key struct {
	name   string
	colour color.NRGBA
	mark   shapeKind
}

func (h header) titleLines() (lines []string) {
	for _, word := range strings.Fields(format.Printable(h.title)) {
		last := len(lines) - 1
		if last >= 0 && lettering(titleSize).Width(lines[last]+" "+word) <= innerWidth {
			lines[last] += " " + word
		} else {
			lines = append(lines, shorten(word, titleSize, innerWidth))
		}
	}
	return lines
}

// keyPlaces returns how far right and down each key stands, and the height of all.
func (h header) keyPlaces() (places []vg.Point, height vg.Length) {
	var at vg.Point
	for _, k := range h.keys {
		own := keyWidth + lettering(labelSize).Width(k.label())
		if at.X > 0 && at.X+own > innerWidth {
			at = vg.Point{Y: at.Y + lineHeight}
		}
		places, height = append(places, at), at.Y+lineHeight
		at.X += own + 12
	}
	return places, height
}

func (k key) label() string { return shorten(k.name, labelSize, innerWidth-keyWidth) }

func (h header) height() vg.Length {
	_, legend := h.keyPlaces()
	return lineHeight*vg.Length(len(h.titleLines())) + legend + margin
}

// draw returns the part of the canvas that is left.
func (h header) draw(c draw.Canvas) draw.Canvas {
	y := c.Max.Y - lineHeight/2
	for _, line := range h.titleLines() {
		c.FillText(lettering(titleSize), vg.Point{X: c.Min.X, Y: y + 2}, line)
		y -= lineHeight
	}
	places, _ := h.keyPlaces()
	for i, k := range h.keys {
		k.draw(c, vg.Point{X: c.Min.X + places[i].X, Y: y - places[i].Y})
	}
	return draw.Crop(c, 0, 0, 0, -h.height())
}

func (k key) draw(c draw.Canvas, at vg.Point) {
	offsets := []vg.Point{{X: 0}, {X: 14}}
	switch k.mark {
	case area:
		offsets = []vg.Point{{X: 3, Y: -5}, {X: 13, Y: -5}, {X: 13, Y: 5}, {X: 3, Y: 5}}
	case marks:
		offsets = []vg.Point{{X: 9}}
	}
	for i := range offsets {
		offsets[i] = offsets[i].Add(at)
	}
	shape{kind: k.mark, colour: k.colour}.draw(c, offsets)
	c.FillText(lettering(labelSize), at.Add(vg.Point{X: keyWidth, Y: 1}), k.label())
}
