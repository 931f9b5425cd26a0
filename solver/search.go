package solver

import "slices"

// The search is depth-first proof-number search (Nagai, 2002). With the steps
// left as part of the state the game has no cycles, so repetition needs no rule
// and nothing that is stored depends on the path to it.
const (
	// switchRatio lets a child cost this many times as much as its best sibling before
	// the search turns to that one (Pawlewicz and Lew's 1+ε trick).
	switchRatio = 1.3
	// overlap discounts all but the costliest child in a sum, since transpositions
	// make children share much of their proofs.
	overlap = 0.5
	// maxCost keeps an open question's costs finite.
	maxCost = 1e30
)

// known solves a question by the rules or the tables, if they can.
func (pr *Prover) known(q question) (status, bool) {
	value, steps := Loss, 0
	switch {
	case q.PieceCount() <= pr.tablePieces:
		value, steps = pr.tables.set.scoreOf(q.Position).valueWith(mostSteps)
	case !q.CanMove():
	case q.StepsLeft() == 0:
		return heldTo(1), true
	default:
		return status{}, false
	}
	switch {
	case value == Draw || (value == Win) != q.attacking():
		return heldTo(never), true
	case steps > q.StepsLeft():
		return heldTo(uint8(steps)), true
	}
	return wonFrom(uint8(steps)), true
}

// look returns the status of a question without searching.
func (pr *Prover) look(q question, key uint64) status {
	if s, ok := pr.known(q); ok {
		return s
	}
	if e := pr.memory.find(key); e != nil {
		if s, ok := e.statusWith(q.StepsLeft()); ok {
			return s
		}
	}
	before := pr.nodes
	s := pr.estimate(q)
	if pr.nodes > before+1 {
		pr.memory.record(key, s, 0)
	}
	return s
}

// push lists the children of q, without their status, on a stack. The caller must pop them.
func (pr *Prover) push(q question) []child {
	const shortestLoop = 3 // captures; only a loop gives two paths to one position
	base, first := len(pr.children), len(pr.moves)
	pr.moves = q.AppendMoves(pr.moves)
	for i, m := range pr.moves[first:] {
		next := q.after(m)
		key := next.key()
		if m.Taken().Count() < shortestLoop || !slices.ContainsFunc(pr.children[base:], func(c child) bool { return c.key == key }) {
			pr.children = append(pr.children, child{question: next, key: key, move: i})
		}
	}
	pr.moves = pr.moves[:first]
	children := pr.children[base:]
	// Reading all buckets at once overlaps their cache misses.
	for i := range children {
		pr.prefetched += pr.memory.bucketOf(children[i].key)[0].key
	}
	pr.nodes += int64(len(children))
	return children
}

func (pr *Prover) pop(children []child) { pr.children = pr.children[:len(pr.children)-len(children)] }

// expand pushes the children of q with their status, up to one that is as good as any can be.
func (pr *Prover) expand(q question) []child {
	children := pr.push(q)
	for i := range children {
		c := &children[i]
		if c.status = pr.look(c.question, c.key); c.suits(q.attacking()) && (c.Quiet() == 0 || c.bound == never) {
			pr.pop(children[i+1:])
			return children[:i+1]
		}
	}
	return children
}

// combine returns a parent's status, the mover's cheapest child and the cost of the next cheapest.
func combine(children []child, attacking bool) (s status, best *child, second float32) {
	least, sum, most := infinite, float32(0), float32(0)
	second = infinite
	for i := range children {
		own, other := children[i].costs(attacking)
		sum += other
		if other > most {
			most = other
		}
		if own < least {
			best, least, second = &children[i], own, least
		} else if own < second {
			second = own
		}
	}
	if least == 0 || least == infinite {
		return solvedBy(children, attacking, attacking == (least == 0)), best, second
	}
	sum = min(most+float32(overlap*(sum-most)), maxCost)
	if attacking {
		return status{proof: least, disproof: sum}, best, second
	}
	return status{proof: sum, disproof: least}, best, second
}

// solvedBy returns the status of a parent that its children solve. The attacker
// wants a low bound and the defender a high one, whoever wins.
func solvedBy(children []child, attacking, won bool) status {
	lowest, highest := uint8(never), uint8(0)
	for i := range children {
		if c := &children[i]; c.suits(won) {
			lowest, highest = min(lowest, c.boundBefore()), max(highest, c.boundBefore())
		}
	}
	bound := highest
	if attacking {
		bound = lowest
	}
	if won {
		return wonFrom(bound)
	}
	return heldTo(bound)
}

// search works on q until the cost of the mover's aim or the other side's
// reaches its limit. Children keep the status that their search returned, so it
// makes progress even when the memory forgets.
func (pr *Prover) search(q question, key uint64, ownLimit, otherLimit float32) status {
	const leastGrowth = 1.05 // for when a child's share vanishes in the sum's rounding
	began, attacking, children := pr.nodes, q.attacking(), pr.expand(q)
	for {
		s, best, second := combine(children, attacking)
		own, other := s.costs(attacking)
		if own >= ownLimit || other >= otherLimit || pr.nodes >= pr.pauseAt || pr.spent() {
			pr.pop(children)
			pr.memory.record(key, s, pr.nodes-began)
			return s
		}
		_, share := best.costs(attacking)
		best.status = pr.search(best.question, best.key, max(otherLimit-other+share, share*leastGrowth), min(ownLimit, second*switchRatio))
	}
}

// try searches q for about this many nodes.
func (pr *Prover) try(q question, key uint64, nodes int64) status {
	if s := pr.look(q, key); s.solved() {
		return s
	}
	pr.pauseAt = pr.nodes + nodes
	return pr.search(q, key, infinite, infinite)
}
