package network

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
)

func newTestModel(t testing.TB) *Model {
	layout, err := NewLayout(DefaultGroups)
	testkit.Check(t, err)
	m := NewModel(layout, 1)
	random := rng.Source(2)
	for phase := range m.layers {
		for unit := range Units {
			m.layers[phase].outputs()[unit], m.layers[phase].biases()[unit] = float32(random.Float64()-0.5), float32(random.Float64()-0.5)
		}
	}
	return m
}

// plainLogit is the model's output, written as the documentation gives it.
func plainLogit(m *Model, e Example) (logit float64) {
	var aligned words
	m.layout.Look(aligned.lookups(), e.Own, e.Other, e.StepsLeft)
	var inputs [Width]float64
	for i, row := range aligned.lookups()[:m.layout.Lookups()] {
		for j, v := range m.row(int(row)) {
			inputs[(j+i%2*Half)%Width] += float64(v)
		}
	}
	layer := &m.layers[Phase((e.Own | e.Other).Count())]
	for unit := range Units {
		for _, turn := range []int{0, Half} {
			sum := float64(layer.biases()[unit])
			for j, w := range layer.weights(unit) {
				sum += float64(w) * max(0, inputs[(j+turn)%Width])
			}
			logit += max(0, sum) * float64(layer.outputs()[unit])
		}
	}
	return logit
}

// exampleAt returns a random board, whose target is whether the mover leads.
func exampleAt(place int) Example {
	random := rng.Source(place)
	occupied := game.Points(random.Uint64()&(random.Uint64()|random.Uint64()>>(place%2*40))) & game.Board
	own := occupied & game.Points(random.Uint64())
	e := Example{Own: own, Other: occupied ^ own, StepsLeft: random.IntN(41)}
	if own.Count() > e.Other.Count() {
		e.Target = 1
	}
	return e
}

func TestRoundingKeepsTheOutput(t *testing.T) {
	const perLogit = 1000
	m := newTestModel(t)
	rounded, err := m.Round(perLogit)
	testkit.Check(t, err)
	back := rounded.Model(perLogit)
	for place := range 200 {
		e := exampleAt(place)
		got, want := float64(rounded.Evaluate(e.Own, e.Other, e.StepsLeft))/perLogit, plainLogit(m, e)
		if math.Abs(got-want) > 0.1 || math.Abs(plainLogit(back, e)-got) > 0.002 {
			t.Fatalf("%+v: %v in integers, %v before rounding, %v after undoing it", e, got, want, plainLogit(back, e))
		}
	}
}

// forwardPlain is what the kernels compute, written as the documentation gives it.
func forwardPlain(tables []byte, rows []uint16, layer Layer) (output int64) {
	var inputs [Width]int64
	for i, row := range rows {
		for j, entry := range tables[int(row)*Width:][:Width] {
			inputs[(j+i%2*Half)%Width] += int64(int8(entry))
		}
	}
	for unit := range Units {
		for _, turn := range []int{0, Half} {
			sum := int64(layer.Biases[unit])
			for j, w := range layer.Weights[unit*Width:][:Width] {
				sum += int64(w) * max(0, inputs[(j+turn)%Width])
			}
			output += max(0, sum) * int64(layer.Outputs[unit])
		}
	}
	return output
}

func TestKernelsAgreeWithPlainCode(t *testing.T) {
	groups := slices.Repeat([]string{"a1 b2"}, maxGroups)
	layout, err := NewLayout(groups)
	testkit.Check(t, err)
	rapid.Check(t, func(t *rapid.T) {
		random := rng.Source(rapid.Uint64().Draw(t, "seed"))
		// Each kind of number is random, or all at its upper or its lower limit.
		picker := func(name string, low, high int) func() int {
			if fixed := rapid.SampledFrom([]int{0, 0, low, high}).Draw(t, name); fixed != 0 {
				return func() int { return fixed }
			}
			return func() int { return low + random.IntN(high-low+1) }
		}
		entry, weight := picker("entries", math.MinInt8, math.MaxInt8), picker("weights", -MaxWeight, MaxWeight)
		bias, output := picker("biases", -MaxBias, MaxBias), picker("outputs", -MaxOutput, MaxOutput)
		numbers := Numbers{Groups: groups}
		for range layout.Rows() * Width {
			numbers.Tables = append(numbers.Tables, byte(entry()))
		}
		var layer Layer
		for range Units {
			for range Width {
				layer.Weights = append(layer.Weights, int16(weight()))
			}
			layer.Biases, layer.Outputs = append(layer.Biases, int32(bias())), append(layer.Outputs, int32(output()))
		}
		numbers.Phases = slices.Repeat([]Layer{layer}, Phases)
		n, err := New(numbers)
		if err != nil {
			t.Fatal(err)
		}
		var aligned words
		e, rows := exampleAt(random.IntN(1000)), aligned.lookups()
		layout.Look(rows, e.Own, e.Other, e.StepsLeft)
		want := forwardPlain(numbers.Tables, rows[:], layer)
		if got := forwardWords(n.tables, rows[:], &n.packed[0]); got != want {
			t.Fatalf("words give %d, plain code %d", got, want)
		}
		if hasForwardVectors {
			if got := forwardVectors(&n.tables[0], rows, layout.Tables(), &n.packed[0]); got != want {
				t.Fatalf("vectors give %d, plain code %d", got, want)
			}
		}
	})
}

