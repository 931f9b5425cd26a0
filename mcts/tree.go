package mcts

import (
	"unsafe"

	"alquerque/game"
	"alquerque/solver"
)

type nodeIndex int32

const root nodeIndex = 0

// node is a position in the tree. Its children lie side by side in the arena.
// Expected results are for the side that made move, and proven is for the side
// that answers it.
type node struct {
	move   game.Move
	total  float64 // the sum of the leaves' results; float32 would stop counting at 2^24
	visits float64
	// estimate is the minimax value, or with playouts the mean. bonusWeight is the
	// prior, or 1/sqrt(visits) in a search that has no priors.
	estimate, bonusWeight float32
	first                 nodeIndex
	children              uint16
	proven                solver.Value
	plies                 uint8 // how far the proven result is
}

// tree is an arena of nodes, and a spare one that a kept subtree is copied to.
type tree struct {
	nodes, spare []node
	limit        int
	position     game.Position
}

// mostMoves is more than any position has. The root's children must always fit.
const mostMoves = 1 << 13

func newTree(bytes int) tree {
	return tree{limit: min(max(bytes/2/int(unsafe.Sizeof(node{})), mostMoves), 1<<31-1)}
}

func (t *tree) reset(p game.Position) {
	t.nodes, t.position = append(t.nodes[:0], node{}), p
}

func (t *tree) childrenOf(n *node) []node { return t.nodes[n.first:][:n.children] }

// grow gives a node a child for each move, unless the arena is full.
func (t *tree) grow(at nodeIndex, moves []game.Move) bool {
	first := len(t.nodes)
	if first+len(moves) > t.limit {
		return false
	}
	if first+len(moves) > cap(t.nodes) {
		t.nodes = append(make([]node, 0, min(4*(first+len(moves)), t.limit)), t.nodes...)
	}
	t.nodes = t.nodes[:first+len(moves)]
	for i, m := range moves {
		t.nodes[first+i] = node{move: m}
	}
	t.nodes[at].first, t.nodes[at].children = nodeIndex(first), uint16(len(moves))
	return true
}

// moveRootTo keeps only the subtree of p, if p is within two plies of the root.
func (t *tree) moveRootTo(p game.Position) bool {
	if len(t.nodes) == 0 {
		return false
	}
	found := t.find(&t.nodes[root], t.position, p, 2)
	if found == nil || found.children == 0 {
		return false
	}
	if cap(t.spare) < len(t.nodes) {
		t.spare = make([]node, 0, cap(t.nodes))
	}
	kept := append(t.spare[:0], *found)
	for i := 0; i < len(kept); i++ {
		children := t.childrenOf(&kept[i])
		kept[i].first = nodeIndex(len(kept))
		kept = append(kept, children...)
	}
	t.nodes, t.spare, t.position = kept, t.nodes, p
	return true
}

func (t *tree) find(n *node, p, wanted game.Position, plies int) *node {
	if p == wanted {
		return n
	}
	for i := 0; plies > 0 && i < int(n.children); i++ {
		child := &t.childrenOf(n)[i]
		if found := t.find(child, p.Play(child.move), wanted, plies-1); found != nil {
			return found
		}
	}
	return nil
}
