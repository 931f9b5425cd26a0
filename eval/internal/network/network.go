package network

import (
	"fmt"

	"alquerque/game"
)

// Numbers is a network as a weights file stores it.
type Numbers struct {
	Groups []string `json:"groups"`
	// Tables holds Width signed bytes for each row.
	Tables []byte  `json:"tables"`
	Phases []Layer `json:"phases"`
}

// Layer is the hidden layer and the output of one phase.
type Layer struct {
	// Weights holds Width numbers for each unit.
	Weights []int16 `json:"weights"`
	Biases  []int32 `json:"biases"`
	// Outputs gives each unit's worth in units of 2^-OutputShift of a score.
	Outputs []int32 `json:"outputs"`
}

// These limits keep every sum within 32 bits, and the output within 64.
const (
	MaxWeight   = 1023
	MaxBias     = 1 << 28
	MaxOutput   = 1 << 26
	OutputShift = 30
)

// Network evaluates positions. It is safe for concurrent use.
type Network struct {
	numbers Numbers
	layout  *Layout
	packed  [Phases]packedLayer
}

// packedLayer is a Layer laid out for the kernels. With A and B the halves of a
// unit's weights, and x and y those of its input, the unit and its twin are
// Ax+By and Ay+Bx. Those are half the sum and half the difference of (A+B)(x+y)
// and (A-B)(x-y), which take half the work.
type packedLayer struct {
	// weights is indexed by sum or difference, pair of inputs, unit, and input of the pair.
	weights         [2][Half / 2][Units][2]int16
	biases, outputs [Units]int32
}

// New checks the numbers and prepares them for use. They must not change afterwards.
func New(numbers Numbers) (*Network, error) {
	layout, err := NewLayout(numbers.Groups)
	if err != nil {
		return nil, err
	}
	if len(numbers.Tables) != layout.Rows()*Width {
		return nil, fmt.Errorf("the tables hold %d bytes, and their groups need %d", len(numbers.Tables), layout.Rows()*Width)
	}
	if len(numbers.Phases) != Phases {
		return nil, fmt.Errorf("there are %d phases, not %d", len(numbers.Phases), Phases)
	}
	n := &Network{numbers: numbers, layout: layout}
	for phase, layer := range numbers.Phases {
		if !fits(layer.Weights, Units*Width, MaxWeight) || !fits(layer.Biases, Units, MaxBias) || !fits(layer.Outputs, Units, MaxOutput) {
			return nil, fmt.Errorf("phase %d needs %d weights within ±%d, %d biases within ±%d and %[4]d outputs within ±%[6]d",
				phase, Units*Width, MaxWeight, Units, MaxBias, MaxOutput)
		}
		n.packed[phase].fill(layer)
	}
	return n, nil
}

func fits[T int16 | int32](values []T, count int, limit T) bool {
	for _, v := range values {
		if v < -limit || v > limit {
			return false
		}
	}
	return len(values) == count
}

func (p *packedLayer) fill(layer Layer) {
	copy(p.biases[:], layer.Biases)
	copy(p.outputs[:], layer.Outputs)
	for unit := range Units {
		for i := range Half {
			a, b := layer.Weights[unit*Width+i], layer.Weights[unit*Width+Half+i]
			p.weights[0][i/2][unit][i%2], p.weights[1][i/2][unit][i%2] = a+b, a-b
		}
	}
}

// Numbers returns what New was given.
func (n *Network) Numbers() Numbers { return n.numbers }

// Layout returns the layout of the tables.
func (n *Network) Layout() *Layout { return n.layout }

// Evaluate scores a board on which the mover heads up.
func (n *Network) Evaluate(own, other game.Points, stepsLeft int) int64 {
	var aligned words
	rows := aligned.lookups()
	n.layout.Look(rows, own, other, stepsLeft)
	phase := Phase((own | other).Count())
	if hasVectors {
		return forwardVectors(&n.numbers.Tables[0], rows, n.layout.Tables(), &n.packed[phase]) >> OutputShift
	}
	return forwardPlain(n.numbers.Tables, rows[:n.layout.Lookups()], &n.packed[phase]) >> OutputShift
}

// forwardPlain is the network's arithmetic on any processor.
func forwardPlain(tables []byte, rows []uint16, layer *packedLayer) (output int64) {
	var x, y [Half]int32
	for ; len(rows) >= 2; rows = rows[2:] {
		board, mirror := (*[Width]byte)(tables[int(rows[0])*Width:]), (*[Width]byte)(tables[int(rows[1])*Width:])
		for i := range Half {
			x[i] += int32(int8(board[i])) + int32(int8(mirror[Half+i]))
			y[i] += int32(int8(board[Half+i])) + int32(int8(mirror[i]))
		}
	}
	var sums, differences [Units]int32
	for pair := range Half / 2 {
		x0, x1, y0, y1 := max(x[2*pair], 0), max(x[2*pair+1], 0), max(y[2*pair], 0), max(y[2*pair+1], 0)
		if x0|x1|y0|y1 == 0 {
			continue
		}
		ofSum, ofDifference := &layer.weights[0][pair], &layer.weights[1][pair]
		for unit := range Units {
			sums[unit] += (x0+y0)*int32(ofSum[unit][0]) + (x1+y1)*int32(ofSum[unit][1])
			differences[unit] += (x0-y0)*int32(ofDifference[unit][0]) + (x1-y1)*int32(ofDifference[unit][1])
		}
	}
	for unit, bias := range &layer.biases {
		first, twin := (sums[unit]+differences[unit])>>1+bias, (sums[unit]-differences[unit])>>1+bias
		output += int64(max(first, 0)+max(twin, 0)) * int64(layer.outputs[unit])
	}
	return output
}
