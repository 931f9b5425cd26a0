package strategy

import (
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
	"alquerque/solver"
)

// StepTest compares one kind of step with others of the same positions. Each
// figure is the share of steps that give up a win or a draw.
type StepTest struct {
	Kind       tally.Estimate `json:"mistakes_of_this_kind"`
	Others     tally.Estimate `json:"mistakes_of_others"`
	Difference tally.Estimate `json:"difference"`
	// For is a position where only steps of the kind are right, and Against one
	// where only the others are.
	For     *Example `json:"example_for,omitempty"`
	Against *Example `json:"example_against,omitempty"`
}

// stepRole says how a step takes part in a test.
type stepRole struct {
	isKind bool
	// class is 0 or 1. Only steps of one class are compared with each other.
	class   int
	leftOut bool
}

// stepGroup counts the steps of one role in a position.
type stepGroup struct {
	count, wrong float64
	instance     game.Move
}

func (g stepGroup) rate() float64 { return g.wrong / g.count }

// stepComparison is the steps of a kind, and those that they are compared with.
type stepComparison struct{ kind, others stepGroup }

// informative reports whether there are steps of both sorts, and the choice matters.
func (c stepComparison) informative() bool {
	wrong := c.kind.wrong + c.others.wrong
	return c.kind.count > 0 && c.others.count > 0 && wrong > 0 && wrong < c.kind.count+c.others.count
}

func compareSteps(v judgedChoice, role func(game.Position, game.Move) stepRole) (classes [2]stepComparison) {
	for i, m := range v.item.position.Moves() {
		r := role(v.item.position, m)
		if r.leftOut {
			continue
		}
		group := &classes[r.class].others
		if r.isKind {
			group = &classes[r.class].kind
		}
		group.count, group.instance = group.count+1, m
		if !v.answer.keeps[i] {
			group.wrong++
		}
	}
	return classes
}

func testSteps(steps []judgedChoice, role func(game.Position, game.Move) stepRole) (tests Strata[StepTest]) {
	for _, which := range strata {
		var kind, others, difference tally.Mean
		var forKind, againstKind exampleChoice
		for _, v := range steps {
			if v.stratum != which || !v.answer.matters() {
				continue
			}
			for _, c := range compareSteps(v, role) {
				if !c.informative() {
					continue
				}
				gap := c.kind.rate() - c.others.rate()
				kind.Add(v.unit, c.kind.rate())
				others.Add(v.unit, c.others.rate())
				difference.Add(v.unit, gap)
				if gap == 1 {
					againstKind.consider(v, c.others.instance, c.kind.instance)
				} else if gap == -1 {
					forKind.consider(v, c.kind.instance, c.others.instance)
				}
			}
		}
		*tests.of(which) = StepTest{kind.Share(), others.Share(), difference.Average(), forKind.best, againstKind.best}
	}
	return tests
}

// fewestShown is the least evidence that is given a row or a point of its own.
const fewestShown = 10

func stepTable(tests Strata[StepTest], kind, others string, solving Solving) []view.Block {
	table := view.Table{Caption: "By proof: the share that are mistakes, where the choice between them mattered", Head: []string{"Pieces", "Choices", capital(kind), capital(others)}}
	for _, which := range strata {
		if test := tests.of(which); test.Kind.N >= fewestShown && solving.Steps.of(which).representative() {
			table.Add(solving.spanCell(which, solving.MostPieces), format.Count(test.Kind.N), test.Kind.Cell(), test.Others.Cell())
		}
	}
	return unlessEmpty(table)
}

// Example is a position from the games with a move that is proved right and one
// that is proved wrong.
type Example struct {
	Position game.Position `json:"fen"`
	Value    solver.Value  `json:"value"`
	Right    game.Move     `json:"right"`
	Wrong    game.Move     `json:"wrong"`
}

// exampleChoice keeps the clearest example that it is shown.
type exampleChoice struct {
	best  *Example
	merit int
}

// consider prefers a full board with level material, where the player went wrong.
func (c *exampleChoice) consider(v judgedChoice, right, wrong game.Move) {
	p := v.item.position
	merit := 100 + p.PieceCount() - 3*max(p.Lead(), -p.Lead()) - p.Quiet()/4
	if v.item.played == wrong {
		merit += 2
	}
	if merit > c.merit {
		c.best, c.merit = &Example{p, v.answer.value, right, wrong}, merit
	}
}

// illustration is an example with what its two moves are examples of.
type illustration struct {
	*Example
	RightIs, WrongIs string
}

func (e *Example) showing(rightIs, wrongIs string) *illustration {
	if e == nil {
		return nil
	}
	return &illustration{e, rightIs, wrongIs}
}

// beside sets an example, if there is one, beside some tables.
func beside(tables view.Group, e *illustration) view.Block {
	if e == nil {
		return tables
	}
	return view.Row{tables, view.Diagram{Position: e.Position, Move: e.Right, Caption: prose.Fill("example", e)}}
}
