package selfplay

import (
	"context"
	"fmt"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/rng"
	"alquerque/stats"
)

// ratedGames gathers the games behind a list of ratings. It keeps forfeits out: they
// say nothing of the winner, and would favour whoever happened to meet a failing bot.
type ratedGames struct {
	table    stats.Crosstable
	players  map[string]gameCounts
	forfeits []forfeit
	// leftOut is the number of forfeits that rate did not count.
	leftOut int64
}

// gameCounts holds a player's games, those played to their end, and those that it forfeited.
type gameCounts struct{ all, played, forfeited int64 }

type forfeit struct {
	opening      stats.OpeningKey
	black, white string
	result       game.Result
}

// add enters the finished games of one pair, or a game without a partner.
func (r *ratedGames) add(games ...*datasets.Game) {
	if r.players == nil {
		r.players = map[string]gameCounts{}
	}
	opening, played := sampleOf(games), make([]*datasets.Game, 0, 2)
	for _, g := range games {
		if g.Forfeited() {
			r.forfeits = append(r.forfeits, forfeit{opening, g.Black, g.White, g.Result})
		} else {
			played = append(played, g)
		}
		for _, side := range [...]game.Side{game.Black, game.White} {
			counts := r.players[g.Player(side)]
			if counts.all++; !g.Forfeited() {
				counts.played++
			} else if g.Result != side.Wins() {
				counts.forfeited++
			}
			r.players[g.Player(side)] = counts
		}
	}
	if len(played) == 2 && played[0].Black == played[1].White && played[0].White == played[1].Black {
		r.table.AddPairFrom(opening, played[0].Black, played[0].White, played[0].Result, played[1].Result)
		return
	}
	for _, g := range played {
		r.table.AddPairFrom(opening, g.Black, g.White, g.Result, game.Unfinished)
	}
}

// sampleOf is openingKey, but for games from the start with few moves or none on record.
// Those are alike by chance, so only their number can show that one is a copy.
func sampleOf(games []*datasets.Game) stats.OpeningKey {
	const fewMoves = 10
	key, g := openingKey(games...), games[0]
	if len(g.Moves) < fewMoves && g.After(g.OpeningPlies) == g.Start.Rules().Start() {
		return stats.OpeningKey(rng.Derive(uint64(key), uint64(g.Pair)))
	}
	return key
}

// rate ends the gathering, and returns the ratings with their warnings.
func (r *ratedGames) rate(ctx context.Context, anchor string) (stats.Ratings, []string, error) {
	for _, f := range r.forfeits {
		if r.players[f.black].played > 0 && r.players[f.white].played > 0 {
			r.leftOut++
		} else { // nothing else would place that player in the list
			r.table.AddPairFrom(f.opening, f.black, f.white, f.result, game.Unfinished)
		}
	}
	ratings, err := r.table.RateGroups(ctx, anchor)
	if err != nil {
		return ratings, nil, err
	}
	warnings := r.warnings(ratings.Players)
	r.doubtForfeiters(ratings)
	return ratings, warnings, nil
}

func (r *ratedGames) warnings(players []stats.Rating) (lines []string) {
	if groups := players[len(players)-1].Group; groups > 0 {
		lines = append(lines, fmt.Sprintf("The players fall into %d groups that no game links. Ratings can be compared only within a group: "+
			"play a match between two groups to join them.", groups))
	}
	if thin := slices.DeleteFunc(slices.Clone(players), func(p stats.Rating) bool { return p.Caveat == "" }); len(thin) > 0 {
		lines = append(lines, fmt.Sprintf("Too little data for the intervals of %s.", format.Plural(len(thin), "player")))
	}
	if r.leftOut > 0 {
		lines = append(lines, fmt.Sprintf("Not counted in the ratings: %s.", format.Plural(r.leftOut, "forfeited game")))
	}
	return lines
}

// doubtForfeiters takes the intervals from players who often forfeited, perhaps the games that they were losing.
func (r *ratedGames) doubtForfeiters(ratings stats.Ratings) {
	players := ratings.Players
	for i, p := range players {
		counts := r.players[p.Name]
		if !tooManyForfeits(counts.forfeited, counts.all) {
			continue
		}
		players[i].Caveat = fmt.Sprintf("no interval, because %s forfeited %d of its %d games", p.Name, counts.forfeited, counts.all)
		players[i].LOSNext, players[max(0, i-1)].LOSNext = nil, nil
		// The others are measured from the anchor, and of two players each from the other.
		if p.Name == ratings.Anchor || len(players) == 2 {
			for j := range players {
				if players[j].Group == p.Group {
					players[j].Caveat = players[i].Caveat
				}
			}
		}
	}
}
