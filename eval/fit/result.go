package fit

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"alquerque/eval"
	"alquerque/internal/atomicfile"
	"alquerque/internal/regression"
	"alquerque/internal/textfile"
)

const (
	resultFormat  = "alquerque-fit"
	resultVersion = 2 // a result without custom features is written as version 1
)

// Result is a fit's weights and the evidence for them.
type Result struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Weights has a file of its own, so it is nil in a result that was loaded.
	Weights *eval.Weights `json:"-"`
	// Hash is that of Weights.
	Hash    string `json:"weights_sha256,omitempty"`
	Network bool   `json:"network"`
	// Games were used. Repeats of them are copies of others, and so narrow no interval.
	Games   int `json:"games"`
	Repeats int `json:"repeated_games,omitempty"`
	// Positions were fitted, and HeldOut ones measured the fit.
	Positions int `json:"positions"`
	HeldOut   int `json:"held_out_positions"`
	// The losses are mean cross-entropies of the held-out positions, in nats: of
	// the weights before, of the new ones, and of predicting each target exactly,
	// which is not zero because a draw is half a win.
	LossBefore float64 `json:"loss_before"`
	LossAfter  float64 `json:"loss_after"`
	LossFloor  float64 `json:"loss_floor"`
	// Terms has the built-in features that were fitted, and CustomTerms the others.
	Terms       []Term       `json:"terms,omitempty"`
	CustomTerms []CustomTerm `json:"custom_terms,omitempty"`
	// Calibration groups the held-out positions by what the new weights predict.
	Calibration []Bin `json:"calibration"`
	// Warnings says whose scores were turned round.
	Warnings []string `json:"warnings,omitempty"`
}

// Term is a feature's weight, in pieces.
type Term struct {
	Feature eval.Feature `json:"feature"`
	Worth   float64      `json:"worth"`
	// Error is half the 95% interval. It is zero for material, which is the unit.
	Error float64 `json:"error"`
}

// CustomTerm is a [Term] for an [eval.CustomFeature].
type CustomTerm struct {
	Name    string  `json:"name"`
	Meaning string  `json:"meaning"`
	Worth   float64 `json:"worth"`
	Error   float64 `json:"error"`
}

// Bin compares the mean prediction for some positions with their mean target.
type Bin struct {
	Positions int     `json:"positions"`
	Predicted float64 `json:"predicted"`
	Observed  float64 `json:"observed"`
}

const binCount = 10

type tally struct {
	before, after, floor float64
	bins                 [binCount]Bin
}

// prediction is a held-out row's target, and its logits before and after a fit.
type prediction struct{ before, after, expected float64 }

func (r *Result) measure(heldOut []sample, options Options) {
	logit := func(w *eval.Weights, s sample) float64 { return float64(w.Evaluate(s.position())) / scorePerLogit(w) }
	r.measureRows(groupsOf(heldOut), options.Workers, func(i int) prediction {
		return prediction{logit(options.From, heldOut[i]), logit(r.Weights, heldOut[i]), heldOut[i].expected()}
	})
	r.Network, r.Hash = r.Weights.Network() != nil, r.Weights.Hash()
}

// measureRows sets the losses and the calibration.
func (r *Result) measureRows(heldOut regression.Data, workers int, predict func(row int) prediction) {
	tallies := regression.InBlocks(heldOut, workers, func(from, to int) (t tally) {
		for row := from; row < to; row++ {
			t.add(predict(row))
		}
		return t
	})
	var bins [binCount]Bin
	count := float64(heldOut.Rows)
	for _, t := range tallies {
		r.LossBefore += t.before / count
		r.LossAfter += t.after / count
		r.LossFloor += t.floor / count
		for i, bin := range t.bins {
			bins[i].add(bin)
		}
	}
	for _, sums := range bins {
		if n := float64(sums.Positions); n > 0 {
			r.Calibration = append(r.Calibration, Bin{sums.Positions, sums.Predicted / n, sums.Observed / n})
		}
	}
}

func (t *tally) add(p prediction) {
	t.before += regression.CrossEntropy(p.before, p.expected)
	t.after += regression.CrossEntropy(p.after, p.expected)
	if p.expected > 0 && p.expected < 1 {
		t.floor += regression.CrossEntropy(math.Log(p.expected/(1-p.expected)), p.expected)
	}
	predicted := regression.Logistic(p.after)
	t.bins[min(int(predicted*binCount), binCount-1)].add(Bin{1, predicted, p.expected})
}

func (b *Bin) add(other Bin) {
	b.Positions += other.Positions
	b.Predicted += other.Predicted
	b.Observed += other.Observed
}

// ResultPath returns where [Result.Store] puts the evidence for the weights at path.
func ResultPath(path string) string { return stem(path) + ".fit.json" }

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// Store writes the weights to path, and the rest of the result to [ResultPath].
// Other weights at path are kept under a name that it returns.
func (r *Result) Store(path string) (kept string, err error) {
	if kept, err = Replace(path, r.Weights); err != nil {
		return "", err
	}
	return kept, atomicfile.WriteJSON(ResultPath(path), r)
}

// Replace saves weights without losing any: other weights at path are kept under a
// name that it returns, and a file that holds anything else is refused.
func Replace(path string, weights *eval.Weights) (kept string, err error) {
	earlier, err := weightsAt(path)
	if err != nil {
		return "", err
	}
	if earlier != nil && !bytes.Equal(earlier, weights.Encode()) {
		kept = fmt.Sprintf("%s.was-%.4x.json", stem(path), sha256.Sum256(earlier))
		if err := atomicfile.Write(kept, earlier); err != nil {
			return "", err
		}
	}
	return kept, weights.Save(path)
}

// CheckPath reports the error that [Replace] would give for what is at path now.
func CheckPath(path string) error {
	_, err := weightsAt(path)
	return err
}

// weightsAt returns the content of the weights file at path, or nil if there is none.
func weightsAt(path string) ([]byte, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return nil, nil
	}
	weights, err := eval.Load(path)
	if errors.Is(err, eval.ErrUnknownFeature) {
		return os.ReadFile(path)
	}
	if err != nil {
		return nil, fmt.Errorf("will not overwrite what is not a weights file: %w", err)
	}
	return weights.Encode(), nil
}

// LoadResult reads the file at a [ResultPath].
func LoadResult(path string) (*Result, error) {
	text, err := textfile.Read(path, 1<<20)
	if err != nil {
		return nil, err
	}
	var result Result
	if err := textfile.DecodeJSON(path, text, resultFormat, resultVersion, &result); err != nil {
		return nil, err
	}
	return &result, nil
}
