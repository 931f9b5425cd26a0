package grade

import (
	"cmp"
	"maps"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/clustered"
	"alquerque/solver"
	"alquerque/stats"
)

// counts describes a bot's decisions in one game.
type counts struct {
	decisions, failed, skipped float64
	byValues                   [solver.Win + 1][solver.Win + 1]float64 // before the move, and after it
}

func (c *counts) add(before, after solver.Value) {
	if before == solver.Unknown || after == solver.Unknown {
		c.failed++
		return
	}
	c.decisions++
	c.byValues[before][after]++
}

// per100 gives mistakes per 100 decisions. Mistakes come in runs within a game, so
// the games, not the moves, are the independent samples.
func per100(games clustered.Sums) stats.Share {
	s := stats.Wilson(games.Effective(clustered.Independent))
	return stats.Share{Value: 100 * s.Value, Low: 100 * s.Low, High: 100 * s.High}
}

// mistakeSums counts one kind of mistake in the valued decisions, and in all that were
// tried, with each failed proof as a right move and as a mistake.
type mistakeSums struct{ valued, least, most clustered.Sums }

func (s *mistakeSums) add(mistakes float64, c counts) {
	s.valued.Add(mistakes, c.decisions)
	s.least.Add(mistakes, c.decisions+c.failed)
	s.most.Add(mistakes+c.failed, c.decisions+c.failed)
}

func (s *mistakeSums) rate() KindRate {
	return KindRate{int64(s.valued.Total), stats.Share{Value: per100(s.valued).Value, Low: per100(s.least).Low, High: per100(s.most).High}}
}

// tally sums the counts of games.
type tally struct {
	failed, skipped                       float64
	all, winToDraw, winToLoss, drawToLoss mistakeSums
}

func (t *tally) add(c counts) {
	fromWin, fromDraw := c.byValues[solver.Win], c.byValues[solver.Draw]
	t.failed += c.failed
	t.skipped += c.skipped
	t.all.add(fromWin[solver.Draw]+fromWin[solver.Loss]+fromDraw[solver.Loss], c)
	t.winToDraw.add(fromWin[solver.Draw], c)
	t.winToLoss.add(fromWin[solver.Loss], c)
	t.drawToLoss.add(fromDraw[solver.Loss], c)
}

func (t *tally) rate() Rate {
	valued, unknown := t.all.valued, t.failed+t.skipped
	every := max(1, unknown+valued.Count)
	return Rate{
		Decisions: int64(valued.Count), Unknown: int64(unknown), UnknownShare: unknown / every, Skipped: int64(t.skipped),
		Mistakes: int64(valued.Total), Per100: t.all.rate().Per100,
		Bounds:    Bounds{100 * valued.Total / every, 100 * (valued.Total + unknown) / every},
		WinToDraw: t.winToDraw.rate(), WinToLoss: t.winToLoss.rate(), DrawToLoss: t.drawToLoss.rate(),
	}
}

// botTally gathers what one bot did.
type botTally struct {
	name           string
	games          int
	whole          tally
	byPhase        [len(phases)]tally
	won, converted int64
	keep           int
	maxPieces      int // or zero
	// mistakes are keyed by the canonical boards before and after.
	mistakes map[[2]uint64]Mistake
}

func (b *botTally) add(g sampled) {
	var whole counts
	var byPhase [len(phases)]counts
	var hadWin [2]bool
	for ply, p := range g.Positions() {
		if ply < g.OpeningPlies || g.Player(p.Side()) != b.name {
			continue
		}
		phase := &byPhase[slices.IndexFunc(phases[:], func(phase Phase) bool { return phase.Has(p.PieceCount()) })]
		// A winning capture would give such a position its value. Using that would count only good moves.
		if b.maxPieces > 0 && p.PieceCount() > b.maxPieces {
			if hasChoice(p) {
				whole.skipped++
				phase.skipped++
			}
			continue
		}
		before, after := g.values[ply-g.OpeningPlies], g.values[ply-g.OpeningPlies+1].Opposite()
		hadWin[p.Side()] = hadWin[p.Side()] || before == solver.Win
		if before == solver.Loss || !hasChoice(p) {
			continue
		}
		whole.add(before, after)
		phase.add(before, after)
		if after != solver.Unknown && after < before && b.keep > 0 {
			punished := g.Result == p.Side().Opponent().Wins() || g.Result == game.Draw && before == solver.Win
			b.addMistake(Mistake{g.dataset, g.ID, ply, p, g.Moves[ply], before, after, nil, punished, 1})
		}
	}
	b.games++
	b.whole.add(whole)
	for i, c := range byPhase {
		b.byPhase[i].add(c)
	}
	for side, had := range hadWin {
		if had && g.Result != game.Unfinished && g.Ending != datasets.Adjudication { // the bot had no chance to finish that
			b.won++
			if g.Result == game.Side(side).Wins() {
				b.converted++
			}
		}
	}
}

// hasChoice reports whether the moves of p lead to more than one position.
func hasChoice(p game.Position) bool {
	moves := p.Moves()
	return slices.ContainsFunc(moves, func(m game.Move) bool { return p.Play(m) != p.Play(moves[0]) })
}

func (b *botTally) addMistake(m Mistake) {
	key := [2]uint64{m.Position.Canonical().Key(), m.Position.Play(m.Played).Canonical().Key()}
	if earlier, ok := b.mistakes[key]; ok {
		m = slices.MinFunc([]Mistake{earlier, m}, worseFirst)
		m.Times = earlier.Times + 1
	}
	b.mistakes[key] = m
}

// worseFirst orders by the value lost, then whether it cost the game, how often
// it was made, and how simple the position is.
func worseFirst(a, b Mistake) int {
	harm := func(m Mistake) int {
		harm := 2 * int(m.Before-m.After)
		if m.Punished {
			harm++
		}
		return harm
	}
	return cmp.Or(cmp.Compare(harm(b), harm(a)), cmp.Compare(b.Times, a.Times), cmp.Compare(a.Position.PieceCount(), b.Position.PieceCount()),
		cmp.Compare(a.Dataset, b.Dataset), cmp.Compare(a.Game, b.Game), cmp.Compare(a.Ply, b.Ply))
}

func (b *botTally) summary() Bot {
	bot := Bot{Name: b.name, Games: b.games, Rate: b.whole.rate(), Won: b.won, Converted: b.converted, Conversion: stats.Wilson(b.converted, b.won)}
	for i, phase := range phases {
		bot.Phases = append(bot.Phases, PhaseRate{phase, b.byPhase[i].rate()})
	}
	worst := slices.SortedFunc(maps.Values(b.mistakes), worseFirst)
	bot.Worst = append([]Mistake{}, worst[:min(b.keep, len(worst))]...)
	return bot
}
