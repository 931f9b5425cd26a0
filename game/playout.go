package game

import "math/bits"

// Playout plays uniformly random moves from p to the end, each capture path
// counting as a move, and returns the result and the number of plies. The same
// seed gives the same game.
func (p Position) Playout(seed uint64) (result Result, plies int) {
	// Each ply waits for the one before, and packing a Position would add to that wait.
	mover, other, side := p.Mover(), p.Other(), p.Side()
	stepsLeft := p.StepsLeft()
	var scratch [48]Move
	for ; stepsLeft > 0; plies++ {
		seed += 0xA0761D6478BD642F
		high, low := bits.Mul64(seed, seed^0xE7037ED1A0B428DB) // the wyrand generator
		random := uint64(uint32(high ^ low))

		empty := Board &^ (mover | other)
		if origins := jumpers(mover, other); origins != 0 {
			forked := origins.several()
			moved, survivors := origins, other
			if !forked {
				var at Point
				at, survivors, forked = followChain(origins.First(), other, empty)
				moved ^= at.Set()
			}
			if forked {
				captures := appendCaptures(scratch[:0], origins, other, empty)
				m := &captures[random*uint64(len(captures))>>32]
				moved, survivors = m.from.Set()^m.to.Set(), other^m.taken
			}
			mover, other, stepsLeft = survivors, mover^moved, p.limit()
		} else {
			step := randomStep(mover&^side.farRank(), empty, side, random)
			if step == 0 {
				return side.Opponent().Wins(), plies
			}
			mover, other, stepsLeft = other, mover^step, stepsLeft-1
		}
		side = side.Opponent()
	}
	result, _ = Position{pairOf(mover, other), state(side)}.Outcome()
	return result, plies
}

// followChain hops while there is just one way to go on, which is the usual case.
func followChain(at Point, enemies, empty Points) (end Point, survivors Points, forked bool) {
	gaps := gapsOf(empty | at.Set())
	for victims := gaps.victims(at, enemies); victims != 0; victims = gaps.victims(at, enemies) {
		if victims.several() {
			return at, enemies, true
		}
		at, enemies = beyond(at, victims.First()), enemies^victims
	}
	return at, enemies, false
}

// stepTargets returns where quiet steps can end, in each of the five directions.
func stepTargets(walkers, empty Points, forward int) (ahead, slanting, sideways pair) {
	// One rank on, the diagonal targets lie either side of the straight one.
	next := walkers.shifted(forward * alongFile)
	beside := next &^ Crossings
	return pair(next & empty), pairOf(beside<<1&empty, beside>>1&empty), pairOf(walkers<<1&empty, walkers>>1&empty)
}

// stepDistances holds, by side, the distance of each direction in the order of stepTargets.
var stepDistances = [2][8]int8{
	{alongFile, 0, alongRising, alongFalling, alongRank, -alongRank},
	{-alongFile, 0, -alongFalling, -alongRising, alongRank, -alongRank},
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
	to := Point(index & 31)
	return to.Set() | (to - Point(stepDistances[side&1][direction&7])).Set()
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
