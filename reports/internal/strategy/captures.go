package strategy

import (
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
	// Example is a position where only a shorter capture is right, and ExampleOfLongest the opposite.
	Example          *Example `json:"example,omitempty"`
	ExampleOfLongest *Example `json:"example_of_longest,omitempty"`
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
	return captures.part(e.solving)
}

func (c *Captures) addProved(choices []judgedChoice) {
	for _, which := range strata {
		var onlyShorter, onlyLongest, either, longestLead tally.Mean
		var ofShorter, ofLongest exampleChoice
		for _, v := range choices {
			if v.stratum != which || v.answer.count == 0 {
				continue
			}
			shorter, longest := capturesThat(v, true)
			wrongShorter, wrongLongest := capturesThat(v, false)
			none := game.Move{}
			onlyShorter.Count(v.unit, longest == none)
			onlyLongest.Count(v.unit, shorter == none)
			either.Count(v.unit, shorter != none && longest != none)
			switch {
			case longest == none:
				ofShorter.consider(v, shorter, wrongLongest)
				longestLead.Add(v.unit, -1)
			case shorter == none:
				ofLongest.consider(v, longest, wrongShorter)
				longestLead.Add(v.unit, 1)
			default:
				longestLead.Add(v.unit, 0)
			}
		}
		*c.Proved.of(which) = CaptureTest{onlyShorter.Share(), onlyLongest.Share(), either.Share(), ofShorter.best, ofLongest.best, longestLead.Average()}
	}
}

// capturesThat returns a shorter and a longest capture that keep the value, or that do not, if there are such.
func capturesThat(v judgedChoice, keep bool) (shorter, longest game.Move) {
	moves := v.item.position.Moves()
	_, most := captureLengths(moves)
	for i, m := range moves {
		if v.answer.keeps[i] == keep && m.Taken().Count() == most {
			longest = m
		} else if v.answer.keeps[i] == keep {
			shorter = m
		}
	}
	return shorter, longest
}

// judge returns the finding and the example that shows it, and says whether the evidence is enough.
func (c Captures) judge(solving Solving) (view.Finding, *illustration, bool) {
	which, ok := solving.trusted(solving.Captures, c.Proved.Tables.Either, c.Proved.Beyond.Either)
	test := c.Proved.of(which)
	const longest, shorter = "which takes the most", "which takes fewer"
	claim, example := "Look at the shorter captures too.", test.Example.showing(shorter, longest)
	if test.longestLead.ClearSign(0) > 0 {
		claim, example = "Take the most pieces, as a rule.", test.ExampleOfLongest.showing(longest, shorter)
		if test.OnlyShorter.Low > 0.02 {
			claim = "Prefer the longest capture, but check the shorter ones."
		}
	} else if test.OnlyShorter.Value == 0 {
		ok = false
	}
	if !ok {
		example = nil
	}
	return newFinding(claim, "captures", struct {
		*CaptureTest
		Span    string
		Sampled bool
	}{test, solving.span(which, solving.MostPieces), solving.Captures.of(which).isSample()}, adviceTitle), example, ok
}

func (c Captures) part(solving Solving) part {
	finding, example, ok := c.judge(solving)
	section := view.Section{Title: adviceTitle, Blocks: []view.Block{view.Heading("Is the longest capture the right one?"), answer(finding, ok)}}
	if c.ChoseShorter.N > 0 {
		section.Add(prose.Text("captures", c.ChoseShorter))
	}
	table := view.Table{Caption: "By proof: which capture is right, unless all lose"}
	table.Head = []string{"Pieces", "Positions", "Only a shorter", "Only the longest", "Either"}
	for _, which := range strata {
		if test := c.Proved.of(which); test.Either.N > 0 && solving.Captures.of(which).representative() {
			table.Add(solving.spanCell(which, solving.MostPieces), format.Count(test.Either.N),
				test.OnlyShorter.Cell(), test.OnlyLongest.Cell(), test.Either.Cell())
		}
	}
	section.Add(beside(unlessEmpty(table), example))
	return part{c, section, ifSupported(finding, ok)}
}
