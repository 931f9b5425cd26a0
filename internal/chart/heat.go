package chart

import (
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"alquerque/game"
	"alquerque/internal/format"
)

// Heat is a heat map on the board, with rank 1 at the bottom. Positive values are
// blue and negative ones orange, the deeper the larger. Each is also written out.
type Heat struct {
	Title string
	// Spots may leave points out. They are drawn as bare crossings.
	Spots map[game.Point]Spot
}

// Spot is what a heat map shows on one point.
type Spot struct {
	Value float64
	Label string
}

const (
	heatSpacing vg.Length = 56
	heatRadius  vg.Length = 22
)

// Caption returns the title.
func (h Heat) Caption() string { return h.Title }

// Description lists every point's label.
func (h Heat) Description() string {
	var spots []string
	for p := range game.Board.All() {
		if spot, ok := h.Spots[p]; ok {
			spots = append(spots, p.String()+" "+spot.Label)
		}
	}
	return h.Title + ". " + strings.Join(spots, ", ")
}

// labelSize returns one size at which every label fits its circle.
func (h Heat) labelSize() vg.Length {
	const room, largest = 2*heatRadius - 8, titleSize - 1
	widest := room
	for _, spot := range h.Spots {
		widest = max(widest, lettering(largest).Width(format.Printable(spot.Label)))
	}
	return largest * room / widest
}

func (h Heat) height() vg.Length {
	return header{title: h.Title}.height() + game.Size*heatSpacing + 3*margin
}

func (h Heat) draw(c draw.Canvas) {
	c = header{title: h.Title}.draw(c)
	place := func(p game.Point) vg.Point {
		return vg.Point{X: c.Center().X + vg.Length(p.File()-2)*heatSpacing, Y: c.Max.Y - heatRadius - vg.Length(4-p.Rank())*heatSpacing}
	}
	pen, label := draw.LineStyle{Color: color.Gray{Y: 0x88}, Width: 0.8}, lettering(titleSize-1)
	label.XAlign = draw.XCenter
	largest := math.SmallestNonzeroFloat64
	for p := range game.Board.All() {
		for next := range (p.Neighbours() &^ (p.Set() - 1)).All() {
			c.StrokeLines(pen, []vg.Point{place(p), place(next)})
		}
		largest = max(largest, math.Abs(h.Spots[p].Value))
	}
	for i := range game.Size {
		name := game.PointAt(i, i).String()
		c.FillText(label, place(game.PointAt(i, 0)).Sub(vg.Point{Y: heatRadius + 12}), name[:1])
		c.FillText(label, place(game.PointAt(0, i)).Sub(vg.Point{X: heatRadius + 12}), name[1:])
	}
	label.Font.Size = h.labelSize()
	for p := range game.Board.All() {
		spot, ok := h.Spots[p]
		if !ok {
			continue
		}
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: tint(spot.Value / largest), Radius: heatRadius, Shape: draw.CircleGlyph{}}, place(p))
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: pen.Color, Radius: heatRadius, Shape: draw.RingGlyph{}}, place(p))
		label.Color = palette[Ink]
		if spot.Value/largest > 0.75 {
			label.Color = color.White
		}
		c.FillText(label, place(p).Add(vg.Point{Y: 1}), format.Printable(spot.Label))
	}
}

// tint blends white with orange or blue, for a strength from -1 to 1.
func tint(strength float64) color.NRGBA {
	full := palette[Blue]
	if strength < 0 {
		full, strength = palette[Orange], -strength
	}
	blend := func(channel uint8) uint8 { return uint8(255 - strength*float64(255-channel)) }
	return color.NRGBA{blend(full.R), blend(full.G), blend(full.B), 0xFF}
}
