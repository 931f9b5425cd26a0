package strategy

import (
	"fmt"
	"math"
	"strings"

	"alquerque/game"
	"alquerque/internal/chart"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
	"alquerque/selfplay/grade"
)

// Advice is the evidence on one piece of the usual advice.
type Advice struct {
	Topic string `json:"topic"`
	// InPlay is the change in score with a piece on one part of the board instead of another.
	InPlay  tally.Estimate            `json:"in_play"`
	ByPhase map[string]tally.Estimate `json:"in_play_by_phase"`
	Proved  Strata[StepTest]          `json:"proved,omitzero"`
	// confounded says that InPlay compares different players, and so supports no claim.
	confounded bool
}

// maxim is a piece of advice and the two ways to test it.
type maxim struct {
	topic, question string
	// In play, a piece on these points is compared with one on those.
	these, those game.Points
	comparison   string
	// By proof, steps of this kind are compared with the others.
	isKind       func(from, to game.Points) bool
	kind, others string
	// oneOfKind and oneOther describe the two steps of an example.
	oneOfKind, oneOther string
	// putsOnThese says that steps of the kind put a piece on these points, and do not take one off.
	putsOnThese bool
	// anyDirection compares a step with those in its own direction, not with sideways ones.
	anyDirection bool
	// twoWays says that steps of the kind may be forward or sideways.
	twoWays bool
	// The claims, for when these points are better and worse than those.
	better, worse string
}

var (
	backRank, farRank = game.Rank(0), game.Rank(game.Size - 1)
	middleRanks       = game.Board &^ (backRank | farRank)
	innerPoints       = middleRanks &^ (game.File(0) | game.File(game.Size-1))
)

var maxims = []maxim{{
	topic: "back rank", question: "Is it worth guarding the back rank?",
	these: backRank, those: middleRanks, comparison: "on the back rank instead of ranks 2 to 4",
	isKind: func(from, to game.Points) bool { return from&backRank != 0 && to&backRank == 0 },
	kind:   "steps off the back rank", others: "forward steps from rank 2 or 3", anyDirection: true,
	oneOfKind: "which leaves the back rank", oneOther: "which keeps the back rank as it is",
	better: "Keep pieces on your back rank.", worse: "Do not cling to your back rank.",
}, {
	topic: "centre", question: "Is it worth holding the centre?",
	these: innerPoints, those: middleRanks &^ innerPoints, comparison: "on one of the nine inner points instead of the sides of ranks 2 to 4",
	isKind: func(_, to game.Points) bool { return to&innerPoints != 0 },
	kind:   "steps to an inner point", others: "steps to the sides of ranks 2 to 4", putsOnThese: true, anyDirection: true, twoWays: true,
	oneOfKind: "a step to an inner point", oneOther: "a step to the side of the board",
	better: "Hold the centre.", worse: "Keep to the sides.",
}, {
	topic: "advancing", question: "Is it worth advancing?",
	these: game.Rank(2) | game.Rank(3), those: game.Rank(1), comparison: "on rank 3 or 4 instead of rank 2",
	isKind: func(from, to game.Points) bool { return isForward(from, to) && (from|to)&^middleRanks == 0 },
	kind:   "forward steps from rank 2 or 3", others: "sideways steps on ranks 2 to 4", putsOnThese: true,
	oneOfKind: "a step forward", oneOther: "a step sideways",
	better: "Bring your pieces forward.", worse: "Do not hurry forward.",
}, {
	topic: "far rank", question: "What does a piece stranded on the far rank cost?",
	these: farRank, those: game.Board &^ farRank, comparison: "stranded on the far rank instead of elsewhere",
	isKind: func(_, to game.Points) bool { return to&farRank != 0 },
	kind:   "steps onto the far rank", others: "other forward steps", putsOnThese: true, anyDirection: true,
	oneOfKind: "a step onto the far rank", oneOther: "which stays off the far rank",
	better: "Do not fear the far rank.", worse: "Stay off the far rank, where a piece can no longer step.",
}}

// role leaves out sacrifices, which are a subject of their own, and steps to points that
// the advice is not about: those onto the far rank would make any others look safe. Forward steps are
// riskier than sideways ones, so only the advice to advance compares the two.
func (m maxim) role(p game.Position, step game.Move) stepRole {
	from, to := fromOwnSide(step.From().Set(), p.Side()), fromOwnSide(step.To().Set(), p.Side())
	role := stepRole{isKind: m.isKind(from, to), leftOut: to&(m.these|m.those) == 0 || isSacrifice(p, step)}
	if isForward(from, to) && m.anyDirection {
		role.class = 1
	} else if isForward(from, to) && !role.isKind {
		role.leftOut = true
	}
	return role
}

func isForward(from, to game.Points) bool { return to.First().Rank() > from.First().Rank() }

// conclusion is the evidence on a maxim in words. A test that is not clear has no words.
type conclusion struct {
	// claim is empty unless a test is clear and the other does not contradict it.
	claim           string
	inPlay, byProof string
	// gap is the interval of the difference that byProof states.
	gap string
	// example is nil unless the proofs support the claim.
	example *illustration
}

