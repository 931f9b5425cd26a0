package network

import (
	"math"

	"alquerque/internal/parallel"
)

// BatchSize is the number of examples in a step of training.
const BatchSize = 16 * chunkSize

// The layers learn by Adam (Kingma and Ba, 2015). The tables learn by RMSProp with
// one mean square for a whole row, which needs no copy of them.
const (
	tableRate   = 0.04
	layerRate   = 0.01
	tableDecay  = 0.005
	momentum    = 0.9
	squaresKept = 0.99
)

// Trainer lowers a model's cross-entropy by gradient descent. Sums are taken in a
// fixed order, so the number of workers does not change the result.
type Trainer struct {
	model   *Model
	workers int
	steps   float64

	unfolded [Phases]unfolded
	chunks   []chunk
	rows     []words   // by place in the batch
	slopes   []float32 // Width for each place in the batch
	sorted   []rowUses // by table

	rowSquares              []float32
	layerMeans, layerSquare [Phases]floatLayer
}

// NewTrainer returns a trainer that changes model.
func NewTrainer(model *Model, workers int) *Trainer {
	t := &Trainer{
		model: model, workers: workers, chunks: make([]chunk, BatchSize/chunkSize),
		rows: make([]words, BatchSize), slopes: make([]float32, BatchSize*Width),
		sorted: make([]rowUses, model.layout.Tables()), rowSquares: make([]float32, model.layout.Rows()),
	}
	for phase := range Phases {
		t.unfolded[phase].fill(&model.layers[phase])
	}
	return t
}

// Step learns from a batch, at a pace from 0 to 1. It asks for each example by
// its place, on several goroutines, and returns their mean squared error.
func (t *Trainer) Step(pace float64, example func(place int) Example) (loss float64) {
	t.backward(example)
	t.steps++
	tables := t.model.layout.Tables()
	parallel.Each(t.workers, tables+Phases, func(task int) {
		if task < tables {
			t.updateTable(task, pace)
		} else {
			t.updateLayer(task-tables, pace)
		}
	})
	for i := range t.chunks {
		loss += t.chunks[i].loss
	}
	return loss / BatchSize
}

func (t *Trainer) backward(example func(place int) Example) {
	parallel.Each(t.workers, len(t.chunks), func(i int) {
		var examples [chunkSize]Example
		for j := range examples {
			examples[j] = example(i*chunkSize + j)
		}
		t.chunks[i].run(t, examples[:], i*chunkSize)
	})
}

// rowUses lists, row by row, where in the slopes a table's rows were used.
type rowUses struct {
	ends    []int32
	offsets [2 * BatchSize]int32
}

// eachRowGradient calls use with the gradient of each row of a table that the batch read.
func (t *Trainer) eachRowGradient(table int, use func(row int, gradient []float32)) {
	start, end, _ := t.model.layout.Table(table)
	uses := &t.sorted[table]
	uses.ends = append(uses.ends[:0], make([]int32, end-start+1)...)
	rowAt := func(use int) int { return int(t.rows[use/2].lookups()[2*table+use%2]) - start }
	for i := range uses.offsets {
		uses.ends[rowAt(i)+1]++
	}
	for row := 1; row < len(uses.ends); row++ {
		uses.ends[row] += uses.ends[row-1]
	}
	for i := range uses.offsets {
		row := rowAt(i)
		uses.offsets[uses.ends[row]] = int32(i * Half) // odd uses start at the second half
		uses.ends[row]++
	}
	gradient, from := make([]float32, Width), int32(0)
	first, second := halves(gradient)
	for row, to := range uses.ends[:end-start] {
		if offsets := uses.offsets[from:to]; len(offsets) > 0 {
			combine(first, t.slopes, offsets, one, 0)
			for i := range offsets {
				offsets[i] ^= Half
			}
			combine(second, t.slopes, offsets, one, 0)
			use(start+row, gradient)
		}
		from = to
	}
}

func (t *Trainer) updateTable(table int, pace float64) {
	const floor = 1e-4 // keeps a row with next to no gradient from taking a full step
	rate, unbias := pace*tableRate, 1-math.Pow(squaresKept, t.steps)
	t.eachRowGradient(table, func(row int, gradient []float32) {
		square := float64(blas.Sdot(Width, gradient, 1, gradient, 1)) / Width
		square = squaresKept*float64(t.rowSquares[row]) + (1-squaresKept)*square
		t.rowSquares[row] = float32(square)
		blas.Sscal(Width, float32(1-rate*tableDecay), t.model.row(row), 1)
		blas.Saxpy(Width, float32(-rate/(math.Sqrt(square/unbias)+floor)), gradient, 1, t.model.row(row), 1)
	})
}

// layerGradient adds the chunks' gradients up in the first of them.
func (t *Trainer) layerGradient(phase int) *floatLayer {
	sum := &t.chunks[0].gradient[phase]
	for i := 1; i < len(t.chunks); i++ {
		blas.Saxpy(len(sum), 1, t.chunks[i].gradient[phase][:], 1, sum[:], 1)
	}
	return sum
}

func (t *Trainer) updateLayer(phase int, pace float64) {
	const floor = 1e-4
	layer, means, squares := &t.model.layers[phase], &t.layerMeans[phase], &t.layerSquare[phase]
	rate := pace * layerRate * math.Sqrt(1-math.Pow(squaresKept, t.steps)) / (1 - math.Pow(momentum, t.steps))
	for i, slope := range t.layerGradient(phase) {
		means[i] = float32(momentum)*means[i] + float32(1-momentum)*slope
		squares[i] = float32(squaresKept)*squares[i] + float32(1-squaresKept)*slope*slope
		layer[i] -= float32(rate * float64(means[i]) / (math.Sqrt(float64(squares[i])) + floor))
	}
	t.unfolded[phase].fill(layer)
}
