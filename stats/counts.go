package stats

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Counts is a tally of one player's results: Pairs, Games or *PairsByOpening.
type Counts interface {
	// Estimate returns the player's strength against its opponent.
	Estimate() Estimate
	// Total returns the number of pairs, or of single games.
	Total() int64
	cells() []int64
}

// Pairs counts colour-swapped pairs of games by the points a player took from
// them: 0, ½, 1, 1½ and 2. An opening's bias cancels within a pair, so these
// pentanomial counts give narrower intervals than the games do singly.
type Pairs [5]int64

// Games counts a player's losses, draws and wins.
type Games [3]int64

// Add counts a pair from which the player took 0 to 2 points.
func (p *Pairs) Add(points float64) { p[int(2*points)]++ }

// Add counts a game from which the player took 0, ½ or 1 point.
func (g *Games) Add(points float64) { g[int(2*points)]++ }

// Total returns the number of pairs.
func (p Pairs) Total() int64 { return p[0] + p[1] + p[2] + p[3] + p[4] }

// Total returns the number of games.
func (g Games) Total() int64 { return g[0] + g[1] + g[2] }

// Score returns the share of the points, or one half if there are no games.
func (g Games) Score() float64 {
	if g.Total() == 0 {
		return 0.5
	}
	return (float64(g[1])/2 + float64(g[2])) / float64(g.Total())
}

// Estimate returns the player's strength against its opponent.
func (p Pairs) Estimate() Estimate { return estimate(p) }

// Estimate returns the player's strength against its opponent.
func (g Games) Estimate() Estimate { return estimate(g) }

func (p Pairs) cells() []int64 { return p[:] }
func (g Games) cells() []int64 { return g[:] }

const maxCount = 1e12

// ParseCounts reads counts from the worst result to the best: five for Pairs,
// or three for Games, as in "12,80,300,95,13".
func ParseCounts(text string) (Counts, error) {
	fields := strings.Split(strings.Trim(text, "[] "), ",")
	if len(fields) != len(Pairs{}) && len(fields) != len(Games{}) {
		return nil, fmt.Errorf("want 5 counts of pairs (0 to 2 points) or 3 of games (losses, draws, wins) with commas between, not %d", len(fields))
	}
	cells := make([]int64, len(fields))
	for i, field := range fields {
		n, err := strconv.ParseInt(strings.TrimSpace(field), 10, 64)
		if err != nil || n < 0 || n > maxCount {
			return nil, fmt.Errorf("%.30q is not a whole number from 0 to %d", field, int64(maxCount))
		}
		cells[i] = n
	}
	if len(cells) == len(Games{}) {
		return Games(cells), nil
	}
	return Pairs(cells), nil
}

// distribution gives a probability to each of the evenly spaced scores from 0 to 1.
type distribution []float64

// emptyCell stands in for a count of zero, so that no result is impossible.
const emptyCell = 0.001

// observe returns the frequencies in counts, and their total.
func observe(counts Counts) (q distribution, total float64) {
	cells := counts.cells()
	q = make(distribution, len(cells))
	for i, n := range cells {
		q[i] = max(float64(n), emptyCell)
		total += q[i]
	}
	for i := range q {
		q[i] /= total
	}
	return q, total
}

func (p distribution) worth(cell int) float64 { return float64(cell) / float64(len(p)-1) }

// gamesPerSample is 2 for pairs and 1 for single games.
func (p distribution) gamesPerSample() float64 { return float64(len(p) / 2) }

func (p distribution) meanAndDeviation() (mean, deviation float64) {
	for i, share := range p {
		mean += share * p.worth(i)
	}
	return mean, math.Sqrt(p.moment(2, mean, 1))
}

func (p distribution) moment(order, centre, scale float64) (sum float64) {
	for i, share := range p {
		sum += share * math.Pow((p.worth(i)-centre)/scale, order)
	}
	return sum
}

// lead is the mean's distance above one half, in standard deviations.
func (p distribution) lead() float64 {
	mean, deviation := p.meanAndDeviation()
	return (mean - 0.5) / deviation
}
