package strategy

import (
	"cmp"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
)

// Captures is about positions with a choice between captures of different lengths.
type Captures struct {
	// ChoseShorter is the share of them in which the player took fewer pieces than was possible.
	ChoseShorter tally.Estimate      `json:"chose_shorter"`
	Proved       Strata[CaptureTest] `json:"proved"`
}

// CaptureTest divides the positions that are not lost by which captures keep their value.
type CaptureTest struct {
	OnlyShorter tally.Estimate `json:"only_a_shorter"`
	OnlyLongest tally.Estimate `json:"only_the_longest"`
	Either      tally.Estimate `json:"either"`
	Example     *Example       `json:"example,omitempty"`
	// longestLead is OnlyLongest less OnlyShorter.
	longestLead tally.Estimate
}

type captureCollector struct {
	choseShorter tally.Mean
	choices      study[choice]
	moves        []game.Move
}

func (c *captureCollector) add(r *record, tables reach) {
	for ply := r.OpeningPlies; ply < len(r.Moves); ply++ {
		if r.taken(ply) == 0 {
			continue
		}
		c.moves = r.positions[ply].AppendMoves(c.moves[:0])
		if shortest, longest := captureLengths(c.moves); shortest < longest {
			c.choseShorter.Count(r.unit, r.taken(ply) < longest)
			offerChoice(&c.choices, r, ply, tables)
		}
	}
}

func captureLengths(moves []game.Move) (shortest, longest int) {
	shortest = game.MaxPieces
	for _, m := range moves {
		shortest, longest = min(shortest, m.Taken().Count()), max(longest, m.Taken().Count())
	}
	return shortest, longest
}

func (c *captureCollector) conclude(s stage, e *evidence) part {
	captures := Captures{ChoseShorter: c.choseShorter.Share()}
	captures.addProved(judgeStudy(s, &c.choices, &e.solving.Captures, valueMoves))
	return part{captures, view.Section{Title: adviceTitle, Blocks: captures.blocks(e.solving)}, ifSupported(captures.finding(e.solving))}
}

func (c *Captures) addProved(choices []judgedChoice) {
	for _, which := range strata {
		var onlyShorter, onlyLongest, either, longestLead tally.Mean
		var example exampleChoice
		for _, v := range choices {
			if v.stratum != which || v.answer.count == 0 {
				continue
			}
			shorter, longest, anyLongest := rightCaptures(v)
			none := game.Move{}
			onlyShorter.Count(v.unit, longest == none)
			onlyLongest.Count(v.unit, shorter == none)
			either.Count(v.unit, shorter != none && longest != none)
			switch {
			case longest == none:
				example.consider(v, shorter, anyLongest)
				longestLead.Add(v.unit, -1)
			case shorter == none:
				longestLead.Add(v.unit, 1)
			default:
				longestLead.Add(v.unit, 0)
			}
		}
		*c.Proved.of(which) = CaptureTest{onlyShorter.Share(), onlyLongest.Share(), either.Share(), example.best, longestLead.Average()}
	}
}

// rightCaptures returns a shorter and a longest capture that keep the value, if
// there are such, and any one of the longest.
func rightCaptures(v judgedChoice) (shorter, longest, anyLongest game.Move) {
	moves := v.item.position.Moves()
	_, most := captureLengths(moves)
	for i, m := range moves {
		if m.Taken().Count() == most {
			anyLongest = m
			if v.answer.keeps[i] {
				longest = m
			}
		} else if v.answer.keeps[i] {
			shorter = m
		}
	}
	return shorter, longest, anyLongest
}

func (c Captures) finding(solving Solving) (view.Finding, bool) {
	which, ok := solving.trusted(solving.Captures, c.Proved.Tables.Either, c.Proved.Beyond.Either)
	test := c.Proved.of(which)
	claim := "Look at the shorter captures too."
	if test.longestLead.ClearSign(0) > 0 {
		claim = "Take the most pieces, as a rule."
		if test.OnlyShorter.Low > 0.02 {
			claim = "Prefer the longest capture, but check the shorter ones."
		}
	} else if test.OnlyShorter.Value == 0 {
		ok = false
	}
	return newFinding(claim, "captures", struct {
		*CaptureTest
		Span string
	}{test, solving.span(which, solving.MostPieces)}, adviceTitle), ok
}

func (c Captures) blocks(solving Solving) []view.Block {
	blocks := []view.Block{view.Heading("How often is the shorter capture the right one?"), answer(c.finding(solving))}
	if c.ChoseShorter.N > 0 {
		blocks = append(blocks, prose.Text("captures", c.ChoseShorter))
	}
	table := view.Table{Caption: "By proof: which capture is right, unless all lose"}
	table.Head = []string{"Pieces", "Positions", "Only a shorter", "Only the longest", "Either"}
	var example *Example
	for _, which := range strata {
		if test := c.Proved.of(which); test.Either.N > 0 && solving.Captures.of(which).representative() {
			table.Add(solving.spanCell(which, solving.MostPieces), format.Count(test.Either.N),
				test.OnlyShorter.Cell(), test.OnlyLongest.Cell(), test.Either.Cell())
			example = cmp.Or(test.Example, example)
		}
	}
	return append(blocks, example.beside(unlessEmpty(table)))
}
