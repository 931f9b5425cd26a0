package gamefile

import (
	"cmp"
	"fmt"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
)

// claimOf reads a result as a score, a colour or the winner's name.
func (d *draft) claimOf(text string) (claim, error) {
	c, err := parseResult(text)
	if winner, ok := d.playerNamed(text); err != nil && ok {
		c, err = claim{result: winner.Wins(), stated: true}, nil
	}
	if err != nil {
		if said, reason := d.sentenceClaim(text); said.stated {
			c, err, d.resultReason = said, nil, reason
		}
	}
	// Where White moves first, the first score is White's and so our Black's.
	if d.options.WhiteFirst && !c.score || !d.options.WhiteFirst && d.options.WhiteScoreFirst && c.score {
		c.result = reversed(c.result)
	}
	return c, err
}

// playerNamed returns the side, as the file calls it, of the one player who has this name.
func (d *draft) playerNamed(name string) (side game.Side, ok bool) {
	name = folded(name)
	black, white := folded(d.fields[blackField].text) == name, folded(d.fields[whiteField].text) == name
	if white {
		side = game.White
	}
	return side, name != "" && black != white
}

// namesNoWinner reports whether a text beside the result tells neither player apart.
func (d *draft) namesNoWinner(text string) bool {
	name := folded(text)
	return name == "none" || name == "nobody" || name == folded(d.fields[blackField].text) && name == folded(d.fields[whiteField].text)
}

// statedResult returns what the result's fields and the score after the moves agree on.
func (d *draft) statedResult() (claim, int) {
	var agreed claim
	var first statement
	for _, s := range d.results {
		c, err := d.claimOf(s.text)
		if err != nil && len(d.results) > 1 && d.namesNoWinner(s.text) {
			continue
		}
		d.fail(s.line, err)
		if !agreed.stated {
			agreed, first = c, s
		} else if c.stated && c.result != agreed.result {
			d.fail(s.line, fmt.Errorf("result is given twice, as %.40q and as %.40q%s", first.text, s.text, d.conflictHint(agreed, c)))
		}
	}
	last := d.lastScore
	c, err := d.claimOf(last.text)
	d.fail(last.line, err)
	if !agreed.stated {
		return c, cmp.Or(last.line, d.line)
	}
	if c.stated && c.result != agreed.result {
		d.fail(last.line, fmt.Errorf("the result is given as %.40q, but the moves are followed by %.40q%s", first.text, last.text, d.conflictHint(agreed, c)))
	}
	return agreed, first.line
}

func (d *draft) conflictHint(one, other claim) string {
	if one.score == other.score || reversed(one.result) != other.result {
		return ""
	}
	if !d.options.WhiteFirst && !d.options.WhiteScoreFirst {
		return "; 1-0 is a win for Black (import --white-first is for files in which White moves first, and --white-score-first for those that only give White's score first)"
	}
	return "; " + d.scoreHint()
}

// setOutcome fills in what the text leaves out, and checks the rest against the board.
func (d *draft) setOutcome(g *datasets.Game) {
	if said, _ := d.sentenceClaim(d.fields[endingField].text); said.stated {
		d.results = append(d.results, d.fields[endingField])
	}
	stated, line := d.statedResult()
	ending, known := endingWords[folded(d.fields[endingField].text)]
	if !known {
		g.Note = strings.TrimSpace(d.fields[endingField].text + "\n" + g.Note)
	}
	onBoard, boardEnding := d.position.Outcome()
	claimsBoard := ending == game.NoPieces || ending == game.Blocked || ending == game.QuietLimit
	g.Result, g.Ending = stated.result, ending
	switch {
	case onBoard != game.Unfinished:
		if !stated.stated {
			g.Result = onBoard
		}
		d.confirmed = stated.stated && onBoard != game.Draw
		if g.Result == onBoard && !claimsBoard {
			g.Ending = boardEnding
		}
	case ending == datasets.Agreement && !stated.stated:
		g.Result = game.Draw
	case ending == datasets.OutOfTime && g.Result == game.Draw && !d.isExported(): // Some sites give no win without the means to win.
		g.Ending = datasets.Adjudication
	case ending == "" && g.Result == game.Draw:
		g.Ending = datasets.Agreement
	case ending == "" && g.Result != game.Unfinished:
		g.Ending = cmp.Or(d.describedEnding(), datasets.Resignation)
	}
	err := g.Check()
	if err != nil && g.Result != onBoard && reversed(g.Result) == onBoard {
		hint := d.scoreHint()
		if !stated.score {
			hint = d.colourHint()
		}
		err = reversedResult{fmt.Errorf("%w; %s", err, hint)}
	}
	d.fail(line, err)
}

// reversedResult is the fault of a game whose stated winner lost on the board.
type reversedResult struct{ error }

func (d *draft) scoreHint() string {
	switch {
	case d.options.WhiteFirst:
		return "with --white-first, 1-0 is a win for the file's White, who moves first and becomes Black"
	case d.options.WhiteScoreFirst:
		return "with --white-score-first, 1-0 is a win for White"
	}
	return "1-0 is a win for Black, who moves first (import --white-score-first reads it the other way)"
}

func (d *draft) colourHint() string {
	if d.options.WhiteFirst {
		return "with --white-first, the file's White becomes Black"
	}
	return "Black moves first (" + whiteFirstAdvice + ")"
}
