package positions

import (
	"alquerque/game"
	"alquerque/internal/rng"
)

// keySet is a set of positions in 10 to 13 bytes each, a third of what a map takes.
// It is many small tables, so that growing one needs little memory on top.
type keySet [256]keyTable

// keyTable is a hash table with linear probing. Zero marks a free slot.
type keyTable struct {
	slots []uint64
	used  int
}

// add reports whether p is new.
func (s *keySet) add(p game.Position) bool {
	hash := rng.Mix(exactKey(p))
	t := &s[hash>>56]
	if 5*t.used >= 4*len(t.slots) {
		t.grow()
	}
	return t.add(hash)
}

func (s *keySet) clear() {
	for i := range s {
		clear(s[i].slots)
		s[i].used = 0
	}
}

// exactKey packs all that a FEN holds into 59 bits. It is zero only without pieces.
func exactKey(p game.Position) uint64 {
	key := uint64(p.Quiet())<<1 | uint64(p.Side())
	for rank := range game.Size {
		first := game.PointAt(0, rank)
		key = key<<10 | uint64(p.Mover()>>first&31)<<5 | uint64(p.Other()>>first&31)
	}
	return key
}

func (t *keyTable) add(hash uint64) bool {
	at := int(uint64(uint32(hash)) * uint64(len(t.slots)) >> 32)
	for t.slots[at] != 0 {
		if t.slots[at] == hash {
			return false
		}
		if at++; at == len(t.slots) {
			at = 0
		}
	}
	t.slots[at] = hash
	t.used++
	return true
}

func (t *keyTable) grow() {
	old := t.slots
	*t = keyTable{slots: make([]uint64, len(old)+len(old)/4+16)}
	for _, hash := range old {
		if hash != 0 {
			t.add(hash)
		}
	}
}
