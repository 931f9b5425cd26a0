package chart

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Layer is a [Line], [Dots], a [Curve], [Intervals], [Bars] or a [Rule].
type Layer interface{ addTo(*scene) }

// Point is a value with an optional interval, which counts when Low < High.
type Point struct{ X, Y, Low, High float64 }

// Line joins its points, and shades their intervals as a band.
type Line struct {
	Name   string
	Colour Colour
	Points []Point
	Dashed bool
}

func (l Line) addTo(s *scene) {
	kind := solidPath
	if l.Dashed {
		kind = dashedPath
	}
	colour := s.colour(l.Name, l.Colour, kind)
	points := s.showable(l.Points)
	var path plotter.XYs
	band, banded := make(plotter.XYs, 2*len(points)), false
	for i, p := range points {
		path = append(path, plotter.XY{X: p.X, Y: p.Y})
		band[i], band[len(band)-1-i] = plotter.XY{X: p.X, Y: p.Low}, plotter.XY{X: p.X, Y: p.High}
		banded = banded || p.Low < p.High
	}
	if len(points) == 1 {
		s.addDots(points, colour)
		return
	}
	if banded {
		faint := colour
		faint.A = 0x38
		s.add(shape{area, faint, band})
	}
	s.add(shape{kind, colour, path})
}

// Dots marks its points, with their intervals as error bars. Layers of one name
// share a colour, so a Line and Dots together make a line with markers.
type Dots struct {
	Name   string
	Colour Colour
	Points []Point
}

func (d Dots) addTo(s *scene) { s.addDots(s.showable(d.Points), s.colour(d.Name, d.Colour, marks)) }

// Intervals draws only the error bars of its points, as for the ends of [Bars].
type Intervals []Point

func (v Intervals) addTo(s *scene) { s.addErrorBars(s.showable(v), palette[Ink]) }

// Curve is a [Line] with a dot at each point.
type Curve Line

func (c Curve) addTo(s *scene) {
	Line(c).addTo(s)
	dots := s.showable(c.Points)
	for i := range dots {
		dots[i].Low, dots[i].High = 0, 0 // the band shows the interval
	}
	s.addDots(dots, s.shapes[len(s.shapes)-1].colour)
}

// Bars stacks its series. Bar i stands at Start + i*Step, which by default is the
// place of category i. With a Step the bars touch, as a histogram's do.
type Bars struct {
	Series      []Series
	Start, Step float64
}

// Series is the heights of one colour's bars.
type Series struct {
	Name   string
	Colour Colour
	Values []float64
}

func (b Bars) addTo(s *scene) {
	step, breadth := b.Step, 0.92*b.Step
	if step == 0 {
		step, breadth = 1, 0.72
	}
	s.y.include(0)
	s.y.fromZero = true
	floors := map[int]float64{}
	for _, series := range b.Series {
		colour := s.colour(series.Name, series.Colour, area)
		for i, value := range series.Values {
			if !s.chart.Y.shows(value) {
				continue
			}
			left := b.Start + float64(i)*step - breadth/2
			right, floor, top := left+breadth, floors[i], floors[i]+value
			floors[i] = top
			s.x.include(left, right)
			if value != 0 {
				s.add(shape{area, colour, plotter.XYs{{X: left, Y: floor}, {X: right, Y: floor}, {X: right, Y: top}, {X: left, Y: top}}})
			}
		}
	}
}

// Rule is a dashed line across the chart at a value of Y.
// Its colour is Ink unless it has another.
type Rule struct {
	Name   string
	Colour Colour
	At     float64
}

func (r Rule) addTo(s *scene) {
	if r.Colour == Auto {
		r.Colour = Ink
	}
	if s.chart.Y.shows(r.At) {
		s.y.include(r.At)
		s.shapes = append(s.shapes, shape{rule, s.colour(r.Name, r.Colour, dashedPath), plotter.XYs{{Y: r.At}}})
	}
}

const dotWidth, capWidth vg.Length = 5.2, 10

type shapeKind int

const (
	area shapeKind = iota
	solidPath
	dashedPath
	errorBar
	marks
	rule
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

func (s *scene) addErrorBars(points []Point, colour color.NRGBA) {
	for _, p := range points {
		if p.Low < p.High {
			s.add(shape{errorBar, colour, plotter.XYs{{X: p.X, Y: p.Low}, {X: p.X, Y: p.High}}})
		}
	}
}

func (s *scene) addDots(points []Point, colour color.NRGBA) {
	s.addErrorBars(points, colour)
	var dots plotter.XYs
	for _, p := range points {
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
	if sh.kind == rule {
		at := sh.points[0].Y
		if s.chart.Sideways {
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
			c.DrawGlyph(draw.GlyphStyle{Color: sh.colour, Radius: dotWidth / 2, Shape: draw.CircleGlyph{}}, at)
		}
		return
	case errorBar:
		// The caps are wider than a dot, so that even a short interval shows.
		pen.Width = 1.1
		half := vg.Point{X: capWidth / 2}
		if places[0].Y == places[1].Y {
			half = vg.Point{Y: capWidth / 2}
		}
		for _, end := range places {
			c.StrokeLines(pen, c.ClipLinesXY([]vg.Point{end.Sub(half), end.Add(half)})...)
		}
	case rule:
		pen.Width, pen.Dashes = 0.8, []vg.Length{4, 3}
	case dashedPath:
		pen.Dashes = []vg.Length{4, 3}
	}
	c.StrokeLines(pen, c.ClipLinesXY(places)...)
}
