package game

// lines holds a set of points for each kind of line.
type lines struct{ rank, file, rising, falling Points }

// neighbours lists the adjacent points of each point, by line.
var neighbours = func() (table [32]lines) {
	for p := range Board.All() {
		beside := func(s Points, by int) Points { return (s<<by | s>>by) & Board }
		at := p.Set()
		table[p] = lines{
			beside(at, alongRank), beside(at, alongFile),
			beside(at&Crossings, alongRising), beside(at&Crossings, alongFalling),
		}
	}
	return table
}()

// Neighbours returns the points joined to p by a line.
func (p Point) Neighbours() Points {
	n := &neighbours[p&31]
	return n.rank | n.file | n.rising | n.falling
}

// gapsOf returns, by line, the points with an empty point on both sides. A
// hopping piece never lands where a victim stood, so with its origin counted as
// empty this holds for a whole chain.
func gapsOf(empty Points) lines {
	return lines{
		empty << alongRank & (empty >> alongRank), empty << alongFile & (empty >> alongFile),
		empty << alongRising & (empty >> alongRising), empty << alongFalling & (empty >> alongFalling),
	}
}

// victims returns the enemies that a piece can hop next.
func (gaps lines) victims(at Point, enemies Points) Points {
	n := &neighbours[at&31]
	return enemies & (gaps.rank&n.rank | gaps.file&n.file | gaps.rising&n.rising | gaps.falling&n.falling)
}

// hoppers returns the points from which an enemy can be hopped along one kind of line.
func hoppers(enemies, empty Points, by uint) Points {
	return (enemies&(empty>>by))>>by | (enemies&(empty<<by))<<by
}

// Jumpers returns the mover's pieces that can capture. When it is not empty,
// quiet steps are illegal.
func (p Position) Jumpers() Points { return jumpers(Points(p.pieces), Points(p.pieces>>32)) }

func jumpers(mover, other Points) Points {
	empty := Board &^ (mover | other)
	diagonal := hoppers(other, empty, alongRising) | hoppers(other, empty, alongFalling)
	return mover & (hoppers(other, empty, alongRank) | hoppers(other, empty, alongFile) | diagonal&Crossings)
}

// CanMove reports whether the mover has a step or a capture, whatever the quiet count.
func (p Position) CanMove() bool {
	const innerRanks = Board &^ (firstRank | firstRank<<(4*alongFile))
	if inner := p.Mover() & innerRanks; (inner<<alongRank|inner>>alongRank)&p.Empty() != 0 { // nearly always
		return true
	}
	return p.Steps() != Steps{} || p.Jumpers() != 0
}

// walkers returns the mover's pieces that are not stranded on the far rank.
func (p Position) walkers() Points { return p.Mover() &^ p.Side().farRank() }

// Moves returns the legal moves in a new slice. A finished game has none.
func (p Position) Moves() []Move { return p.AppendMoves(nil) }

// AppendMoves appends the legal moves to list, always in the same order, and
// allocates only if list is too small. One position can have thousands.
func (p Position) AppendMoves(list []Move) []Move {
	if p.StepsLeft() <= 0 {
		return list
	}
	empty := p.Empty()
	if origins := p.Jumpers(); origins != 0 {
		return appendCaptures(list, origins, p.Other(), empty)
	}
	walkers, forward := p.walkers(), p.Side().forward()
	list = appendSteps(list, walkers, empty, forward*alongFile)
	list = appendSteps(list, walkers&Crossings, empty, forward*alongRising)
	list = appendSteps(list, walkers&Crossings, empty, forward*alongFalling)
	list = appendSteps(list, walkers, empty, alongRank)
	return appendSteps(list, walkers, empty, -alongRank)
}

func appendSteps(list []Move, walkers, empty Points, by int) []Move {
	for targets := walkers.shifted(by) & empty; targets != 0; targets &= targets - 1 {
		to := targets.First()
		list = append(list, Move{from: to - Point(by), to: to})
	}
	return list
}

// AppendCaptures is AppendMoves for a mover who must capture, and appends nothing otherwise.
func (p Position) AppendCaptures(list []Move) []Move {
	empty := p.Empty()
	if origins := p.Jumpers(); origins != 0 && p.StepsLeft() > 0 {
		return appendCaptures(list, origins, p.Other(), empty)
	}
	return list
}

func appendCaptures(list []Move, origins, enemies, empty Points) []Move {
	for ; origins != 0; origins &= origins - 1 {
		from := origins.First()
		gaps, m := gapsOf(empty|from.Set()), Move{from: from, to: from}
		// Most chains never fork, and are followed here without a call.
		victims := gaps.victims(from, enemies)
		for victims != 0 && !victims.several() {
			m = m.hop(victims.First())
			victims = gaps.victims(m.to, enemies&^m.taken)
		}
		if victims == 0 {
			list = append(list, m)
		} else {
			list = gaps.appendChains(list, m, enemies)
		}
	}
	return list
}

// appendChains appends every way to finish the capture begun by m.
func (gaps lines) appendChains(list []Move, m Move, enemies Points) []Move {
	for {
		victims := gaps.victims(m.to, enemies&^m.taken)
		if victims == 0 {
			return append(list, m)
		}
		for ; victims.several(); victims &= victims - 1 {
			list = gaps.appendChains(list, m.hop(victims.First()), enemies)
		}
		m = m.hop(victims.First())
	}
}

// Legal reports whether m may be played in p, without listing the other moves.
func (p Position) Legal(m Move) bool {
	if p.StepsLeft() <= 0 || !p.Mover().Has(m.from) {
		return false
	}
	empty := p.Empty()
	if !m.IsCapture() {
		backward := (m.to.Rank()-m.from.Rank())*p.Side().forward() < 0
		return p.walkers().Has(m.from) && (m.from.Neighbours() & empty).Has(m.to) && !backward && p.Jumpers() == 0
	}
	gaps, at, enemies := gapsOf(empty|m.from.Set()), m.from, p.Other()
	for i := m.taken.Count() - 1; i >= 0; i-- {
		victim := Point(m.order >> (5 * i) & 31)
		if !gaps.victims(at, enemies).Has(victim) {
			return false
		}
		at, enemies = beyond(at, victim), enemies^victim.Set()
	}
	return gaps.victims(at, enemies) == 0
}
