package stats

import (
	"cmp"
	"slices"
)

// links says which ratings the results tie to each other.
type links struct {
	// groups holds the sets of players that chains of games link.
	groups [][]int
	// circle numbers the sets in which a chain leads from each player to each, with every
	// player along it taking points from the next. Only within one is a gap limited both ways.
	circle  []int
	circles int
}

// newLinks puts the anchor's group first, and then the largest.
func newLinks(players int, seatings []seating, anchor int) links {
	tookFrom, gaveTo := make([][]int32, players), make([][]int32, players)
	took := func(a, b int32) { tookFrom[a], gaveTo[b] = append(tookFrom[a], b), append(gaveTo[b], a) }
	for _, s := range seatings {
		if s.games.Score() > 0 {
			took(s.black, s.white)
		}
		if s.games.Score() < 1 {
			took(s.white, s.black)
		}
	}
	everybody := make([]int, players)
	for i := range everybody {
		everybody[i] = i
	}
	l := links{groups: explore(everybody, tookFrom, gaveTo), circle: make([]int, players)}
	rank := func(group []int) int {
		if slices.Contains(group, anchor) {
			return players
		}
		return len(group)
	}
	slices.SortStableFunc(l.groups, func(a, b []int) int { return cmp.Compare(rank(b), rank(a)) })
	for _, group := range l.groups {
		slices.Sort(group)
	}
	// Kosaraju's algorithm. gonum's graphs would take several times the memory of the whole fit.
	finished := slices.Concat(explore(everybody, tookFrom)...)
	slices.Reverse(finished)
	for _, circle := range explore(finished, gaveTo) {
		for _, player := range circle {
			l.circle[player] = l.circles
		}
		l.circles++
	}
	return l
}

// explore searches graphs depth first from each start that is still new, and returns
// the nodes of each search in the order in which it finished them.
func explore(starts []int, graphs ...[][]int32) (searches [][]int) {
	seen := make([]bool, len(starts))
	var visit func(finished []int, node int) []int
	visit = func(finished []int, node int) []int {
		seen[node] = true
		for _, graph := range graphs {
			for _, next := range graph[node] {
				if !seen[next] {
					finished = visit(finished, int(next))
				}
			}
		}
		return append(finished, node)
	}
	for _, start := range starts {
		if !seen[start] {
			searches = append(searches, visit(nil, start))
		}
	}
	return searches
}

// bounded reports whether the results limit the gap between two players both ways.
func (l links) bounded(a, b int) bool { return l.circle[a] == l.circle[b] }

// majority returns the circle that holds most of a group's players, or nil.
func (l links) majority(group []int) []int {
	circles := map[int][]int{}
	for _, player := range group {
		circles[l.circle[player]] = append(circles[l.circle[player]], player)
	}
	for _, circle := range circles {
		if 2*len(circle) > len(group) {
			return circle
		}
	}
	return nil
}

// remark describes the record of a player, given the majority of its group.
func (l links) remark(player int, majority []int, games Games) string {
	const guess = ", so the gap cannot be measured: the figure counts one draw that was not played"
	switch losses, draws, wins := games[0], games[1], games[2]; {
	case games.Total() == 0:
		return ""
	case losses+draws == 0:
		return "unbeaten, won every game" + guess
	case wins+draws == 0:
		return "lost every game" + guess
	case majority == nil || !l.bounded(player, majority[0]):
		return "in a group that took all points or none from the others" + guess
	case wins+losses == 0:
		return "unbeaten, drew every game"
	case losses == 0:
		return "unbeaten"
	}
	return ""
}

// virtualDraws ties the circles of a group together. Each gap gets about one draw,
// spread over the seatings across it.
func (l links) virtualDraws(seatings []seating) (draws []comparison) {
	for _, s := range seatings {
		if !l.bounded(int(s.black), int(s.white)) {
			draws = append(draws, comparison{black: s.black, white: s.white, score: 0.5})
		}
	}
	for i := range draws {
		draws[i].games = float64(l.circles-len(l.groups)) / float64(len(draws))
	}
	return draws
}
