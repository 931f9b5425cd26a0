package network

import (
	"math"

	"alquerque/game"
)

// Example is a board on which the mover heads up, and what to learn from it.
type Example struct {
	Own, Other game.Points
	StepsLeft  int
	// Base is the logit that the model's output is added to.
	Base float32
	// Target is the mover's expected result, from 0 to 1.
	Target float32
}

// unfolded is a layer with each unit's twin written out, both ways round.
type unfolded struct {
	byInput [Width * 2 * Units]float32
	byUnit  [2 * Units * Width]float32
}

func (u *unfolded) fill(layer *floatLayer) {
	for unit := range Units {
		for i, w := range layer.weights(unit) {
			twin, opposite := Units+unit, i^Half
			u.byUnit[unit*Width+i], u.byUnit[twin*Width+opposite] = w, w
			u.byInput[i*2*Units+unit], u.byInput[opposite*2*Units+twin] = w, w
		}
	}
}

const (
	chunkSize = 256
	// A trace holds an example's inputs and its hidden units' slopes. The padding
	// keeps traces from sharing cache sets.
	traceSize = Width + 2*Units + 16
)

var (
	inputOffsets = evenlySpaced(Width, 2*Units)
	traceOffsets = evenlySpaced(chunkSize, traceSize)
)

// chunk is the share of a batch that one goroutine takes at a time.
type chunk struct {
	traces   [chunkSize * traceSize]float32
	gradient [Phases]floatLayer
	loss     float64
}

// run finds the layers' gradient over some examples, which start at place first
// of the batch. It leaves their lookups and their inputs' slopes with the trainer.
func (c *chunk) run(t *Trainer, examples []Example, first int) {
	c.loss = 0
	for phase := range Phases {
		gradient, count := &c.gradient[phase], 0
		*gradient.biases(), *gradient.outputs() = [Units]float32{}, [Units]float32{}
		for i, example := range examples {
			if Phase((example.Own | example.Other).Count()) == phase {
				c.learn(t, example, first+i, phase, c.traces[count*traceSize:])
				count++
			}
		}
		var straight, crossed [2 * Units]float32
		for i := range Half {
			combine(&straight, c.traces[Width:], traceOffsets[:count], c.traces[i:], traceSize)
			combine(&crossed, c.traces[Width:], traceOffsets[:count], c.traces[Half+i:], traceSize)
			for unit := range Units {
				gradient[unit*Width+i] = straight[unit] + crossed[Units+unit]
				gradient[unit*Width+Half+i] = crossed[unit] + straight[Units+unit]
			}
		}
	}
}

// learn takes one example forward and back.
func (c *chunk) learn(t *Trainer, example Example, place, phase int, trace []float32) {
	m, rows := t.model, t.rows[place].lookups()
	m.layout.Look(rows, example.Own, example.Other, example.StepsLeft)
	inputs, hiddenSlopes := (*[Width]float32)(trace), (*[2 * Units]float32)(trace[Width:])
	m.sumRows(inputs, rows)

	var hidden [2 * Units]float32
	combine(&hidden, t.unfolded[phase].byInput[:], inputOffsets, inputs[:], 1)
	layer, gradient := &m.layers[phase], &c.gradient[phase]
	biases, outputs := layer.biases(), layer.outputs()
	logit := example.Base
	for unit := range Units {
		hidden[unit], hidden[Units+unit] = rectified(hidden[unit]+biases[unit]), rectified(hidden[Units+unit]+biases[unit])
		logit += (hidden[unit] + hidden[Units+unit]) * outputs[unit]
	}
	expected := 1 / (1 + math.Exp(-float64(logit)))
	slope := float32(expected) - example.Target
	c.loss += float64(slope * slope)

	var active [2 * Units]int32
	var activeSlopes [2 * Units]float32
	count := 0
	for i, h := range &hidden {
		unit := i % Units
		hiddenSlopes[i] = ifActive(h, slope*outputs[unit])
		gradient.biases()[unit] += hiddenSlopes[i]
		gradient.outputs()[unit] += slope * h
		active[count%len(active)], activeSlopes[count%len(active)] = int32(i*Width), hiddenSlopes[i]
		count += int(activeMask(h) & 1)
	}
	slopes := (*[Width]float32)(t.slopes[place*Width:])
	first, second := halves(slopes[:])
	combine(first, t.unfolded[phase].byUnit[:], active[:count], activeSlopes[:], 1)
	combine(second, t.unfolded[phase].byUnit[Half:], active[:count], activeSlopes[:], 1)
	for i, input := range inputs {
		slopes[i] = ifActive(input, slopes[i])
	}
}

// sumRows adds up a position's rows, the mirror image's with their halves swapped.
func (m *Model) sumRows(inputs *[Width]float32, rows *Lookups) {
	var straight, swapped [MaxLookups]int32
	count := m.layout.Lookups()
	for i, row := range rows[:count] {
		straight[i] = int32(row)*Width + int32(i&1)*Half
		swapped[i] = straight[i] ^ Half
	}
	first, second := halves(inputs[:])
	combine(first, m.tables, straight[:count], one, 0)
	combine(second, m.tables, swapped[:count], one, 0)
	for i, sum := range inputs {
		inputs[i] = rectified(sum)
	}
}

// Signs are as good as random here, so these three use masks and not branches.

func rectified(x float32) float32 {
	bits := math.Float32bits(x)
	return math.Float32frombits(bits &^ uint32(int32(bits)>>31))
}

func activeMask(output float32) uint32 { return uint32(-int32(math.Float32bits(output)) >> 31) }

func ifActive(output, x float32) float32 {
	return math.Float32frombits(math.Float32bits(x) & activeMask(output))
}
