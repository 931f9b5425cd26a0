package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

type shapeKind int

const (
	area shapeKind = iota
	solidPath
	dashedPath
	errorBar
	marks
	ruleOnX
	ruleOnY
)

type shape struct {
	kind   shapeKind
	colour color.NRGBA
	points plotter.XYs
}

func (s *scene) add(sh shape) {
	for _, p := range sh.points {
		s.x.include(p.X)
		s.y.include(p.Y)
	}
	s.shapes = append(s.shapes, sh)
}

func (s *scene) addDots(points []Point, colour color.NRGBA) {
	var dots plotter.XYs
	for _, p := range points {
		if p.Low < p.High {
			s.add(shape{errorBar, colour, plotter.XYs{{X: p.X, Y: p.Low}, {X: p.X, Y: p.High}}})
		}
		dots = append(dots, plotter.XY{X: p.X, Y: p.Y})
	}
	s.add(shape{marks, colour, dots})
}

// showable returns the points that fit the axes. A missing interval becomes the value.
func (s *scene) showable(points []Point) (kept []Point) {
	x, y := s.chart.X, s.chart.Y
	for _, p := range points {
		if !(p.Low < p.High && y.shows(p.Low) && y.shows(p.High)) {
			p.Low, p.High = p.Y, p.Y
		}
		if x.shows(p.X) && y.shows(p.Y) {
			kept = append(kept, p)
		}
	}
	return kept
}

// Plot implements plot.Plotter.
func (s *scene) Plot(c draw.Canvas, p *plot.Plot) {
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{Y: 0xE4}, color.Gray{Y: 0xE4}
	grid.Plot(c, p)
	for _, sh := range s.shapes {
		if len(sh.points) > 0 {
			sh.draw(c, s.place(sh, c, p))
		}
	}
}

// place turns a shape's points into places on the canvas.
func (s *scene) place(sh shape, c draw.Canvas, p *plot.Plot) []vg.Point {
	across, up := p.Transforms(&c)
	if sh.kind == ruleOnX || sh.kind == ruleOnY {
		at := sh.points[0].X
		if (sh.kind == ruleOnX) != s.chart.Sideways {
			return []vg.Point{{X: across(at), Y: c.Min.Y}, {X: across(at), Y: c.Max.Y}}
		}
		return []vg.Point{{X: c.Min.X, Y: up(at)}, {X: c.Max.X, Y: up(at)}}
	}
	places := make([]vg.Point, len(sh.points))
	for i, at := range sh.points {
		if s.chart.Sideways {
			at.X, at.Y = at.Y, at.X
		}
		places[i] = vg.Point{X: across(at.X), Y: up(at.Y)}
	}
	return places
}

func (sh shape) draw(c draw.Canvas, places []vg.Point) {
	// A line along the edge must not be lost to rounding.
	c = draw.Crop(c, -0.5, 0.5, -0.5, 0.5)
	pen := draw.LineStyle{Color: sh.colour, Width: 1.6}
	switch sh.kind {
	case area:
		c.FillPolygon(sh.colour, c.ClipPolygonXY(places))
		return
	case marks:
		for _, at := range places {
			c.DrawGlyph(draw.GlyphStyle{Color: sh.colour, Radius: 2.8, Shape: draw.CircleGlyph{}}, at)
		}
		return
	case errorBar:
		pen.Width = 1.2
	case ruleOnX, ruleOnY:
		pen.Width, pen.Dashes = 0.8, []vg.Length{4, 3}
	case dashedPath:
		pen.Dashes = []vg.Length{4, 3}
	}
	c.StrokeLines(pen, c.ClipLinesXY(places)...)
}
