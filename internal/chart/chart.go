// Package chart describes plots as values and draws them with gonum/plot, all in
// one style and small enough to be read on a phone. The same chart always gives
// the same bytes.
package chart

import (
	"bytes"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// Chart is a plot with two axes. Numbers that an axis cannot show (NaN,
// infinities, zero on a logarithmic axis) are left out.
type Chart struct {
	Title string
	X, Y  Axis
	// Sideways runs X down the left edge and Y along the bottom, which suits
	// categories with long names. The chart grows taller with their number.
	Sideways bool
	// Tall keeps a sideways chart as high as others, to stand in a row with them.
	Tall bool
	// Layers are drawn in order. Those with a name enter the legend.
	Layers []Layer
}

// Picture is a [Chart] or a [Heat].
type Picture interface {
	// Caption returns the title.
	Caption() string
	// Description says in words what is drawn, for a reader who cannot see it.
	Description() string
	height() vg.Length
	draw(draw.Canvas)
}

// Colour is a colour of the palette of Okabe and Ito, which stays distinct under
// the common kinds of colour blindness.
type Colour int

// A layer whose colour is Auto takes the next of the others.
const (
	Auto Colour = iota
	Blue
	Orange
	Green
	Vermilion
	Purple
	Sky
	Ink
	Grey
)

var palette = [...]color.NRGBA{
	Blue: {0x00, 0x72, 0xB2, 0xFF}, Orange: {0xE6, 0x9F, 0x00, 0xFF}, Green: {0x00, 0x9E, 0x73, 0xFF},
	Vermilion: {0xD5, 0x5E, 0x00, 0xFF}, Purple: {0xCC, 0x79, 0xA7, 0xFF}, Sky: {0x56, 0xB4, 0xE9, 0xFF},
	Ink: {0x22, 0x26, 0x2B, 0xFF}, Grey: {0xB0, 0xB4, 0xB9, 0xFF},
}

const (
	width       vg.Length = 380
	usualHeight vg.Length = 230
	rowHeight   vg.Length = 19
	margin      vg.Length = 8
)

// PNG draws a picture as PNG, 950 pixels wide.
func PNG(p Picture) ([]byte, error) {
	canvas := vgimg.NewWith(vgimg.UseWH(width, p.height()), vgimg.UseDPI(180))
	paint(p, draw.New(canvas))
	var out bytes.Buffer
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(&out)
	return out.Bytes(), err
}

func paint(p Picture, c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Rectangle.Path())
	p.draw(draw.Crop(c, margin, -margin, margin, -margin))
}

// Caption returns the title.
func (c Chart) Caption() string { return c.Title }

// Description names the axes, the categories and the layers.
func (c Chart) Description() string {
	var layers []string
	for _, k := range c.compose().header.keys {
		layers = append(layers, k.name)
	}
	blank := func(text string) bool { return text == "" }
	list := func(texts ...string) string { return strings.Join(slices.DeleteFunc(slices.Clone(texts), blank), ", ") }
	parts := []string{c.Title, list(c.Y.Label, c.X.Label), list(c.X.Categories...), list(layers...)}
	return strings.Join(slices.DeleteFunc(parts, blank), ". ")
}

func (c Chart) height() vg.Length {
	body := usualHeight
	if c.Sideways && len(c.X.Categories) > 0 {
		body = 62 + rowHeight*vg.Length(len(c.X.Categories))
	}
	if c.Tall {
		body = max(body, usualHeight)
	}
	return body + c.compose().header.height()
}

func (c Chart) draw(canvas draw.Canvas) {
	s := c.compose()
	p := plot.New()
	p.BackgroundColor = nil
	across, up := &p.X, &p.Y
	if c.Sideways {
		across, up = up, across
	}
	c.X.apply(across, s.x, c.Sideways)
	c.Y.apply(up, s.y, !c.Sideways)
	if c.Sideways {
		across.Scale = plot.InvertedScale{Normalizer: across.Scale}
	}
	p.Add(s)
	p.Draw(s.header.draw(canvas))
}

// scene is a chart reduced to shapes in the units of its axes.
type scene struct {
	chart   Chart
	header  header
	shapes  []shape
	x, y    span
	colours Colour // the number that Auto has used
}

func (c Chart) compose() *scene {
	s := &scene{chart: c, header: header{title: c.Title}}
	for _, layer := range c.Layers {
		layer.addTo(s)
	}
	return s
}

// colour resolves Auto and enters a named layer in the legend, once.
func (s *scene) colour(name string, c Colour, mark shapeKind) color.NRGBA {
	known := slices.IndexFunc(s.header.keys, func(k key) bool { return k.name == name })
	if c <= Auto || c > Grey {
		if known >= 0 {
			return s.header.keys[known].colour
		}
		c = Blue + s.colours%Grey
		s.colours++
	}
	if name != "" && known < 0 {
		s.header.keys = append(s.header.keys, key{name, palette[c], mark})
	}
	return palette[c]
}
