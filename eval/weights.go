// Package eval scores positions without searching, from readable features and,
// optionally, a learned network. A [FeatureSet] adds features of your own. Scores
// are computed in integers, so they are the same on every machine.
package eval

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"sync"

	"alquerque/eval/internal/network"
	"alquerque/internal/bundled"
)

// Score is what a position is worth to the mover, in hundredths of a piece.
type Score int32

const (
	// Piece is the worth of a piece.
	Piece Score = 100
	// Limit bounds every evaluation. Scores beyond it are proven results.
	Limit Score = 9000
	// Win is the score of a game that is won now. A win n plies away scores Win-n.
	Win Score = 30000
)

// Decisive reports whether s is a proven win or loss.
func (s Score) Decisive() bool { return s > Limit || s < -Limit }

// Weights is an evaluation function. It never changes once made, and is safe for
// concurrent use.
type Weights struct {
	features [featureCount]float64
	scale    float64
	fixed    [featureCount]int32 // in units of 1/fixedOne of a Score, per count
	places   placeTable
	network  *network.Network // nil without one
	set      *FeatureSet      // nil unless one made them
	custom   []customTerm     // sorted by name; nil without any
	hash     func() string
	// caches holds the scores that searches have left for the next on the same core.
	caches *sync.Pool
}

const (
	fixedOne  = 256
	maxWeight = 100 // pieces
)

// New returns weights with each feature's worth in pieces; a missing feature is
// worth nothing. An advantage of scale pieces means odds of e to 1.
func New(features map[Feature]float64, scale float64) (*Weights, error) {
	if !(scale >= 0.01 && scale <= maxWeight) {
		return nil, fmt.Errorf("the scale is %v (accepted: 0.01 to %d)", scale, maxWeight)
	}
	w := &Weights{scale: scale}
	for f, worth := range features {
		if err := f.validate(); err != nil {
			return nil, err
		}
		if err := checkWorth(f.String(), worth); err != nil {
			return nil, err
		}
		w.features[f] = worth
		w.fixed[f] = int32(math.Round(worth * float64(int32(Piece)*fixedOne/f.divisor())))
	}
	w.places.fill(&w.fixed)
	w.hash, w.caches = sync.OnceValue(w.computeHash), new(sync.Pool)
	return w, nil
}

func checkWorth(feature string, worth float64) error {
	if !(math.Abs(worth) <= maxWeight) {
		return fmt.Errorf("%s is %v (accepted: -%d to %[3]d pieces)", feature, worth, maxWeight)
	}
	return nil
}

// Plain returns the weights that count material and nothing else.
func Plain() *Weights { return plain() }

var plain = sync.OnceValue(func() *Weights {
	w, _ := New(map[Feature]float64{Material: 1}, 1)
	return w
})

// Default returns the trained weights that ship with the program.
func Default() *Weights { return shipped() }

// docs/weights.md has the command that made this file.
//
//go:embed default.json
var shippedFile []byte

var shipped = sync.OnceValue(func() *Weights {
	if bundled.Engine {
		panic("a bundle's engine is given its weights")
	}
	// The file is part of the program, and a test reads it strictly. That would double the time to start.
	var file weightsFile
	if err := json.Unmarshal(shippedFile, &file); err != nil {
		panic(err)
	}
	w, err := (*FeatureSet)(nil).weightsOf(file, "default.json", nil)
	if err != nil {
		panic(err)
	}
	return w
})

// WithNetwork returns w's features with a network's output added, or alone if n
// is nil. Networks are made by package fit.
func (w *Weights) WithNetwork(n *network.Network) *Weights {
	changed := *w
	changed.network, changed.hash, changed.caches = n, sync.OnceValue(changed.computeHash), new(sync.Pool)
	return &changed
}

// Network returns the learned part of w, or nil if it has only features.
func (w *Weights) Network() *network.Network { return w.network }

// Worth returns a feature's weight in pieces.
func (w *Weights) Worth(f Feature) float64 { return w.features[f] }

// Scale returns the advantage, in pieces, that means odds of e to 1.
func (w *Weights) Scale() float64 { return w.scale }

// Expected turns a score into the mover's expected result, from 0 to 1.
func (w *Weights) Expected(s Score) float64 {
	if s.Decisive() {
		return float64(max(0, min(1, s)))
	}
	return expectedResult(s, w.scale)
}

func expectedResult(s Score, scale float64) float64 {
	return 1 / (1 + math.Exp(-float64(s)/(float64(Piece)*scale)))
}

// Hash returns the SHA-256 of the weights as [Weights.Save] writes them.
func (w *Weights) Hash() string { return w.hash() }

func (w *Weights) computeHash() string {
	if bundled.Engine {
		return "" // nothing there records a bot
	}
	sum := sha256.Sum256(w.Encode())
	return hex.EncodeToString(sum[:])
}
