package mcts

import "math"

// addNoise mixes a draw from the flat Dirichlet distribution into the root's priors.
// Its concentration of 1 is the usual ten divided by the number of moves. Products
// are rounded by a conversion, as in blendedWorth.
func (s *Searcher) addNoise() {
	children := s.tree.childrenOf(&s.tree.nodes[root])
	s.cleanPriors = s.cleanPriors[:0]
	share, left := s.options.Dirichlet, 1.0
	for i := range children {
		noise := left
		if later := len(children) - 1 - i; later > 0 {
			// The largest of k uniform numbers is distributed as one of them to the power 1/k.
			left = float64(left * power(s.lots.Float64(), 1/float64(later)))
			noise -= left
		}
		prior := children[i].bonusWeight
		s.cleanPriors = append(s.cleanPriors, prior)
		children[i].bonusWeight = float32(float64((1-share)*float64(prior)) + float64(share*noise))
	}
}

// removeNoise keeps noise from piling up if the same root is searched again.
func (s *Searcher) removeNoise() {
	children := s.tree.childrenOf(&s.tree.nodes[root])
	for i := range children {
		children[i].bonusWeight = s.cleanPriors[i]
	}
}

// drawByVisits picks a move of the root with odds of its visits to the power 1/temperature.
func (s *Searcher) drawByVisits() (chosen nodeIndex) {
	var most int32
	for _, visits := range s.visits {
		most = max(most, visits)
	}
	sum := 0.0
	for i, visits := range s.visits {
		odds := power(float64(visits)/float64(most), 1/s.options.Temperature)
		if sum += odds; odds > 0 && s.lots.Float64()*sum <= odds {
			chosen = s.order[i]
		}
	}
	return chosen
}

// power returns x^y for an x from 0 to 1 and a positive y. Unlike math.Pow it gives the
// same on every processor, because it only multiplies and takes square roots.
func power(x, y float64) float64 {
	const digits = 30
	bits, result := uint64(min(y, 1<<digits)*(1<<digits)), math.Ceil(x)
	for whole, square := bits>>digits, x; whole != 0; whole, square = whole>>1, square*square {
		if whole&1 != 0 {
			result *= square
		}
	}
	for fraction := bits << (64 - digits); fraction != 0; fraction <<= 1 {
		if x = math.Sqrt(x); fraction>>63 != 0 {
			result *= x
		}
	}
	return float64(result) // rounded, so that a caller's sum is not fused with the last product
}
