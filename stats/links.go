package stats

import (
	"cmp"
	"slices"
)

// links says which ratings the results tie to each other.
type links struct {
	results map[[2]int]Games
	// met[i][j] is set if a chain of games leads from i to j, and scored[i][j] if
	// each player along one took points from the next.
	met, scored [][]bool
}

func newLinks(players int, results map[[2]int]Games) links {
	met, scored := make([][]int, players), make([][]int, players)
	for seats, games := range results {
		met[seats[0]] = append(met[seats[0]], seats[1])
		if games.Total() > games[0] {
			scored[seats[0]] = append(scored[seats[0]], seats[1])
		}
	}
	return links{results, reach(met), reach(scored)}
}

// reach returns the transitive closure of a graph.
func reach(edges [][]int) [][]bool {
	closure := make([][]bool, len(edges))
	for start := range closure {
		seen := make([]bool, len(edges))
		seen[start] = true
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			for _, next := range edges[queue[0]] {
				if !seen[next] {
					seen[next], queue = true, append(queue, next)
				}
			}
		}
		closure[start] = seen
	}
	return closure
}

// bounded reports whether the results limit the gap between two players both ways.
func (l links) bounded(a, b int) bool { return l.scored[a][b] && l.scored[b][a] }

// groups returns the sets of players that games link: the anchor's, and then the largest first.
func (l links) groups(anchor int) (groups [][]int) {
	places := map[int]int{}
	for i, met := range l.met {
		first := slices.Index(met, true)
		if first == i {
			places[i], groups = len(groups), append(groups, nil)
		}
		groups[places[first]] = append(groups[places[first]], i)
	}
	rank := func(group []int) int {
		if slices.Contains(group, anchor) {
			return len(l.met)
		}
		return len(group)
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(rank(b), rank(a)) })
	return groups
}

// remark describes the record of a player of a group.
func (l links) remark(player int, group []int, games Games) string {
	losses, draws, wins := games[0], games[1], games[2]
	above := slices.ContainsFunc(group, func(other int) bool { return !l.scored[other][player] })
	below := slices.ContainsFunc(group, func(other int) bool { return !l.scored[player][other] })
	switch {
	case losses+draws == 0:
		return "unbeaten, won every game, so the rating is only a lower bound"
	case wins+draws == 0:
		return "lost every game, so the rating is only an upper bound"
	case above && below:
		return "in a group that took all points or none from the others, so the gap is only a lower bound"
	case above:
		return "in a group that won every game against the others, so its lead is only a lower bound"
	case below:
		return "in a group that lost every game against the others, so the gap is only a lower bound"
	case wins+losses == 0:
		return "unbeaten, drew every game"
	case losses == 0:
		return "unbeaten"
	}
	return ""
}

// virtualDraws ties together the sets of players between which all points went
// one way. Each gap gets about one draw, spread over the pairings across it.
func (l links) virtualDraws(groups int) (draws []observation) {
	gaps := -groups
	for i := range l.scored {
		leader := true
		for j := range l.scored {
			if j < i && l.bounded(i, j) {
				leader = false
			}
			if !l.scored[j][i] && l.results[[2]int{i, j}].Total() > 0 {
				draws = append(draws, observation{games: []outcome{{i, j, 0, 0.5}}, virtual: true})
			}
		}
		if leader {
			gaps++
		}
	}
	for i := range draws {
		draws[i].weight = float64(gaps) / float64(len(draws))
	}
	return draws
}
