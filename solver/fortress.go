package solver

import (
	"cmp"
	"slices"
)

// Where the defender can only wait, proof-number search must prove each board
// again for every quiet count. A fortress proves them all at once. It is a set of
// boards joined by sideways steps, with every attacking move and one defence for
// each. If all moves that leave the set are held, so is the whole set, by
// induction on the steps left. Nothing is stored until that is so.
type fortress struct {
	members []member // in breadth-first order, so each has the most steps left that it can have
	places  map[uint64]int
	links   []link
	exits   []exit
	tried   map[uint64]bool
}

type member struct {
	question
	key    uint64
	parent int
	bound  uint8
}

// link is a sideways step between members.
type link struct{ from, to int }

// exit is a capture or a forward step from a member.
type exit struct {
	child
	from int
}

const (
	noMember = -1
	// memberPreference is how much the defender prefers a step that stays among the members.
	memberPreference = 100
)

// effort limits an attempt at a fortress.
type effort struct {
	perMember int64 // nodes of ordinary search on each board
	until     int64 // the count of nodes at which to give up
}

// tryFortress solves q by ordinary search or else as a fortress, changing the
// defence whenever the attacker breaks in.
func (pr *Prover) tryFortress(q question, key uint64, e effort) status {
	began := pr.nodes
	s := pr.try(q, key, e.perMember)
	if s.solved() {
		return s
	}
	f := &fortress{places: map[uint64]int{}, tried: map[uint64]bool{key: true}}
	for !s.solved() && !pr.givesUp(e) {
		broken := pr.gather(f, q, key, e)
		if broken == noMember {
			broken = pr.testExits(f, e)
		}
		if pr.givesUp(e) {
			break
		}
		if broken == noMember {
			f.spreadBounds()
			for _, m := range f.members {
				pr.memory.record(m.key, heldTo(m.bound), pr.nodes-began)
			}
			return heldTo(f.members[0].bound)
		}
		for ; broken != noMember; broken = f.members[broken].parent {
			if m := f.members[broken]; !pr.try(m.question, m.key, e.perMember).won() {
				break
			}
		}
		s = pr.look(q, key)
	}
	return s
}

// givesUp stays true once it is, so a fortress that was cut short is never taken for whole.
func (pr *Prover) givesUp(e effort) bool { return pr.nodes >= e.until || pr.spent() }

// gather builds the fortress around q anew. It stops at a member that the attacker wins, and returns it.
func (pr *Prover) gather(f *fortress, q question, key uint64, e effort) (broken int) {
	clear(f.places)
	f.members, f.links, f.exits = f.members[:0], f.links[:0], f.exits[:0]
	f.admit(q, key, noMember)
	for i := 0; i < len(f.members) && !pr.givesUp(e); i++ {
		m := f.members[i]
		if m.attacking() && !f.tried[m.key] {
			f.tried[m.key] = true
			pr.try(m.question, m.key, e.perMember)
		}
		children := pr.expand(m.question)
		pr.pop(children) // they stay valid until the next push
		switch s, _, _ := combine(children, m.attacking()); {
		case s.won():
			return i
		case s.held():
			f.members[i].bound = s.bound
		case m.attacking():
			for _, c := range children {
				f.cover(i, c)
			}
		default:
			f.cover(i, slices.MinFunc(children, func(a, b child) int { return cmp.Compare(f.risk(a), f.risk(b)) }))
		}
	}
	return noMember
}

func (f *fortress) risk(c child) float64 {
	if _, inside := f.places[c.key]; inside {
		return c.promise() / memberPreference
	}
	return c.promise()
}

func (f *fortress) admit(q question, key uint64, parent int) int {
	place, inside := f.places[key]
	if !inside {
		place = len(f.members)
		f.places[key] = place
		f.members = append(f.members, member{q, key, parent, never})
	}
	return place
}

// cover makes a member rely on one of its children.
func (f *fortress) cover(from int, c child) {
	m := &f.members[from]
	moved := m.Mover() ^ c.Other()
	switch sideways := c.Quiet() > 0 && moved&(moved>>1) != 0; {
	case c.held():
		m.bound = min(m.bound, c.boundBefore())
	case sideways:
		f.links = append(f.links, link{from, f.admit(c.question, c.key, from)})
	default:
		f.exits = append(f.exits, exit{c, from})
	}
}

// testExits solves the exits, the most dangerous first. It stops at one that is
// not held, and returns its member.
func (pr *Prover) testExits(f *fortress, e effort) (broken int) {
	slices.SortStableFunc(f.exits, func(a, b exit) int { return cmp.Compare(b.promise(), a.promise()) })
	for _, x := range f.exits {
		if pr.givesUp(e) {
			return x.from
		}
		if x.status = pr.tryFortress(x.question, x.key, e); !x.held() {
			return x.from
		}
		f.members[x.from].bound = min(f.members[x.from].bound, x.boundBefore())
	}
	return noMember
}

// spreadBounds lowers each member's bound to what the members it relies on allow.
func (f *fortress) spreadBounds() {
	for changed := true; changed; {
		changed = false
		for _, l := range slices.Backward(f.links) {
			if bound := oneStepMore(f.members[l.to].bound); bound < f.members[l.from].bound {
				f.members[l.from].bound, changed = bound, true
			}
		}
	}
}
