package eval

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/internal/panics"
	"alquerque/internal/rng"
)

// CustomFeature is a feature that you define.
type CustomFeature struct {
	// Name stands in weights files and reports. It has lower-case letters, digits and underscores.
	Name string
	// Meaning tells the reader of a report what one unit is.
	Meaning string
	// Count measures p for the mover, usually as the mover's number less the other
	// side's. The board is turned so that the mover is always Black and heads up.
	// Of the quiet steps, rely only on p.StepsLeft. A count is held within ±30,000.
	//
	// Count is called from many goroutines, and must depend on p alone.
	Count func(p game.Position) int
}

// FeatureSet is the features that weights are fitted to, and that a weights file may
// need. It never changes once made. A nil set is all of [Features] and no others.
type FeatureSet struct {
	builtIn []Feature
	custom  []checkedFeature
}

type checkedFeature struct {
	CustomFeature
	// check is a hash of the counts in fixed positions. Weights keep it, to notice
	// a feature that has changed under the same name.
	check string
}

// ErrUnknownFeature marks the error of a weights file that needs a custom feature
// which was not given, or which now counts something else.
var ErrUnknownFeature = errors.New("the weights need a custom feature")

func isFeatureName(name string) bool {
	return name != "" && len(name) <= 40 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

// NewFeatureSet returns your features beside some built-in ones: all of [Features],
// a few, or nil for none. It calls each Count on about 2,000 positions.
func NewFeatureSet(builtIn []Feature, custom ...CustomFeature) (*FeatureSet, error) {
	if len(builtIn)+len(custom) == 0 {
		return nil, errors.New("a set needs at least one feature")
	}
	s := &FeatureSet{builtIn: slices.Compact(slices.Sorted(slices.Values(builtIn)))}
	for _, f := range s.builtIn {
		if err := f.validate(); err != nil {
			return nil, err
		}
	}
	positions := checkPositions()
	for _, f := range custom {
		switch _, repeated := s.find(f.Name); {
		case !isFeatureName(f.Name):
			return nil, fmt.Errorf("%.60q cannot name a feature (accepted: up to 40 lower-case letters, digits and underscores)", f.Name)
		case new(Feature).UnmarshalText([]byte(f.Name)) == nil:
			return nil, fmt.Errorf("%s is a built-in feature: give yours another name", f.Name)
		case repeated:
			return nil, fmt.Errorf("the feature %s is given twice", f.Name)
		case f.Count == nil:
			return nil, fmt.Errorf("the feature %s has no Count", f.Name)
		}
		check, err := f.check(positions)
		if err != nil {
			return nil, err
		}
		s.custom = append(s.custom, checkedFeature{f, check})
	}
	return s, nil
}

// BuiltIn lists the set's built-in features, in the order of [Features].
func (s *FeatureSet) BuiltIn() []Feature {
	if s == nil {
		return Features()
	}
	return slices.Clone(s.builtIn)
}

// Custom lists the set's other features. Their Count takes a position with either
// side to move, and gives the count that weights multiply.
func (s *FeatureSet) Custom() (features []CustomFeature) {
	for _, f := range s.checked() {
		features = append(features, CustomFeature{f.Name, f.Meaning, func(p game.Position) int { return f.count(asCounted(p)) }})
	}
	return features
}

// String names the features in order, with a hash of what each custom one counts.
func (s *FeatureSet) String() string {
	var names []string
	for _, f := range s.BuiltIn() {
		names = append(names, f.String())
	}
	for _, f := range s.checked() {
		names = append(names, f.Name+"@"+f.check)
	}
	return strings.Join(names, " ")
}

// New is like [New], but takes custom and built-in features by name.
func (s *FeatureSet) New(worths map[string]float64, scale float64) (*Weights, error) {
	builtIn, custom := map[Feature]float64{}, []customWorth(nil)
	for _, name := range slices.Sorted(maps.Keys(worths)) {
		var f Feature
		if _, isCustom := s.find(name); isCustom {
			custom = append(custom, customWorth{Name: name, Worth: worths[name]})
		} else if f.UnmarshalText([]byte(name)) == nil && f.String() == name {
			builtIn[f] = worths[name]
		} else {
			return nil, fmt.Errorf("%.40q is neither a built-in feature nor one of the set", name)
		}
	}
	w, err := New(builtIn, scale)
	if err != nil {
		return nil, err
	}
	if err := w.addCustom(s, custom); err != nil {
		return nil, err
	}
	return w, nil
}

func (s *FeatureSet) checked() []checkedFeature {
	if s == nil {
		return nil
	}
	return s.custom
}

func (s *FeatureSet) find(name string) (checkedFeature, bool) {
	for _, f := range s.checked() {
		if f.Name == name {
			return f, true
		}
	}
	return checkedFeature{}, false
}

// FeatureSet returns the set that made or loaded w, or nil if none did.
func (w *Weights) FeatureSet() *FeatureSet { return w.set }

// CustomWorth returns a custom feature's weight in pieces, or zero if w has none.
func (w *Weights) CustomWorth(name string) float64 {
	for _, term := range w.custom {
		if term.Name == name {
			return term.worth
		}
	}
	return 0
}

// customTerm is a custom feature with its weight.
type customTerm struct {
	checkedFeature
	worth float64
	fixed int64 // in units of 1/fixedOne² of a Score, because counts may be large
}

// addCustom completes weights that are still being built.
func (w *Weights) addCustom(s *FeatureSet, worths []customWorth) error {
	w.set = s
	slices.SortFunc(worths, func(a, b customWorth) int { return cmp.Compare(a.Name, b.Name) })
	for i, given := range worths {
		f, known := s.find(given.Name)
		switch {
		case i > 0 && given.Name == worths[i-1].Name:
			return fmt.Errorf("%.40q is given twice", given.Name)
		case !known:
			return fmt.Errorf("%w, %.40q, that was not given: only a Go program that defines it can load them, with eval.FeatureSet.Load",
				ErrUnknownFeature, given.Name)
		case given.Check != "" && given.Check != f.check:
			return fmt.Errorf("%w, %q, that counted something else when they were made: fit them again, or delete its \"check\" to keep them",
				ErrUnknownFeature, given.Name)
		}
		if err := checkWorth(given.Name, given.Worth); err != nil {
			return err
		}
		if given.Worth != 0 {
			w.custom = append(w.custom, customTerm{f, given.Worth, int64(math.Round(given.Worth * (float64(Piece) * fixedOne * fixedOne)))})
		}
	}
	return nil
}

// customSum is in units of 1/fixedOne of a Score.
func (w *Weights) customSum(p game.Position) (sum int64) {
	p = asCounted(p)
	for i := range w.custom {
		sum += int64(w.custom[i].count(p)) * w.custom[i].fixed
	}
	return sum / fixedOne
}

func (f *CustomFeature) count(p game.Position) int {
	const maxCount = 30_000
	return max(-maxCount, min(f.Count(p), maxCount))
}

// asCounted keeps of p only what a fit keeps: the board as the mover sees it, and
// the steps left. So a feature cannot count one thing in a fit and another in a search.
func asCounted(p game.Position) game.Position {
	own, other := viewsOf(p)
	rules := game.Rules{QuietLimit: max(game.DefaultQuietLimit, p.StepsLeft())}
	return rules.Position(own.first(), other.first(), game.Black, rules.Limit()-p.StepsLeft())
}

func (f *CustomFeature) check(positions []game.Position) (string, error) {
	hash := sha256.New()
	for _, p := range positions {
		if err := panics.Catch(func() { fmt.Fprintln(hash, f.count(p)) }); err != nil {
			return "", fmt.Errorf("the feature %s fails in %v: %w", f.Name, p, err)
		}
	}
	return fmt.Sprintf("%.4x", hash.Sum(nil)), nil
}

// checkPositions are the quiet positions of some random games. Weights files hold
// hashes of them, so they must never change: moves are therefore picked by their text.
func checkPositions() (positions []game.Position) {
	const enough = 2000
	for random := rng.Source(1); len(positions) < enough; {
		for p := game.Start(); p.CanMove() && p.StepsLeft() > 0; {
			if p.Jumpers() == 0 {
				positions = append(positions, asCounted(p.WithQuiet(random.IntN(game.DefaultQuietLimit))))
			}
			moves := p.Moves()
			slices.SortFunc(moves, func(a, b game.Move) int { return cmp.Compare(a.String(), b.String()) })
			p = p.Play(moves[random.IntN(len(moves))])
		}
	}
	return positions
}
