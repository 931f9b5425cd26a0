package game

// Perft counts the move sequences of exactly depth plies from p. Each capture
// path counts, and nothing is hashed.
func (p Position) Perft(depth int) uint64 {
	if depth <= 0 {
		return 1
	}
	return p.perft(depth, make([]Move, 0, 1024))
}

func (p Position) perft(depth int, scratch []Move) (nodes uint64) {
	if depth == 1 {
		return uint64(p.countMoves())
	} else if p.StepsLeft() <= 0 {
		return 0
	}
	origins := p.Jumpers()
	if origins == 0 {
		steps := p.Steps()
		for step := range steps.All() {
			if depth == 2 {
				nodes += uint64(p.PlayStep(step).countMoves())
			} else {
				nodes += p.PlayStep(step).perft(depth-1, scratch)
			}
		}
		return nodes
	}
	captures := appendCaptures(scratch, origins, p.Other(), p.Empty())
	for i := range captures {
		if depth == 2 {
			nodes += uint64(p.Play(captures[i]).countMoves())
		} else {
			nodes += p.Play(captures[i]).perft(depth-1, captures[len(captures):])
		}
	}
	return nodes
}

// countMoves returns len(p.Moves()) without making a move. Mispredicted branches
// are most of the cost, so it counts steps and first hops a direction at a time,
// and follows pieces one by one only if some chain may fork.
func (p Position) countMoves() int {
	if p.StepsLeft() <= 0 {
		return 0
	}
	origins := p.Jumpers()
	other, empty := p.Other(), p.Empty()
	if origins == 0 {
		ahead, slanting, sideways := stepTargets(p.walkers(), empty, p.Side().forward())
		return ahead.count() + slanting.count() + sideways.count()
	}
	if junctions(other, empty|origins)&reachOf(origins) != 0 {
		return countCaptures(origins, other, empty)
	}
	victims := func(enemies Points, by uint) Points {
		return enemies & (empty>>by&(origins<<by) | empty<<by&(origins>>by))
	}
	return pairOf(victims(other, alongRank), victims(other, alongFile)).count() +
		pairOf(victims(other&Crossings, alongRising), victims(other&Crossings, alongFalling)).count()
}

// reachOf returns the points an even number of files and ranks from the origins.
func reachOf(origins Points) Points {
	const evenPoints, evenFiles = 0b10101_000000_010101_000000_010101, 0b10101
	folded := origins | origins>>12 | origins>>24
	folded |= folded>>2 | folded>>4&0b1_000001
	return folded & 0b11_000011 * evenPoints
}

// junctions returns the open points where three or more hops meet. Only there can a
// chain fork: it comes by one hop and has two to go on by.
func junctions(enemies, open Points) Points {
	ways := func(enemies Points, by uint) (one, two Points) {
		up, down := (enemies&(open>>by))>>by, (enemies&(open<<by))<<by
		return up | down, up & down
	}
	rank1, rank2 := ways(enemies, alongRank)
	file1, file2 := ways(enemies, alongFile)
	one, two, three := rank1|file1, rank2|file2|rank1&file1, rank2&file1|file2&rank1
	rising1, rising2 := ways(enemies&Crossings, alongRising)
	one, two, three = one|rising1, two|rising2|one&rising1, three|two&rising1|one&rising2
	falling1, falling2 := ways(enemies&Crossings, alongFalling)
	return open & (three | two&falling1 | one&falling2)
}

func countCaptures(origins, enemies, empty Points) (n int) {
	for ; origins != 0; origins &= origins - 1 {
		from := origins.First()
		gaps := gapsOf(empty | from.Set())
		n += gaps.countChains(from, enemies)
	}
	return n
}

func (gaps *lines) countChains(at Point, enemies Points) int {
	chains := 1
	for victims := gaps.victims(at, enemies); victims != 0; victims = gaps.victims(at, enemies) {
		for ; victims.several(); victims &= victims - 1 {
			chains += gaps.countChains(beyond(at, victims.First()), enemies^victims&-victims)
		}
		at, enemies = beyond(at, victims.First()), enemies^victims
	}
	return chains
}
