package solver

import (
	"math"
	"math/bits"
)

// entry is what is known about a question. More steps left can only help the
// attacker, so two bounds hold all that was proved, whatever the path.
type entry struct {
	key      uint64
	proof    shortFloat
	disproof shortFloat
	winsFrom uint8 // the attacker wins with at least this many steps left
	holdsTo  uint8 // the attacker cannot win with fewer steps left than this
	work     uint8 // the bit length of the nodes spent, which decides what is kept
}

// shortFloat is a positive float32 with eight bits of mantissa.
type shortFloat uint16

func shorten(x float32) shortFloat { return shortFloat((math.Float32bits(x) + 1<<15 - 1) >> 15) }

func (x shortFloat) float() float32 { return math.Float32frombits(uint32(x) << 15) }

// statusWith returns what e says given the steps left, if anything.
func (e *entry) statusWith(stepsLeft int) (status, bool) {
	switch {
	case stepsLeft >= int(e.winsFrom):
		return wonFrom(e.winsFrom), true
	case stepsLeft < int(e.holdsTo):
		return heldTo(e.holdsTo), true
	}
	return status{proof: e.proof.float(), disproof: e.disproof.float()}, e.proof != 0
}

const (
	bucketEntries = 4
	bucketBytes   = 16 * bucketEntries
	growth        = 4
	fewestBuckets = 1 << 10
)

type bucket [bucketEntries]entry

// memory is a hash table that grows up to a limit, and then replaces the entries
// that were cheapest to find.
type memory struct {
	buckets []bucket
	limit   int   // buckets
	added   int64 // entries ever made
	agedAt  int64 // added, when the entries last aged
}

// newMemory leaves room for the smaller tables that the last one grows from.
func newMemory(bytes int64) memory {
	return memory{buckets: make([]bucket, fewestBuckets), limit: max(fewestBuckets, int(bytes/bucketBytes*3/5))}
}

func (m *memory) reset() { *m = memory{buckets: make([]bucket, fewestBuckets), limit: m.limit} }

// age discounts old work each time the table has filled, or it would crowd out the new.
func (m *memory) age() {
	if m.added-m.agedAt < m.capacity() {
		return
	}
	m.agedAt = m.added
	for i := range m.buckets {
		for j := range m.buckets[i] {
			e := &m.buckets[i][j]
			e.work -= e.work / 2
		}
	}
}

func (m *memory) capacity() int64 { return int64(m.limit) * bucketEntries }

func (m *memory) bucketOf(key uint64) *bucket {
	i, _ := bits.Mul64((key^key>>29)*0x9E3779B97F4A7C15, uint64(len(m.buckets)))
	return &m.buckets[i]
}

func (m *memory) find(key uint64) *entry {
	b := m.bucketOf(key)
	for i := range b {
		if b[i].key == key {
			return &b[i]
		}
	}
	return nil
}

func (b *bucket) cheapest() *entry {
	least := &b[0]
	for i := 1; i < len(b); i++ {
		if b[i].work < least.work {
			least = &b[i]
		}
	}
	return least
}

// record stores a status that took some nodes to find.
func (m *memory) record(key uint64, s status, nodes int64) {
	e := m.find(key)
	if e == nil {
		e = m.add(key)
	}
	e.work = max(e.work, uint8(1+bits.Len64(uint64(nodes))))
	switch {
	case s.won():
		e.winsFrom = min(e.winsFrom, s.bound)
	case s.held():
		e.holdsTo = max(e.holdsTo, s.bound)
	default:
		e.proof, e.disproof = shorten(s.proof), shorten(s.disproof)
	}
}

// workOn returns how hard a question has been, on a logarithmic scale.
func (m *memory) workOn(key uint64) int {
	if e := m.find(key); e != nil {
		return int(e.work)
	}
	return 0
}

func (m *memory) add(key uint64) *entry {
	m.added++
	if m.added > int64(len(m.buckets))*bucketEntries/2 && len(m.buckets) < m.limit {
		m.grow()
	}
	e := m.bucketOf(key).cheapest()
	*e = entry{key: key, winsFrom: never}
	return e
}

// grow takes the same steps whatever the limit, but for the last, so the limit
// changes no search that stays well within it.
func (m *memory) grow() {
	old, size := m.buckets, growth*len(m.buckets)
	if 2*size > m.limit {
		size = m.limit
	}
	m.buckets = make([]bucket, size)
	for i := range old {
		for _, e := range &old[i] {
			if e.key != 0 {
				*m.bucketOf(e.key).cheapest() = e
			}
		}
	}
}
