package network

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas/gonum"

	"alquerque/internal/rng"
)

var blas gonum.Implementation

// Model is a network in floating point, as it is trained. Its output is a logit.
type Model struct {
	layout *Layout
	tables []float32
	layers [Phases]floatLayer
}

// floatLayer holds a phase's weights by unit, then its biases, then its outputs.
type floatLayer [Units*Width + 2*Units]float32

func (l *floatLayer) weights(unit int) []float32 { return l[unit*Width:][:Width] }
func (l *floatLayer) biases() *[Units]float32    { return (*[Units]float32)(l[Units*Width:]) }
func (l *floatLayer) outputs() *[Units]float32   { return (*[Units]float32)(l[Units*Width+Units:]) }

func (m *Model) row(i int) []float32 { return m.tables[i*Width:][:Width] }

// NewModel returns a random model whose output is close to zero. A row starts as
// the sum of a vector for each piece in it, so rows that training seldom meets
// resemble their neighbours.
func NewModel(layout *Layout, seed uint64) *Model {
	const pieceSpread, outputSpread = 0.06, 0.02
	source := rng.Source(seed)
	random := rand.New(&source)
	fill := func(values []float32, spread float64) {
		for i := range values {
			values[i] = float32(random.NormFloat64() * spread)
		}
	}
	m := &Model{layout: layout, tables: make([]float32, layout.Rows()*Width)}
	for table := range layout.Tables() {
		start, _, group := layout.Table(table)
		place, piece := 1, make([]float32, Width)
		for range group {
			for side := 1; side <= 2; side++ {
				fill(piece, pieceSpread)
				for row := start; row < start+place; row++ {
					copy(m.row(row+side*place), m.row(row))
					blas.Saxpy(Width, 1, piece, 1, m.row(row+side*place), 1)
				}
			}
			place *= 3
		}
	}
	fill(m.layers[0][:Units*Width], math.Sqrt(2.0/Width))
	fill(m.layers[0].outputs()[:], outputSpread)
	for phase := range m.layers {
		m.layers[phase] = m.layers[0]
	}
	return m
}

// Round returns the model in integers, for scores of perLogit to a logit. A
// rectified unit may be scaled freely if what reads it is scaled back, so each
// is stretched to use its whole range.
func (m *Model) Round(perLogit float64) (*Network, error) {
	const tiny = 1e-3
	var stretch [Half]float64
	for i, v := range m.tables {
		stretch[i%Half] = max(stretch[i%Half], math.Abs(float64(v)))
	}
	for i, largest := range stretch {
		stretch[i] = math.MaxInt8 / max(largest, tiny)
	}
	numbers := Numbers{Groups: m.layout.Groups(), Tables: make([]byte, len(m.tables))}
	for i, v := range m.tables {
		numbers.Tables[i] = byte(int8(math.Round(float64(v) * stretch[i%Half])))
	}
	for phase := range m.layers {
		floats, layer := &m.layers[phase], Layer{}
		for unit := range Units {
			bias, output := float64(floats.biases()[unit]), float64(floats.outputs()[unit])*perLogit*(1<<OutputShift)
			shrink := max(math.Abs(bias)/MaxBias, math.SmallestNonzeroFloat32)
			for i, w := range floats.weights(unit) {
				shrink = max(shrink, math.Abs(float64(w))/stretch[i%Half]/MaxWeight)
			}
			for i, w := range floats.weights(unit) {
				layer.Weights = append(layer.Weights, int16(math.Round(float64(w)/stretch[i%Half]/shrink)))
			}
			layer.Biases = append(layer.Biases, int32(math.Round(bias/shrink)))
			layer.Outputs = append(layer.Outputs, int32(math.Round(max(-MaxOutput, min(output*shrink, MaxOutput)))))
		}
		numbers.Phases = append(numbers.Phases, layer)
	}
	return New(numbers)
}

// Model undoes [Model.Round], so that training can go on. Each unit is scaled to
// the size that the learning rates suit.
func (n *Network) Model(perLogit float64) *Model {
	const tableSpread, unitNorm = 0.15, 2.0
	m := &Model{layout: n.layout, tables: make([]float32, len(n.numbers.Tables))}
	var stretch [Half]float64
	for i, b := range n.numbers.Tables {
		stretch[i%Half] += float64(int8(b)) * float64(int8(b))
	}
	for i, squares := range stretch {
		stretch[i] = max(1, math.Sqrt(squares/float64(2*n.layout.Rows()))) / tableSpread
	}
	for i, b := range n.numbers.Tables {
		m.tables[i] = float32(float64(int8(b)) / stretch[i%Half])
	}
	for phase, layer := range n.numbers.Phases {
		floats := &m.layers[phase]
		for unit := range Units {
			weights := floats.weights(unit)
			for i := range weights {
				weights[i] = float32(float64(layer.Weights[unit*Width+i]) * stretch[i%Half])
			}
			shrink := unitNorm / max(1, float64(blas.Snrm2(Width, weights, 1)))
			blas.Sscal(Width, float32(shrink), weights, 1)
			floats.biases()[unit] = float32(float64(layer.Biases[unit]) * shrink)
			floats.outputs()[unit] = float32(float64(layer.Outputs[unit]) / shrink / perLogit / (1 << OutputShift))
		}
	}
	return m
}
