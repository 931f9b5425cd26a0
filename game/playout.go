package game

import "math/bits"

// Playout plays uniformly random moves from p to the end, each capture path
// counting as a move, and returns the result and the number of plies. The same
// seed gives the same game.
func (p Position) Playout(seed uint64) (result Result, plies int) {
	var scratch [48]Move
	for ; p.StepsLeft() > 0; plies++ {
		seed += 0xA0761D6478BD642F
		high, low := bits.Mul64(seed, seed^0xE7037ED1A0B428DB) // the wyrand generator
		random := uint64(uint32(high ^ low))

		origins := p.Jumpers()
		if origins == 0 {
			ends := randomStep(p.walkers(), p.Empty(), p.Side(), random)
			if ends == 0 {
				break
			}
			p = p.stepBetween(ends)
			continue
		}
		if !origins.several() {
			if next, _, only := p.PlayAnyCapture(origins); only {
				p = next
				continue
			}
		}
		captures := appendCaptures(scratch[:0], origins, p.Other(), p.Empty())
		p = p.Play(captures[random*uint64(len(captures))>>32])
	}
	result, _ = p.Outcome()
	return result, plies
}

// stepTargets returns where quiet steps can end, in each of the five directions.
func stepTargets(walkers, empty Points, forward int) (ahead, slanting, sideways pair) {
	// One rank on, the diagonal targets lie either side of the straight one.
	next := walkers.shifted(forward * alongFile)
	beside := next &^ Crossings
	return pair(next & empty), pairOf(beside<<1&empty, beside>>1&empty), pairOf(walkers<<1&empty, walkers>>1&empty)
}

// targetDirections holds, by side, the high bits of a [Step] for each direction, in the order of stepTargets.
var targetDirections = [2][8]Step{
	{0 << 5, 0, 1 << 5, 2 << 5, 6 << 5, 7 << 5},
	{3 << 5, 0, 5 << 5, 4 << 5, 6 << 5, 7 << 5},
}

// randomStep picks a quiet step by 32 random bits and returns its two points, or
// nothing if there is none. A mispredicted branch costs more than this whole
// function, so it narrows the choice down with masks.
func randomStep(walkers, empty Points, side Side, random uint64) Points {
	ahead, slanting, sideways := stepTargets(walkers, empty, side.forward())
	first := ahead.count()
	second := first + slanting.count()
	total := second + sideways.count()
	if total == 0 {
		return 0
	}
	pick := int(random * uint64(total) >> 32)
	pastFirst, pastSecond := (first-1-pick)>>63, (second-1-pick)>>63
	targets := uint64(ahead ^ (ahead^slanting)&pair(pastFirst) ^ (slanting^sideways)&pair(pastSecond))
	index := nthBit(targets, pick-first&pastFirst-(second-first)&pastSecond)
	direction := 2&pastFirst + 2&pastSecond + index>>5
	return stepEnds[targetDirections[side&1][direction&7]|Step(index&31)]
}

// nthBit returns the place of the nth set bit of x, counted from zero.
func nthBit(x uint64, n int) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	sums := x - x>>1&0x5555555555555555
	sums = sums&0x3333333333333333 + sums>>2&0x3333333333333333
	sums = (sums + sums>>4) & 0x0F0F0F0F0F0F0F0F * ones // running totals, a byte each
	place := uint(bits.TrailingZeros64(((sums|tops)-uint64(n+1)*ones)&tops)-7) & 56
	return int(place) + int(nthBitOfByte[uint8(x>>place)][(n-int(uint8(sums<<8>>place)))&7])
}

var nthBitOfByte = func() (table [256][8]uint8) {
	for b := range table {
		for n, rest := 0, uint8(b); rest != 0; n, rest = n+1, rest&(rest-1) {
			table[b][n] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
}()
