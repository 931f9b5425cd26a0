package scaling

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/clustered"
	"alquerque/selfplay/grade"
	"alquerque/solver"
	"alquerque/stats"
)

// A player is timed in one of so many of its games, within these bounds.
const gamesPerTimed, fewestTimed, mostTimed = 12, 8, 150

// record gathers the games of one player. Those of an opening are one sample.
type record struct {
	draws, plies clustered.Sums
	byOpening    map[stats.OpeningKey]struct{ games, draws, plies float64 }
	// seats holds the first of its games that it can be timed in, one for each opening.
	seats []seat
}

func (r *record) add(opening stats.OpeningKey, in seat) {
	sofar, drawn, plies := r.byOpening[opening], 0.0, float64(len(in.Moves))
	if in.Result == game.Draw {
		drawn = 1
	}
	r.draws.Grow(sofar.draws, sofar.games, drawn)
	r.plies.Grow(sofar.plies, sofar.games, plies)
	sofar.games, sofar.draws, sofar.plies = sofar.games+1, sofar.draws+drawn, sofar.plies+plies
	r.byOpening[opening] = sofar
	// The stride shares no factor with the games of a round, so every opponent and colour gets its turn.
	if (int(r.plies.Count)%(gamesPerTimed+1) == 1 || len(r.seats) < fewestTimed && sofar.games == 1) && len(r.seats) < mostTimed {
		r.seats = append(r.seats, in)
	}
}

func read(ctx context.Context, games *datasets.Dataset) (table *stats.Crosstable, records map[string]*record, err error) {
	table, records = &stats.Crosstable{}, map[string]*record{}
	for _, b := range games.Settings.Bots {
		records[b.Name] = &record{byOpening: map[stats.OpeningKey]struct{ games, draws, plies float64 }{}}
	}
	var first *datasets.Game
	for g, err := range games.Games() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		opening := stats.OpeningKey(datasets.OpeningHash(g))
		if g.Forfeited() {
			g.Result = game.Unfinished // which the table does not count
		} else {
			records[g.Black].add(opening, seat{g, game.Black})
			records[g.White].add(opening, seat{g, game.White})
		}
		if g.ID%2 == 0 {
			first = g
		} else {
			table.AddPairFrom(opening, first.Black, first.White, first.Result, g.Result)
		}
	}
	return table, records, nil
}

// measure fills in the points from all stored games, and reads the curves. The
// tournament's own ratings are only asked whose forfeits spoil an interval.
func (r *Result) measure(ctx context.Context, p *plan, games *datasets.Dataset, judged stats.Ratings, o Options) error {
	table, records, err := read(ctx, games)
	if err != nil {
		return err
	}
	for _, spec := range p.players {
		if len(records[spec.Name()].seats) == 0 {
			return fmt.Errorf("no game of %s was played to its end. %s", spec.Name(), strings.Join(r.Warnings, " "))
		}
	}
	if err := p.measureCosts(ctx, records, games.Len(), o); err != nil {
		return err
	}
	ratings, err := table.Rate("")
	if err != nil {
		return err
	}
	for _, c := range p.Curves {
		for _, s := range c.Budgets {
			own, rating := records[s.spec.Name()], ratingOf(ratings, s.spec.Name())
			caveat := ratingOf(judged, rating.Name).Caveat
			standardError, _ := own.plies.StandardError()
			r.Points = append(r.Points, Point{
				Bot: c.name, Player: rating.Name, Limit: c.Limit, Budget: budgetOf(s.Value), Cost: s.Cost,
				Elo: rating.Elo, EloError: rating.EloError, Caveat: cmp.Or(caveat, rating.Caveat), Games: int64(own.plies.Count),
				Draws: stats.Wilson(own.draws.Effective(clustered.Alike)), Plies: own.plies.Mean(), PliesError: clustered.Z95 * standardError,
			})
		}
	}
	if err := r.countMistakes(ctx, games, o); err != nil {
		return err
	}
	return r.readCurves(table)
}

func ratingOf(ratings stats.Ratings, player string) stats.Rating {
	return ratings.Players[slices.IndexFunc(ratings.Players, func(r stats.Rating) bool { return r.Name == player })]
}

// measureCosts replaces the plan's costs, unless they were measured in these very games.
func (p *plan) measureCosts(ctx context.Context, records map[string]*record, games int, o Options) error {
	if p.TimedGames == games {
		return nil
	}
	var seats [][]seat
	for _, spec := range p.players {
		seats = append(seats, records[spec.Name()].seats)
	}
	costs, err := timeAll(ctx, p.players, seats, o)
	if err != nil {
		return fmt.Errorf("timing the moves: %w", err)
	}
	for i, s := range p.order() {
		s.Cost = costs[i]
	}
	p.TimedGames = games
	return p.save()
}

func (r *Result) countMistakes(ctx context.Context, games *datasets.Dataset, o Options) error {
	if r.ProvedPieces == 0 {
		return nil
	}
	grades, err := grade.Datasets(ctx, datasets.Set{games}, grade.Options{
		Oracle:   solver.OracleOptions{Tables: o.Tables, MaxPieces: r.ProvedPieces, Workers: o.Workers},
		Progress: o.Progress.Stage("counting mistakes"),
	})
	if err != nil {
		return err
	}
	for _, b := range grades.Bots {
		p := &r.Points[slices.IndexFunc(r.Points, func(p Point) bool { return p.Player == b.Name })]
		p.Mistakes, p.Decisions = b.Per100, b.Decisions
	}
	return nil
}
