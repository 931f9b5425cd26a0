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
	claim, pays := "Ask what a sacrifice would open up: it sometimes sets up a chain of captures.", true
	switch {
	case s.ChainsSetUp.ClearSign(0.5) > 0:
		claim = "Check every sacrifice, yours and your opponent’s: most chains of captures are set up by one."
	case s.Chain.High < 0.1:
		claim, pays = "Count before you give up a piece: a sacrifice seldom sets up a chain of captures.", false
	}
	finding := newFinding(claim, "chains", s, adviceTitle)
	supported := s.ChainsSetUp.Pairs >= tally.FewestPairs && s.Chain.Pairs >= tally.FewestPairs && s.Chain.Value > 0
	var example *illustration
	if supported {
		example = sacrificeExample(e.steps, pays)
	}
	section := view.Section{Title: adviceTitle, Blocks: []view.Block{view.Heading("How often does a sacrifice set up a chain?"), answer(finding, supported)}}
	if s.Chain.N > 0 {
		play := view.Table{Caption: "In play: material once the captures stop", Head: []string{"", "Steps", "Gained", "Level", "Lost"}}
		play.Add("Sacrifices", format.Count(s.Chain.N), s.Exchange.Win.Cell(), s.Exchange.Draw.Cell(), s.Exchange.Loss.Cell())
		section.Add(prose.Text("sacrifices", nil), beside(append(view.Group{play}, stepTable(s.Proved, "sacrifices", "other steps", e.solving)...), example))
	}
	return part{s, section, ifSupported(finding, supported)}
}

func isSacrifice(p game.Position, step game.Move) bool { return p.Play(step).Jumpers() != 0 }

// chainsAfter counts the answers to a sacrifice, and those that allow a capture of two or more.
func chainsAfter(p game.Position, sacrifice game.Move) (answers, chains int) {
	p = p.Play(sacrifice)
	for _, answer := range p.Moves() {
		answers++
		if _, longest := captureLengths(p.Play(answer).Moves()); longest >= 2 {
			chains++
		}
	}
	return answers, chains
}

// sacrificeExample sets a sacrifice against a step that offers nothing. If it pays, it is right
// and sets up a chain whatever the answer. Otherwise it is wrong, and sets up none.
func sacrificeExample(steps []judgedChoice, pays bool) *illustration {
	var example exampleChoice
	for _, v := range steps {
		if !v.answer.matters() {
			continue
		}
		var sacrifice, other, none game.Move
		p := v.item.position
		for i, m := range p.Moves() {
			if offers := isSacrifice(p, m); !offers && v.answer.keeps[i] != pays {
				other = m
			} else if offers && v.answer.keeps[i] == pays {
				if answers, chains := chainsAfter(p, m); pays && chains == answers || !pays && chains == 0 {
					sacrifice = m
				}
			}
		}
		switch {
		case sacrifice == none || other == none:
		case pays:
			example.consider(v, sacrifice, other)
		default:
			example.consider(v, other, sacrifice)
		}
	}
	const safe = "which offers nothing"
	if pays {
		return example.best.showing("a sacrifice that sets up a chain", safe)
	}
	return example.best.showing(safe, "a sacrifice that sets up no chain")
}
