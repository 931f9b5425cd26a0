package strategy

import (
	"cmp"
	"fmt"
	"strings"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/reports/internal/chart"
	"alquerque/reports/internal/page"
	"alquerque/reports/internal/tally"
)

// Advice is the evidence on one piece of the usual advice.
type Advice struct {
	Topic string `json:"topic"`
	// InPlay is the change in score with a piece on one part of the board instead of another.
	InPlay  tally.Estimate            `json:"in_play"`
	ByPhase map[string]tally.Estimate `json:"in_play_by_phase"`
	Proved  Strata[StepTest]          `json:"proved,omitzero"`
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
	// kindGains says that steps of the kind put a piece on these points, and do not take one off.
	kindGains bool
	// anyDirection compares a step with those in its own direction, not with sideways ones.
	anyDirection bool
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
	kind:   "steps off the back rank", others: "sideways steps",
	better: "Keep pieces on your back rank.", worse: "Do not cling to your back rank.",
}, {
	topic: "centre", question: "Is it worth holding the centre?",
	these: innerPoints, those: middleRanks &^ innerPoints, comparison: "on the nine inner points instead of the sides",
	isKind: func(_, to game.Points) bool { return to&innerPoints != 0 },
	kind:   "steps to an inner point", others: "steps to the rim", kindGains: true, anyDirection: true,
	better: "Hold the centre.", worse: "Keep to the sides.",
}, {
	topic: "advancing", question: "Is it worth advancing?",
	these: game.Rank(2) | game.Rank(3), those: game.Rank(1), comparison: "on rank 3 or 4 instead of rank 2",
	isKind: func(from, to game.Points) bool { return isForward(from, to) && (from|to)&^middleRanks == 0 },
	kind:   "forward steps from rank 2 or 3", others: "sideways steps", kindGains: true,
	better: "It pays to advance.", worse: "Do not hurry forward.",
}, {
	topic: "far rank", question: "What does a piece stranded on the far rank cost?",
	these: farRank, those: game.Board &^ farRank, comparison: "stranded on the far rank instead of elsewhere",
	isKind: func(_, to game.Points) bool { return to&farRank != 0 },
	kind:   "steps onto the far rank", others: "sideways steps", kindGains: true,
	better: "A piece on the far rank is not wasted.", worse: "Stay off the far rank.",
}}

func addProvedAdvice(advice []Advice, steps []judgedChoice) {
	for i, m := range maxims {
		advice[i].Proved = testSteps(steps, m.role)
	}
}

// role leaves out sacrifices, which are a subject of their own. A kind of forward
// step is compared with sideways steps, which change no piece's rank.
func (m maxim) role(p game.Position, step game.Move) stepRole {
	from, to := fromOwnSide(step.From().Set(), p.Side()), fromOwnSide(step.To().Set(), p.Side())
	role := stepRole{isKind: m.isKind(from, to), leftOut: isSacrifice(p, step)}
	if isForward(from, to) && m.anyDirection {
		role.class = 1
	} else if isForward(from, to) && !role.isKind {
		role.leftOut = true
	}
	return role
}

func isForward(from, to game.Points) bool { return to.First().Rank() > from.First().Rank() }

// ruling is the evidence on a maxim in words. A test that is not clear has no words.
type ruling struct {
	// claim is empty unless a test is clear and the other does not contradict it.
	claim           string
	inPlay, byProof string
	example         *Example
}

func (a Advice) rule(m maxim, solving Solving) (r ruling) {
	favour := a.InPlay.ClearSign(0)
	if favour != 0 {
		r.inPlay = fmt.Sprintf("A piece %s is associated with a score %.1f points %s (%s; %s).",
			m.comparison, 100*float64(favour)*a.InPlay.Value, map[int]string{1: "higher", -1: "lower"}[favour],
			unsignedRange(a.InPlay), format.Plural(a.InPlay.N, "position"))
	}
	which, ok := solving.trusted(solving.Steps, a.Proved.Tables.Difference, a.Proved.Beyond.Difference)
	if test := a.Proved.of(which); ok && test.Difference.ClearSign(0) != 0 {
		if r.example = test.For; test.Difference.Value > 0 {
			r.example = test.Against
		}
		r.byProof = fmt.Sprintf("Where the choice matters, %s of %s are proved mistakes, against %s of %s (a gap of %s points; %s with %s).",
			test.Kind.Percent(), m.kind, test.Others.Percent(), m.others, unsignedRange(test.Difference),
			format.Plural(test.Difference.N, "choice"), solving.span(which, solving.MostPieces))
		if riskier := test.Difference.Value > 0; riskier == m.kindGains {
			favour--
		} else {
			favour++
		}
	}
	switch {
	case r.inPlay == "" && favour != 0: // A step's risk alone does not say where a piece stands best.
		r.claim = capital(m.kind) + map[bool]string{true: " are safer than most.", false: " need care."}[favour > 0 == m.kindGains]
	case favour > 0:
		r.claim = m.better
	case favour < 0:
		r.claim = m.worse
	}
	return r
}