func TestLookupsAreTheGroupsInBaseThree(t *testing.T) {
	layout, err := NewLayout(append(slices.Clone(DefaultGroups), "c3", "e5 a1", "a5 b4 c3 d2 e1 a2 e4", "e3 d5"))
	testkit.Check(t, err)
	rapid.Check(t, func(t *rapid.T) {
		p := testkit.Positions(8).Draw(t, "position")
		var chosen, portable words
		layout.Look(chosen.lookups(), p.Mover(), p.Other(), p.StepsLeft())
		lookWords(layout.rowShares, portable.lookups(), p.Mover(), p.Other())
		for i := 4; i < MaxLookups; i++ {
			want, _, group := layout.Table(i / 2)
			board, place := [2]game.Position{p, p.Mirror()}[i%2], 1
			for _, at := range group {
				want += place * ((board.Mover() & at.Set()).Count() + 2*(board.Other()&at.Set()).Count())
				place *= 3
			}
			if a, b := chosen.lookups()[i], portable.lookups()[i]; int(a) != want || int(b) != want {
				t.Fatalf("lookup %d is %d, and %d with words; want %d", i, a, b, want)
			}
		}
	})
}

func TestCombineAgreesWithPlainCode(t *testing.T) {
	m := newTestModel(t)
	offsets, factors := []int32{30000, 40064, 30000}, []float32{2, 9, -1, 9, 0.5}
	var got, want [Half]float32
	combine(&got, m.tables, offsets, factors, 2)
	combinePlain(&want, m.tables, offsets, factors, 2)
	for i := range got {
		if want[i] == 0 || math.Abs(float64(got[i]-want[i])) > 1e-5 {
			t.Fatalf("entry %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func TestGradientsAgreeWithFiniteDifferences(t *testing.T) {
	const distinct, step = 32, 1e-4
	m := newTestModel(t)
	trainer := NewTrainer(m, 1)
	trainer.backward(func(place int) Example { return exampleAt(place % distinct) })
	loss := func() (sum float64) {
		for place := range distinct {
			logit := plainLogit(m, exampleAt(place))
			sum += math.Log1p(math.Exp(logit)) - float64(exampleAt(place).Target)*logit
		}
		return sum
	}
	nonzero := 0
	check := func(what string, parameter *float32, analytic float32) {
		before := *parameter
		*parameter = before + step
		above, high := loss(), *parameter
		*parameter = before - step
		want := (above - loss()) / float64(high-*parameter)
		*parameter = before
		if got := float64(analytic) * distinct / BatchSize; math.Abs(got-want) > 1e-3+0.01*math.Abs(want) {
			t.Errorf("%s: the slope is %v, want %v", what, got, want)
		} else if math.Abs(want) > 0.01 {
			nonzero++
		}
	}
	for phase := range Phases {
		gradient := trainer.layerGradient(phase)
		for i := len(gradient) - 1; i >= 0; i -= 1 + (len(gradient)-i)/2 {
			check("layer", &m.layers[phase][i], gradient[i])
		}
	}
	for table := range m.layout.Tables() {
		trainer.eachRowGradient(table, func(row int, gradient []float32) {
			if i := row * 37 % Width; row%5 == 0 {
				check("table", &m.row(row)[i], gradient[i])
			}
		})
	}
	if nonzero < 50 {
		t.Errorf("only %d slopes were far from zero", nonzero)
	}
}

func TestTrainingLearnsWhateverTheWorkers(t *testing.T) {
	layout, err := NewLayout(DefaultGroups)
	testkit.Check(t, err)
	var models []*Model
	for _, workers := range []int{1, 3} {
		m := NewModel(layout, 1)
		trainer, loss := NewTrainer(m, workers), 0.0
		for step := range 20 {
			loss = trainer.Step(0.3, func(place int) Example { return exampleAt(step*BatchSize + place) })
		}
		if loss > 0.05 {
			t.Errorf("the squared error is still %v; guessing gives 0.25", loss)
		}
		models = append(models, m)
	}
	if !slices.Equal(models[0].tables, models[1].tables) || models[0].layers != models[1].layers {
		t.Error("the workers changed the model")
	}
}

func TestNewRefusesBadNumbers(t *testing.T) {
	for want, spoil := range map[string]func(*Numbers){
		"different points": func(n *Numbers) { n.Groups[0] = "a1 a1" },
		"0 groups":         func(n *Numbers) { n.Groups = nil },
		"groups need":      func(n *Numbers) { n.Tables = n.Tables[1:] },
		"3 phases":         func(n *Numbers) { n.Phases = n.Phases[1:] },
		"phase 2 needs":    func(n *Numbers) { n.Phases[2].Weights[7] = MaxWeight + 1 },
		"phase 1 needs":    func(n *Numbers) { n.Phases[1].Outputs = nil },
	} {
		good, err := newTestModel(t).Round(100)
		testkit.Check(t, err)
		numbers := good.Numbers()
		spoil(&numbers)
		if _, err := New(numbers); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
