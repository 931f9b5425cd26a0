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
	// packed comes first, so that it lines up with the processor's cache.
	packed  [Phases]packedLayer
	numbers Numbers
	layout  *Layout
	tables  []block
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
	n := &Network{numbers: numbers, layout: layout, tables: packTables(numbers.Tables)}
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
	if hasForwardVectors {
		return forwardVectors(&n.tables[0], rows, n.layout.Tables(), &n.packed[phase]) >> OutputShift
	}
	return forwardWords(n.tables, rows[:n.layout.Lookups()], &n.packed[phase]) >> OutputShift
}
