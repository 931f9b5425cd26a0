package regression

import (
	"slices"
	"testing"

	"alquerque/internal/rng"
)

func TestBasisNamesWhatDeterminesAColumn(t *testing.T) {
	data := Data{Rows: 500, Columns: 7, Row: func(i int, values []float64) ([]float64, float64) {
		dice := rng.Source(i)
		a, b, c, noise := dice.Float64(), dice.Float64(), dice.Float64(), dice.Float64()
		return append(values, 0, a, 1e6*b, c, 2*a-b, c+noise/100, -3*c), 0
	}}
	basis := NewBasis(Products(data, 1))
	for column, want := range []struct {
		dependence Dependence
		partners   []int
	}{{Determined, nil}, {}, {}, {}, {Determined, []int{1, 2}}, {NearlyDetermined, []int{3}}, {Determined, []int{3}}} {
		if dependence, partners := basis.Add(column); dependence != want.dependence || !slices.Equal(partners, want.partners) {
			t.Errorf("column %d: got %v %v, want %v", column, dependence, partners, want)
		}
	}
	if want := []int{1, 2, 3, 5}; !slices.Equal(basis.Columns, want) {
		t.Errorf("kept %v, want %v", basis.Columns, want)
	}
}
