package datasets

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"alquerque/eval"
	"alquerque/game"
)

// Reversals says, by player, which of its scores are not for the mover. Many
// engines give theirs from one colour's side.
type Reversals map[string]reversal

// reversal is by the mover's side, and then by scoreClass: some engines give only forced results for the mover.
type reversal [2][2]bool

func scoreClass(s Search) int {
	if eval.Score(s.Score).Decisive() {
		return 1
	}
	return 0
}

// ReversedScores finds the players whose last scores in won and lost games point the
// wrong way. It also reads the games that a filter leaves out.
func (d *Dataset) ReversedScores(ctx context.Context) (Reversals, error) {
	const enoughGames = 400
	whole := d.view()
	for i := range whole.parts {
		whole.parts[i].rows = nil
	}
	tallies, games := map[string]*[2][2]agreement{}, map[string]int{}
	for g, err := range whole.Games() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if len(g.Searches) == 0 || g.Forfeited() || g.Result != game.BlackWins && g.Result != game.WhiteWins {
			continue
		}
		for side := range game.Side(2) {
			player := g.Player(side)
			if games[player]++; tallies[player] == nil {
				tallies[player] = new([2][2]agreement)
			}
			for class := range 2 {
				tallies[player][side][class].add(g, side, class)
			}
		}
		if bots := d.Settings.Bots; len(bots) > 1 && !slices.ContainsFunc(bots, func(b Bot) bool { return games[b.Name] < enoughGames }) {
			break
		}
	}
	found := Reversals{}
	for player, tally := range tallies {
		var r reversal
		for side, classes := range tally {
			plain, forced := classes[0], classes[1]
			// A forced result is seldom claimed wrongly, so one such claim bears out the other scores.
			both := agreement{plain.right + forced.right, plain.wrong + forced.wrong}
			reversed := plain.isReversed() || both.isReversed() && plain.wrong > plain.right
			r[side] = [2]bool{reversed, forced.isReversed() || reversed && forced.wrong >= forced.right}
		}
		if r != (reversal{}) {
			found[player] = r
		}
	}
	return found, nil
}

// agreement counts the games whose result a player's last score foresaw, and those in which it said the opposite.
type agreement struct{ right, wrong float64 }

func (a *agreement) add(g *Game, side game.Side, class int) {
	var scores []int32
	for ply, search := range g.Searches {
		if search.Scored && g.mover(ply) == side && scoreClass(search) == class {
			scores = append(scores, search.Score)
		}
	}
	if len(scores) == 0 {
		return
	}
	sign := int64(2*g.Result.Score(side) - 1)
	first, last := sign*int64(scores[0]), sign*int64(scores[len(scores)-1])
	// A score that is only too high or too low, such as a chance of winning, still moves the right way.
	if last > 0 {
		a.right++
	} else if last < 0 && (class == 1 || last < first) {
		a.wrong++
	}
}

func (a agreement) isReversed() bool {
	const standardErrors = 2.5
	return a.wrong > 2*a.right && a.wrong-a.right > standardErrors*math.Sqrt(a.wrong+a.right)
}

func (g *Game) mover(ply int) game.Side { return (g.Start.Side() + game.Side(ply%2)) % 2 }

// Mend turns the reversed scores of g round.
func (r Reversals) Mend(g *Game) {
	if len(r) == 0 {
		return
	}
	for ply, search := range g.Searches {
		if side := g.mover(ply); r[g.Player(side)][side][scoreClass(search)] {
			g.Searches[ply].Score = -search.Score
		}
	}
}

// Warnings says what Mend does to the games of the dataset in dir.
func (r Reversals) Warnings(dir string) (lines []string) {
	for _, player := range slices.Sorted(maps.Keys(r)) {
		whose := "its opponent's"
		if r[player][game.Black] == [2]bool{} {
			whose = "Black's"
		} else if r[player][game.White] == [2]bool{} {
			whose = "White's"
		}
		lines = append(lines, fmt.Sprintf("The results in %s show that %s gives its scores from %s side, not the mover's. They were turned round.", dir, player, whose))
	}
	return lines
}
