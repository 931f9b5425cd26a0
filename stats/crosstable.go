package stats

import (
	"cmp"
	"slices"

	"alquerque/game"
)

// Crosstable gathers the results among any number of players. The zero value is
// empty and ready to use.
type Crosstable struct {
	players []string
	numbers map[string]int32
	// seatings holds each that occurred, at its place in index.
	seatings []seating
	index    map[[2]int32]int32
	meetings []meeting
}

// seating is the games of one player as Black against another.
type seating struct {
	black, white int32
	games        Games // Black's
}

// meeting is a pair of games, or one without a partner.
type meeting struct {
	opening  OpeningKey
	seatings [2]int32
	results  [2]game.Result
}

// games yields the seating and Black's score of each finished game.
func (m meeting) games(yield func(seating int32, score float64) bool) {
	for i, result := range m.results {
		if result != game.Unfinished && !yield(m.seatings[i], result.Score(game.Black)) {
			return
		}
	}
}

// AddPairFrom counts two games from an opening, which these or other players may play
// again: all its games together are one independent sample. Player a had Black in the
// first game, and b in the second. A game that is missing or must not count is Unfinished.
func (c *Crosstable) AddPairFrom(opening OpeningKey, a, b string, first, second game.Result) {
	if c.index == nil {
		c.numbers, c.index = map[string]int32{}, map[[2]int32]int32{}
	}
	m, players := meeting{opening: opening, results: [2]game.Result{first, second}}, [2]int32{c.enrol(a), c.enrol(b)}
	for i, result := range m.results {
		if result != game.Unfinished {
			m.seatings[i] = c.seat(players[i], players[1-i])
			c.seatings[m.seatings[i]].games.Add(result.Score(game.Black))
		}
	}
	c.meetings = append(c.meetings, m)
}

func (c *Crosstable) enrol(name string) int32 {
	number, known := c.numbers[name]
	if !known {
		number = int32(len(c.players))
		c.numbers[name], c.players = number, append(c.players, name)
	}
	return number
}

func (c *Crosstable) seat(black, white int32) int32 {
	at, known := c.index[[2]int32{black, white}]
	if !known {
		at = int32(len(c.seatings))
		c.index[[2]int32{black, white}], c.seatings = at, append(c.seatings, seating{black: black, white: white})
	}
	return at
}

// Against returns a player's losses, draws and wins against one opponent.
func (c *Crosstable) Against(player, opponent string) (games Games) {
	a, knowsA := c.numbers[player]
	b, knowsB := c.numbers[opponent]
	for _, seats := range [][2]int32{{a, b}, {b, a}} {
		if at, met := c.index[seats]; met && knowsA && knowsB {
			c.seatings[at].addTo(&games, a)
		}
	}
	return games
}

// addTo counts the games as one of the two players had them.
func (s seating) addTo(games *Games, player int32) {
	if player == s.white {
		slices.Reverse(s.games[:])
	}
	for outcome, n := range s.games {
		games[outcome] += n
	}
}

// records returns each player's losses, draws and wins.
func (c *Crosstable) records() []Games {
	records := make([]Games, len(c.players))
	for _, s := range c.seatings {
		s.addTo(&records[s.black], s.black)
		s.addTo(&records[s.white], s.white)
	}
	return records
}

// byOpening returns the meetings of each opening.
func (c *Crosstable) byOpening() (openings [][]meeting) {
	sorted := slices.Clone(c.meetings)
	slices.SortFunc(sorted, func(a, b meeting) int { return cmp.Compare(a.opening, b.opening) })
	for len(sorted) > 0 {
		n := 1
		for n < len(sorted) && sorted[n].opening == sorted[0].opening {
			n++
		}
		openings, sorted = append(openings, sorted[:n]), sorted[n:]
	}
	return openings
}

// fewestInAClub samples are enough for a player in a table that has many more.
// Its interval is then wide, and the imagined noise of [ratingNoise] keeps it true.
const fewestInAClub = 15

// evidence returns what each player's results are worth, by the rule for a match.
func (c *Crosstable) evidence(openings [][]meeting) []evidence {
	all, uniform := make([]evidence, len(c.players)), make([]Pairs, len(c.players))
	players := make([]struct {
		// opening is the latest, counted from 1, and cell the result of all the meetings there.
		opening, cell int
		// These count meetings: in that opening, in the commonest, and in all.
		latest, most, total int
	}, len(c.players))
	for opening, meetings := range openings {
		for _, m := range meetings {
			for player, cell := range c.cells(m) {
				own := &players[player]
				if own.opening != opening+1 {
					own.opening, own.cell, own.latest = opening+1, cell, 0
					all[player].samples++
					uniform[player][cell]++
				} else if own.cell != cell && own.cell != mixed {
					uniform[player][own.cell]--
					own.cell = mixed
				}
				own.latest, own.most, own.total = own.latest+1, max(own.most, own.latest+1), own.total+1
			}
		}
	}
	for i, own := range players {
		all[i].unit, all[i].unusual, all[i].lopsided = "opening", all[i].samples-slices.Max(uniform[i][:]), 3*own.most > own.total
		if len(openings) >= 2*enoughSamples {
			all[i].fewest = fewestInAClub
		}
	}
	return all
}

// cells yields the two players of a meeting, each with its result as an index of [Pairs].
func (c *Crosstable) cells(m meeting) func(yield func(player int32, cell int) bool) {
	return func(yield func(int32, int) bool) {
		for at, score := range m.games {
			if !slices.Contains(m.results[:], game.Unfinished) {
				score = (score + m.results[1].Score(game.White)) / 2
			}
			_ = yield(c.seatings[at].black, int(4*score)) && yield(c.seatings[at].white, 4-int(4*score))
			return
		}
	}
}
