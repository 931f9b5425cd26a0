package chart

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// Axis describes one axis. The zero value fits the data.
type Axis struct {
	// Label says what is measured, and its unit: "Length (plies)".
	Label string
	// Min and Max fix the range when Min < Max.
	Min, Max float64
	Scale    Scale
	// Categories names the places 0, 1, 2... and replaces the numbers.
	Categories []string
}

// Scale says how an axis is divided and labelled.
type Scale int

// The scales.
const (
	Linear  Scale = iota
	Whole         // ticks only at whole numbers
	Percent       // 0.25 is labelled 25%
	Log           // not for the heights of bars
)

func (a Axis) shows(v float64) bool {
	return !math.IsNaN(v) && !math.IsInf(v, 0) && (a.Scale != Log || v > 0)
}

// span is the range of the data along an axis.
type span struct {
	low, high float64
	used      bool
	fromZero  bool
}

func (s *span) include(values ...float64) {
	for _, v := range values {
		if !s.used {
			s.low, s.high, s.used = v, v, true
		}
		s.low, s.high = min(s.low, v), max(s.high, v)
	}
}

func (a Axis) limits(data span) (low, high float64) {
	switch {
	case len(a.Categories) > 0:
		return -0.5, float64(len(a.Categories)) - 0.5
	case a.Min < a.Max && a.shows(a.Min):
		return a.Min, a.Max
	case a.Scale == Log && data.low <= 0:
		return 1, max(10, data.high)
	case a.Scale == Log:
		return data.low / 1.25, data.high * 1.25
	}
	room := (data.high - data.low) * 0.04
	if room <= 1e-9*math.Abs(data.high) {
		room = max(1, math.Abs(data.high)/10)
		if a.Scale == Percent {
			room = 0.05
		}
	}
	low, high = data.low-room, data.high+room
	if data.fromZero && data.low == 0 {
		low = 0
	}
	return low, high
}

func (a Axis) apply(to *plot.Axis, data span, upright bool) {
	to.Min, to.Max = a.limits(data)
	if a.Scale == Log {
		to.Scale = plot.LogScale{}
	}
	to.Padding, to.Tick.Length = 0, 3
	to.Color, to.Tick.Color = palette[Grey], palette[Grey]
	to.Label.TextStyle.Font, to.Tick.Label.Font = sans(labelSize), sans(labelSize)
	to.Label.Text, to.Label.Padding = shorten(a.Label, labelSize, width*0.8), 4
	ticks := a.ticks(to.Min, to.Max)
	if len(a.Categories) > 0 {
		ticks = a.categoryTicks(upright)
	}
	to.Tick.Marker = plot.ConstantTicks(ticks)
}

func (a Axis) categoryTicks(upright bool) (ticks []plot.Tick) {
	room := width * 0.4
	if !upright {
		room = width * 0.8 / vg.Length(len(a.Categories))
	}
	for i, name := range a.Categories {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: shorten(name, labelSize, room)})
	}
	return ticks
}

// ticks returns up to seven round values.
func (a Axis) ticks(low, high float64) (ticks []plot.Tick) {
	values := roundValues(low, high, a.Scale == Whole)
	if a.Scale == Log && high/low > 8 {
		values = decades(low, high)
	}
	for _, v := range values {
		ticks = append(ticks, plot.Tick{Value: v, Label: a.tickLabel(v, max(-values[0], values[len(values)-1]))})
	}
	return ticks
}

func roundValues(low, high float64, whole bool) (values []float64) {
	const most = 6.5
	unit := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	factors := []float64{1, 2, 5, 10}
	step := unit * factors[max(0, slices.IndexFunc(factors, func(f float64) bool { return (high-low)/(f*unit) <= most }))]
	if whole {
		step = max(step, 1)
	}
	first := math.Ceil(low/step - 1e-9)
	for i := 0.0; i <= most && (first+i)*step <= high+step*1e-9; i++ {
		values = append(values, min(high, max(low, (first+i)*step)))
	}
	return values
}

func decades(low, high float64) (values []float64) {
	factors, stride := []float64{1}, math.Ceil(math.Log10(high/low)/7)
	if high/low < 200 {
		factors = []float64{1, 2, 5}
	}
	for power := math.Floor(math.Log10(low)); power <= math.Log10(high); power += stride {
		for _, factor := range factors {
			if v := factor * math.Pow(10, power); v >= low && v <= high {
				values = append(values, v)
			}
		}
	}
	return values
}

// tickLabel writes all thousands of an axis alike, going by its largest tick.
func (a Axis) tickLabel(v, largest float64) string {
	suffix := ""
	switch size := math.Abs(v); {
	case size < 1e-12:
		v = 0
	case size >= 1e6:
		v, suffix = v/1e6, "M"
	case size >= 1e3 && largest >= 1e4:
		v, suffix = v/1e3, "k"
	}
	if a.Scale == Percent {
		v, suffix = v*100, "%"
	}
	return strconv.FormatFloat(v, 'g', 6, 64) + suffix
}
