package laplacian

import (
	"cmp"
	"slices"

	"alquerque/internal/rng"
)

// elimination is an approximate Cholesky factor (Kyng and Sachdeva, 2016). Removing a node
// would join all its neighbours to each other. A random tree over them, of the same
// expected weights, takes the place of that clique, so the edges never multiply.
type elimination []removal

// removal is a node with the edges that it had when its turn came.
type removal struct {
	node   int32
	degree float64
	arcs   []arc
}

type arc struct {
	to     int32
	weight float64
}

func eliminate(nodes int, edges []Edge) elimination {
	order, turn := fewestEdgesFirst(nodes, edges)
	arcs := make([][]arc, nodes) // each edge is kept by the end that goes first
	join := func(a, b int32, weight float64) {
		if turn[b] < turn[a] {
			a, b = b, a
		}
		arcs[a] = append(arcs[a], arc{b, weight})
	}
	for _, e := range edges {
		join(e.A, e.B, e.Weight)
	}
	removals, weights, source := make(elimination, 0, nodes), make([]float64, nodes), rng.Source(1)
	var sums []float64
	for _, node := range order[:nodes-1] {
		own := merged(arcs[node], weights)
		arcs[node], sums = nil, sums[:0]
		slices.SortFunc(own, func(a, b arc) int { return cmp.Compare(b.weight, a.weight) })
		degree := 0.0
		for _, a := range own {
			degree += a.weight
			sums = append(sums, degree)
		}
		for i, a := range own[1:] { // each joins a heavier one, drawn by weight
			heavier, _ := slices.BinarySearch(sums[:i], source.Float64()*sums[i])
			join(a.to, own[heavier].to, a.weight*sums[i]/degree)
		}
		removals = append(removals, removal{node, degree, own})
	}
	return removals
}

// fewestEdgesFirst returns the nodes in order, with the ground last, and each node's place in it.
func fewestEdgesFirst(nodes int, edges []Edge) (order, turn []int32) {
	order, turn, counts := make([]int32, nodes), make([]int32, nodes), make([]int, nodes)
	for _, e := range edges {
		counts[e.A]++
		counts[e.B]++
	}
	for node := range order {
		order[node] = int32(node)
	}
	slices.SortStableFunc(order[:nodes-1], func(a, b int32) int { return cmp.Compare(counts[a], counts[b]) })
	for place, node := range order {
		turn[node] = int32(place)
	}
	return order, turn
}

// merged adds up the arcs to each node. It needs zero weights, and leaves them so.
func merged(arcs []arc, weights []float64) []arc {
	for _, a := range arcs {
		weights[a.to] += a.weight
	}
	distinct := arcs[:0]
	for _, a := range arcs {
		if weights[a.to] > 0 {
			distinct, weights[a.to] = append(distinct, arc{a.to, weights[a.to]}), 0
		}
	}
	return slices.Clone(distinct)
}

func (e elimination) solve(x []float64) {
	for _, r := range e {
		own := x[r.node] / r.degree
		for _, a := range r.arcs {
			x[a.to] += a.weight * own
		}
	}
	x[len(x)-1] = 0
	for _, r := range slices.Backward(e) {
		sum := x[r.node]
		for _, a := range r.arcs {
			sum += a.weight * x[a.to]
		}
		x[r.node] = sum / r.degree
	}
}
