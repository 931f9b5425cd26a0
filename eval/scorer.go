package eval

import (
	"math"
	"slices"

	"alquerque/game"
)

// Scorer gives a search what it needs of an [Evaluator]: scores that are within
// ±[Limit] and remembered, and scores after forced captures. It is not safe for
// concurrent use. Once warm, it does not allocate.
type Scorer struct {
	evaluator Evaluator
	// weights is the evaluator, if it is ours.
	weights *Weights
	scale   float64
	// perPiece is in units of 1/fixedOne of a Score. It is used if only material counts.
	perPiece     int32
	materialOnly bool
	// With this many steps left or more, the quiet count changes no score.
	farFromLimit int

	cache    *cache
	expected []float32 // by score, from -Limit on; negative until computed
	captures []game.Move
}

// cacheBits keeps the cache small enough for the processor's.
const cacheBits = 13

type cache struct {
	entries [1 << cacheBits]cacheEntry
	// checks holds a byte of each entry's hash. It is small enough to stay close to the
	// processor, so a position that is not there costs no wait for memory.
	checks [1 << cacheBits]uint8
}

type cacheEntry struct {
	board uint64
	// features is the score without the network.
	features Score
	// steps holds the quiet steps made and left.
	steps uint16
	score int16
}

// unscored marks an entry whose network has not been asked.
const unscored Score = math.MinInt16

// NewScorer returns a scorer for e, or for [Default] if e is nil.
func NewScorer(e Evaluator) *Scorer {
	w, isWeights := e.(*Weights)
	if e == nil || isWeights && w == nil {
		return NewScorer(Default())
	}
	s := &Scorer{evaluator: e, weights: w, scale: 1, farFromLimit: math.MaxInt, captures: make([]game.Move, 0, 256)}
	if scaled, ok := e.(interface{ Scale() float64 }); ok && scaled.Scale() > 0 {
		s.scale = scaled.Scale()
	}
	if isWeights && w.custom == nil {
		s.farFromLimit, s.perPiece = fadingSteps, w.fixed[Material]
		s.materialOnly = w.network == nil && w.fixed == [featureCount]int32{Material: s.perPiece}
	}
	return s
}

// Release offers what s remembers to the next scorer of the same [Weights] on this
// core, which is usually the opponent's. Call it after each search; s stays usable.
func (s *Scorer) Release() {
	if s.weights != nil && s.cache != nil {
		s.weights.caches.Put(s.cache)
		s.cache = nil
	}
}

func (s *Scorer) takeCache() {
	if s.weights != nil {
		s.cache, _ = s.weights.caches.Get().(*cache)
	}
	if s.cache == nil {
		s.cache = new(cache)
	}
}

// Scale returns the lead, in pieces, that means odds of e to 1.
func (s *Scorer) Scale() float64 { return s.scale }

// Evaluate returns the evaluator's score.
func (s *Scorer) Evaluate(p game.Position) Score { return s.Within(p, -Win, Win) }

// Within is Evaluate for a search that cares only about scores from low to high. A
// network is most of the cost, so it is left out if the material and the features
// alone are both outside that range.
func (s *Scorer) Within(p game.Position, low, high Score) Score {
	lead := int32(p.Lead())
	if s.materialOnly {
		return bounded(Score(lead * s.perPiece / fixedOne))
	}
	if s.cache == nil {
		s.takeCache()
	}
	board, steps := p.Key(), uint16(p.Quiet()<<8|p.StepsLeft())
	if p.StepsLeft() >= s.farFromLimit {
		steps = fadingSteps
	}
	hash := (board + uint64(steps)<<21) * 0x9E3779B97F4A7C15
	index, check := hash>>(64-cacheBits), uint8(hash>>(64-cacheBits-8))
	// The entry is kept in registers: reading back what was just written would wait for memory.
	entry, features, score := &s.cache.entries[index], Score(0), unscored
	if s.cache.checks[index] == check && entry.board == board && entry.steps == steps {
		features, score = entry.features, Score(entry.score)
	} else {
		if s.weights != nil {
			features = s.weights.sumFeatures(p)
		} else {
			features = bounded(s.evaluator.Evaluate(p))
			score = features
		}
		s.cache.checks[index], *entry = check, cacheEntry{board, features, steps, int16(score)}
	}
	if material := Piece * Score(lead); material < low || material > high {
		if rough := bounded(features); rough < low || rough > high {
			return rough
		}
	}
	if score == unscored {
		score = s.weights.addNetwork(features, p)
		entry.score = int16(score)
	}
	return score
}

func bounded(score Score) Score { return max(-Limit, min(score, Limit)) }

// AfterCaptures evaluates p after the best sequence of forced captures. A won game
// scores [Limit].
func (s *Scorer) AfterCaptures(p game.Position) Score { return s.quiesce(p, -Limit, Limit, s.captures) }

func (s *Scorer) quiesce(p game.Position, alpha, beta Score, scratch []game.Move) Score {
	end, choice := p.PlayOnlyCaptures()
	sign := Score(1)
	if end.Side() != p.Side() {
		sign, alpha, beta = -1, -beta, -alpha
	}
	switch {
	case choice:
		captures := end.AppendCaptures(scratch)
		for i := 0; i < len(captures) && alpha < beta; i++ {
			alpha = max(alpha, -s.quiesce(end.Play(captures[i]), -beta, -alpha, captures[len(captures):]))
		}
		return sign * alpha
	case !end.CanMove():
		return sign * -Limit
	case end.StepsLeft() <= 0:
		return 0
	}
	return sign * s.Evaluate(end)
}

// Expected turns a score into the mover's expected result, from 0 to 1. A score
// beyond ±[Limit] counts as that limit.
func (s *Scorer) Expected(score Score) float32 {
	if s.expected == nil {
		s.expected = slices.Repeat([]float32{-1}, int(2*Limit+1))
	}
	score = bounded(score)
	known := &s.expected[score+Limit]
	if *known < 0 {
		*known = float32(expectedResult(score, s.scale))
	}
	return *known
}
