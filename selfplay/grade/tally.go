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
	decisions, unknown float64
	byValues           [solver.Win + 1][solver.Win + 1]float64 // before the move, and after it
}

func (c *counts) add(before, after solver.Value) {
	if before == solver.Unknown || after == solver.Unknown {
		c.unknown++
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

func kindRate(games clustered.Sums) KindRate { return KindRate{int64(games.Total), per100(games)} }

// tally sums the counts of games.
type tally struct {
	unknown                               float64
	all, winToDraw, winToLoss, drawToLoss clustered.Sums
}

func (t *tally) add(c counts) {
	fromWin, fromDraw := c.byValues[solver.Win], c.byValues[solver.Draw]
	t.unknown += c.unknown
	t.all.Add(fromWin[solver.Draw]+fromWin[solver.Loss]+fromDraw[solver.Loss], c.decisions)
	t.winToDraw.Add(fromWin[solver.Draw], c.decisions)
	t.winToLoss.Add(fromWin[solver.Loss], c.decisions)
	t.drawToLoss.Add(fromDraw[solver.Loss], c.decisions)
}

func (t *tally) rate() Rate {
	return Rate{
		Decisions: int64(t.all.Count), Unknown: int64(t.unknown), UnknownShare: t.unknown / max(1, t.unknown+t.all.Count),
		Mistakes: int64(t.all.Total), Per100: per100(t.all),
		WinToDraw: kindRate(t.winToDraw), WinToLoss: kindRate(t.winToLoss), DrawToLoss: kindRate(t.drawToLoss),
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
		before, after := g.values[ply-g.OpeningPlies], g.values[ply-g.OpeningPlies+1].Opposite()
		hadWin[p.Side()] = hadWin[p.Side()] || before == solver.Win
		if before == solver.Loss || !hasChoice(p) {
			continue
		}
		whole.add(before, after)
		byPhase[slices.IndexFunc(phases[:], func(phase Phase) bool { return phase.Has(p.PieceCount()) })].add(before, after)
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
