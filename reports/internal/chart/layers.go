package chart

import "gonum.org/v1/plot/plotter"

// Layer is a [Line], [Dots], [Bars] or a [Rule].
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

// Bars draws its series side by side, or stacked. Bar i stands at Start + i*Step,
// which by default is the place of category i. With a Step the bars touch, as a
// histogram's do.
type Bars struct {
	Series      []Series
	Stacked     bool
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
	for n, series := range b.Series {
		colour := s.colour(series.Name, series.Colour, area)
		for i, value := range series.Values {
			if !s.chart.Y.shows(value) {
				continue
			}
			left, own, floor := b.Start+float64(i)*step-breadth/2, breadth, floors[i]
			if b.Stacked {
				floors[i] += value
			} else {
				own /= float64(len(b.Series))
				left += float64(n) * own
			}
			s.x.include(left, left+own)
			if value != 0 {
				top := floor + value
				s.add(shape{area, colour, plotter.XYs{{X: left, Y: floor}, {X: left + own, Y: floor}, {X: left + own, Y: top}, {X: left, Y: top}}})
			}
		}
	}
}

// Rule is a dashed line across the chart at a value of Y, or of X if OnX is set.
// Its colour is Ink unless it has another.
type Rule struct {
	Name   string
	Colour Colour
	At     float64
	OnX    bool
}

func (r Rule) addTo(s *scene) {
	if r.Colour == Auto {
		r.Colour = Ink
	}
	kind, axis, extent := ruleOnY, s.chart.Y, &s.y
	if r.OnX {
		kind, axis, extent = ruleOnX, s.chart.X, &s.x
	}
	if axis.shows(r.At) {
		extent.include(r.At)
		s.shapes = append(s.shapes, shape{kind, s.colour(r.Name, r.Colour, dashedPath), plotter.XYs{{X: r.At, Y: r.At}}})
	}
}
