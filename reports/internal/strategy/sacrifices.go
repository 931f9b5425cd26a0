package strategy

import (
	"cmp"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
)

// Sacrifices is about quiet steps that leave a piece to be taken. The games do
// not say which of them were meant.
type Sacrifices struct {
	// Chain is the share after which the same side's next move took two pieces or more.
	Chain tally.Estimate `json:"followed_by_a_chain"`
	// Exchange counts as a win when that side had taken more than it gave by the
	// next quiet step, and as a draw when it had taken as many.
	Exchange tally.Record `json:"exchange"`
	// ChainsSetUp is the share of the players' chains that came straight after a sacrifice.
	ChainsSetUp tally.Estimate   `json:"chains_set_up"`
	Proved      Strata[StepTest] `json:"proved"`
}

type sacrificeCollector struct {
	chain, chainsSetUp tally.Mean
	exchange           tally.Outcomes
}

func (c *sacrificeCollector) add(r *record, _ reach) {
	for ply := r.OpeningPlies; ply < len(r.Moves); ply++ {
		if r.taken(ply) >= 2 {
			c.chainsSetUp.Count(r.unit, ply-2 >= r.OpeningPlies && r.taken(ply-2) == 0 && r.taken(ply-1) > 0)
		}
	}
	for ply, gain := range r.sacrifices {
		c.chain.Count(r.unit, r.taken(ply+2) >= 2)
		c.exchange.Add(r.unit, float64(cmp.Compare(gain, 0)+1)/2)
	}
}

func (c *sacrificeCollector) conclude(_ stage, e *evidence) part {
	s := Sacrifices{Chain: c.chain.Share(), Exchange: c.exchange.Record(), ChainsSetUp: c.chainsSetUp.Share()}
	s.Proved = testSteps(e.steps, func(p game.Position, step game.Move) stepRole { return stepRole{isKind: isSacrifice(p, step)} })
	return part{s, view.Section{Title: adviceTitle, Blocks: s.blocks(e.solving)}, ifSupported(s.finding())}
}

func isSacrifice(p game.Position, step game.Move) bool { return p.Play(step).Jumpers() != 0 }

func (s Sacrifices) finding() (view.Finding, bool) {
	claim := "Ask what a sacrifice would open up: it sometimes sets up a chain of captures."
	switch {
	case s.ChainsSetUp.ClearSign(0.5) > 0:
		claim = "Check every sacrifice, yours and your opponent’s: most chains of captures are set up by one."
	case s.Chain.High < 0.1:
		claim = "Count before you give up a piece: a sacrifice seldom sets up a chain of captures."
	}
	supported := s.ChainsSetUp.Pairs >= tally.FewestPairs && s.Chain.Pairs >= tally.FewestPairs && s.Chain.Value > 0
	return newFinding(claim, "chains", s, adviceTitle), supported
}

func (s Sacrifices) blocks(solving Solving) []view.Block {
	blocks := []view.Block{view.Heading("How often does a sacrifice set up a chain?"), answer(s.finding())}
	if s.Chain.N == 0 {
		return blocks
	}
	play := view.Table{Caption: "In play: material once the captures stop", Head: []string{"", "Steps", "Gained", "Level", "Lost"}}
	play.Add("Sacrifices", format.Count(s.Chain.N), s.Exchange.Win.Cell(), s.Exchange.Draw.Cell(), s.Exchange.Loss.Cell())
	return append(blocks,
		prose.Text("sacrifices", nil),
		cmp.Or(s.Proved.Beyond.For, s.Proved.Tables.For).beside(append(view.Group{play}, stepTable(s.Proved, "sacrifices", "other steps", solving)...)))
}