// finding quotes one test, to stay short.
func (r ruling) finding() (page.Finding, bool) {
	evidence := cmp.Or(r.inPlay, r.byProof)
	if r.inPlay != "" && r.byProof != "" {
		evidence += " Solved positions agree."
	}
	return page.Finding{Claim: r.claim, Evidence: evidence, Section: adviceTitle}, r.claim != ""
}

const adviceTitle = "The usual advice, tested"

func (s *Strategy) adviceSection() page.Section {
	section := page.Section{Title: adviceTitle}
	players := "the same players, "
	if !s.Points.SamePlayers {
		players = ""
	}
	section.Add(page.Text("Each piece of advice is tested in two ways. In play: how the score changes with where a piece stands, among positions with " + players +
		"the same material and no capture pending. That is only an association, since a player who is already doing well may be the one who can afford it. " +
		"By proof: how often a kind of step gives up a win or a draw, against other steps of the very same positions, where the choice matters. Steps that leave a piece to be taken are tested apart."))
	for i, m := range maxims {
		section.Add(page.Heading(m.question))
		section.Add(s.Advice[i].blocks(m, s.Solving)...)
	}
	section.Add(s.Captures.blocks(s.Solving)...)
	section.Add(s.Sacrifices.blocks(s.Solving)...)
	return section
}

func (a Advice) blocks(m maxim, solving Solving) []page.Block {
	const slight = 0.02
	r := a.rule(m, solving)
	claim, evidence := r.claim, strings.TrimSpace(r.inPlay+" "+r.byProof)
	switch {
	case evidence == "" && a.InPlay.N > 0 && max(-a.InPlay.Low, a.InPlay.High) < slight:
		claim = "Over the whole game it makes little difference."
	case evidence == "":
		claim = "These games do not settle it."
	case claim == "":
		claim = "The two tests disagree."
	}
	var tables page.Group
	if a.InPlay.N > 0 {
		play := page.Table{Caption: "In play: a piece " + m.comparison, Head: []string{"Phase", "Positions", "Score (points)"}}
		play.Add("whole game", format.Count(a.InPlay.N), signedCell(a.InPlay))
		for _, phase := range phases {
			if e := a.ByPhase[phase.name]; e.N > 0 {
				play.Add(fmt.Sprintf("%s\n%d to %d pieces", phase.name, phase.fewest, phase.most), format.Count(e.N), signedCell(e))
			}
		}
		tables = append(tables, play)
	}
	tables = append(tables, stepTable(a.Proved, m.kind, m.others, solving)...)
	return []page.Block{page.Findings{{Claim: claim, Evidence: evidence}}, r.example.beside(tables)}
}

// CompareAdvice sets the figures in play of several datasets side by side.
func CompareAdvice(names []string, advice [][]Advice) []page.Block {
	c := chart.Chart{
		Title: "Where a piece stands, and the score in each dataset", Sideways: true,
		Y: chart.Axis{Label: "Change in score (percentage points)"}, Layers: []chart.Layer{chart.Rule{}},
	}
	table := page.Table{Caption: "The usual advice in play (score, percentage points)", Head: []string{"Dataset"}}
	for _, m := range maxims {
		table.Head = append(table.Head, capital(m.topic))
		c.X.Categories = append(append(c.X.Categories, capital(m.topic)), make([]string, len(names)-1)...)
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
			c.Layers = append(c.Layers, dots)
		}
	}
	if len(table.Rows) == 0 {
		return nil
	}
	return []page.Block{page.Figure{Name: "compare-advice", Chart: c, Caption: "Associations, among positions with the same material."}, table}
}
