package selfplay

import (
	"cmp"
	"context"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
)

// Summary counts the games of a dataset.
type Summary struct {
	Games int64 `json:"games"`
	// Distinct counts the games that differ in their start or their moves.
	Distinct int64 `json:"distinct"`
	// Wins is by player's name.
	Wins      map[string]int64 `json:"wins"`
	BlackWins int64            `json:"black_wins"`
	WhiteWins int64            `json:"white_wins"`
	Draws     int64            `json:"draws"`
	Forfeits  int64            `json:"forfeits"`
	MeanPlies float64          `json:"mean_plies"`
}

// Summarize reads the dataset in dir. It needs eight bytes of memory a game.
func Summarize(ctx context.Context, dir string) (Summary, error) {
	dataset, err := datasets.Open(dir)
	if err != nil {
		return Summary{}, err
	}
	summary := Summary{Wins: map[string]int64{}}
	for _, player := range dataset.Settings.Bots {
		summary.Wins[player.Name] = 0
	}
	hashes, plies := make([]uint64, 0, dataset.Len()), 0
	for g, err := range dataset.Games() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return Summary{}, err
		}
		summary.count(g)
		hashes, plies = append(hashes, g.MovesHash()), plies+len(g.Moves)
	}
	slices.Sort(hashes)
	summary.Distinct = int64(len(slices.Compact(hashes)))
	summary.MeanPlies = float64(plies) / float64(max(1, summary.Games))
	return summary, nil
}

func (s *Summary) count(g *datasets.Game) {
	s.Games++
	switch g.Result {
	case game.BlackWins:
		s.BlackWins++
		s.Wins[g.Black]++
	case game.WhiteWins:
		s.WhiteWins++
		s.Wins[g.White]++
	case game.Draw:
		s.Draws++
	}
	if g.Forfeited() {
		s.Forfeits++
	}
}