func (a Advice) judge(m maxim, solving Solving) (c conclusion) {
	favour := 0
	if !a.confounded {
		favour = a.InPlay.ClearSign(0)
	}
	if favour != 0 {
		c.inPlay = prose.Fill("advice in play", struct {
			Comparison, Range string
			Change            float64
			More              bool
			Positions         int
		}{m.comparison, unsignedRange(a.InPlay), 100 * math.Abs(a.InPlay.Value), favour > 0, a.InPlay.N})
	}
	which, ok := solving.trusted(solving.Steps, a.Proved.Tables.Difference, a.Proved.Beyond.Difference)
	test := a.Proved.of(which)
	riskier, span := test.Difference.Value > 0, solving.span(which, solving.MostPieces)
	if ok && test.Difference.ClearSign(0) != 0 {
		c.example, c.gap = test.For.showing(m.oneOfKind, m.oneOther), unsignedRange(test.Difference)
		if riskier {
			c.example = test.Against.showing(m.oneOther, m.oneOfKind)
		}
		c.byProof = prose.Fill("advice by proof", struct {
			Test               *StepTest
			Kind, Others, Span string
			Sampled, TwoWays   bool
		}{test, m.kind, m.others, span, solving.Steps.of(which).isSample(), m.twoWays})
		if riskier == m.putsOnThese {
			favour--
		} else {
			favour++
		}
	}
	switch {
	case favour == 0:
		c.example = nil
	// A step's risk alone does not say where a piece stands best, so the claim is about steps.
	case c.inPlay == "" && riskier:
		c.claim = fmt.Sprintf("With %s, take more care over %s than over %s.", span, m.kind, m.others)
	case c.inPlay == "":
		c.claim = fmt.Sprintf("With %s, favour %s over %s.", span, m.kind, m.others)
	case favour > 0:
		c.claim = m.better
	default:
		c.claim = m.worse
	}
	return c
}

func (c conclusion) evidence() string { return strings.TrimSpace(c.inPlay + " " + c.byProof) }

func (c conclusion) finding(m maxim) (view.Finding, bool) {
	method := prose.Fill("advice method", struct {
		InPlay, LikeWithLike bool
		Gap                  string
	}{c.inPlay != "", m.twoWays, c.gap})
	return view.Finding{Claim: c.claim, Evidence: c.evidence(), Method: method, Section: adviceTitle}, c.claim != ""
}

const adviceTitle = "The usual advice, tested"

func concludeAdvice(_ stage, e *evidence) part {
	p := part{numbers: e.advice, section: view.Section{Title: adviceTitle}}
	p.section.Add(prose.Text("advice", e.points), view.Method{prose.Text("advice tests", e.points)})
	for i, m := range maxims {
		a := &e.advice[i]
		a.Proved = testSteps(e.steps, m.role)
		p.section.Add(view.Heading(m.question))
		p.section.Add(a.blocks(m, e.solving)...)
		p.findings = append(p.findings, ifSupported(a.judge(m, e.solving).finding(m))...)
	}
	return p
}

func (a Advice) blocks(m maxim, solving Solving) []view.Block {
	const slight = 0.02
	c := a.judge(m, solving)
	claim, evidence := c.claim, c.evidence()
	switch {
	case evidence == "" && !a.confounded && a.InPlay.N > 0 && max(-a.InPlay.Low, a.InPlay.High) < slight:
		claim, evidence = "Over the whole game it makes little difference.", "The score changes by less than 2 per 100 games, either way."
	case evidence == "":
		claim = "These games do not settle it."
	case claim == "":
		claim = "There is no simple rule: the two tests disagree."
	default:
		evidence = "" // it stands among the findings
	}
	var tables view.Group
	if a.InPlay.N > 0 {
		play := view.Table{Caption: "In play: each piece " + m.comparison, Head: []string{"Phase", "Positions", "Change in score per 100 games"}}
		play.Add("whole game", format.Count(a.InPlay.N), signedCell(a.InPlay))
		for _, phase := range grade.Phases() {
			if e := a.ByPhase[phaseKey(phase)]; e.N > 0 {
				play.Add(fmt.Sprintf("%s\n%d to %d pieces", phase.Name, max(2, phase.MinPieces), phase.MaxPieces), format.Count(e.N), signedCell(e))
			}
		}
		tables = append(tables, play)
	}
	tables = append(tables, stepTable(a.Proved, m.kind, m.others, solving)...)
	return []view.Block{view.Findings{{Claim: claim, Evidence: evidence}}, beside(tables, c.example)}
}

// CompareAdvice sets the figures in play of several datasets side by side.
func CompareAdvice(names []string, advice [][]Advice) []view.Block {
	plot := chart.Chart{
		Title: "Where a piece stands, and the score in each dataset", Sideways: true,
		Y: chart.Axis{Label: "Change in score per 100 games"}, Layers: []chart.Layer{chart.Rule{}},
	}
	table := view.Table{Caption: "The usual advice in play (change in score per 100 games)", Head: []string{"Dataset"}}
	for _, m := range maxims {
		table.Head = append(table.Head, capital(m.topic))
		plot.X.Categories = append(append(plot.X.Categories, capital(m.topic)), make([]string, len(names)-1)...)
	}
	for i, name := range names {
		row, dots := []string{name}, chart.Dots{Name: name}
		for j, a := range advice[i] {
			row = append(row, signedCell(a.InPlay))
			if e := a.InPlay; e.N > 0 {
				dots.Points = append(dots.Points, chart.Point{X: float64(j*len(names) + i), Y: 100 * e.Value, Low: 100 * e.Low, High: 100 * e.High})
			}
		}
		if len(dots.Points) > 0 {
			table.Add(row...)
			plot.Layers = append(plot.Layers, dots)
		}
	}
	if len(table.Rows) == 0 {
		return nil
	}
	return []view.Block{view.Figure{Name: "compare-advice", Chart: plot, Caption: "Positions with the same material are compared. That does not prove a cause."}, table}
}
