package regression

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Basis gathers columns of which none is a weighted sum of the others.
type Basis struct {
	// Columns lists those that were kept, in the order of adding.
	Columns []int

	products *mat.SymDense
	factors  mat.Cholesky // of the kept columns' cosines
}

// NewBasis returns an empty basis for columns with these [Products].
func NewBasis(products *mat.SymDense) *Basis { return &Basis{products: products} }

// Dependence says how far a column follows from those before it.
type Dependence int

const (
	Independent Dependence = iota
	// NearlyDetermined means that they leave under a thousandth of its sum of squares unexplained.
	NearlyDetermined
	// Determined means that they leave only rounding errors. A column of zeros is determined.
	Determined
)

// Add regresses a column on those kept so far, and keeps it unless they determine it.
// Unless it is independent, partners lists the columns that explain it.
func (b *Basis) Add(column int) (_ Dependence, partners []int) {
	const determined, nearlyDetermined = 1e-9, 1e-3
	n := len(b.Columns)
	if b.products.At(column, column) == 0 {
		return Determined, nil
	}
	if n == 0 {
		b.Columns = []int{column}
		b.factors.Factorize(mat.NewSymDense(1, []float64{1}))
		return Independent, nil
	}
	cosines, slopes := make([]float64, n), make([]float64, n)
	for i, other := range b.Columns {
		cosines[i] = b.products.At(column, other) / math.Sqrt(b.products.At(column, column)) / math.Sqrt(b.products.At(other, other))
	}
	_ = b.factors.SolveVecTo(mat.NewVecDense(n, slopes), mat.NewVecDense(n, cosines)) // it solves even where it warns of the condition
	unexplained := 1 - floats.Dot(cosines, slopes)
	if unexplained < determined || !b.factors.ExtendVecSym(&b.factors, mat.NewVecDense(n+1, append(cosines, 1))) {
		return Determined, b.steepest(slopes, 1e-4)
	}
	b.Columns = append(b.Columns, column)
	if unexplained < nearlyDetermined {
		return NearlyDetermined, b.steepest(slopes, 0.05)
	}
	return Independent, nil
}

// steepest returns the kept columns whose slope is at least a share of the steepest.
func (b *Basis) steepest(slopes []float64, share float64) (columns []int) {
	least := share * floats.Norm(slopes, math.Inf(1))
	for i, slope := range slopes {
		if math.Abs(slope) >= least {
			columns = append(columns, b.Columns[i])
		}
	}
	return columns
}

// Products returns, for every two columns, the sum over the rows of their product.
func Products(d Data, workers int) *mat.SymDense {
	whole := mat.NewSymDense(d.Columns, nil)
	for _, block := range InBlocks(d, workers, func(from, to int) *mat.SymDense {
		sum, buffer := mat.NewSymDense(d.Columns, nil), make([]float64, 0, d.Columns)
		for i := from; i < to; i++ {
			values, _ := d.Row(i, buffer)
			AddSquare(sum, 1, values)
		}
		return sum
	}) {
		whole.AddSym(whole, block)
	}
	return whole
}
