package reports

import (
	"fmt"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/internal/testkit"
	"alquerque/selfplay"
	"alquerque/stats"
)

func TestEveryConclusionOfAMatch(t *testing.T) {
	type result = selfplay.MatchResult
	above, below := stats.Estimate{EloLow: 1, EloHigh: 2}, stats.Estimate{EloLow: -2, EloHigh: -1}
	gain, noLoss, large := &stats.SPRT{Elo1: 10}, &stats.SPRT{Elo0: -10}, &stats.SPRT{Elo0: 5, Elo1: 9, Model: stats.Logistic}
	crashes := []selfplay.Failure{{Bot: "a", Games: 1}, {Bot: "b", Games: 3}}
	for want, r := range map[string]result{
		"passes: the new bot is stronger":                {SPRT: gain, Verdict: stats.Pass},
		"more than 5 Elo stronger":                       {SPRT: large, Verdict: stats.Pass},
		"not 10 normalized Elo weaker than the old one.": {SPRT: noLoss, Verdict: stats.Pass},
		"suggest that it is stronger":                    {SPRT: noLoss, Verdict: stats.Pass, Estimate: above},
		"is no worse":                                    {SPRT: noLoss, Verdict: stats.Pass, SameGames: true},
		"fails: the new bot is weaker":                   {SPRT: noLoss, Verdict: stats.Fail},
		"more than 5 normalized Elo weaker":              {SPRT: &stats.SPRT{Elo0: -9, Elo1: -5}, Verdict: stats.Fail},
		"A smaller gain":                                 {SPRT: gain, Verdict: stats.Fail},
		"suggest that it is weaker":                      {SPRT: gain, Verdict: stats.Fail, Estimate: below},
		"is no better":                                   {SPRT: gain, Verdict: stats.Fail, SameGames: true},
		"20 games were too few":                          {SPRT: gain, Obstacle: selfplay.OutOfGames},
		"7 openings cannot":                              {SPRT: gain, Obstacle: selfplay.OutOfOpenings},
		"between the bounds":                             {SPRT: gain, Obstacle: selfplay.SamePlay},
		"overran its limit more than the old one":        {SPRT: gain, Obstacle: selfplay.NewOverruns},
		"the 3 games that the old bot forfeited":         {SPRT: gain, Obstacle: selfplay.OldForfeits, Failures: crashes},
		"forfeited 1 of the 20 games and the old one 3":  {SPRT: gain, Obstacle: selfplay.TooManyForfeits, Failures: crashes},
		"Nothing is shown":                               {Failures: crashes},
		"no difference":                                  {SameGames: true},
		"The old bot won 20 of the 20":                   {Outcomes: stats.Games{20}, Estimate: stats.Games{20}.Estimate()},
		"too few or too alike":                           {Estimate: stats.Games{1, 2, 3}.Estimate()},
		"above zero":                                     {Estimate: above},
		"below zero":                                     {Estimate: below},
		"includes zero":                                  {},
	} {
		r.New, r.Old, r.Games, r.Openings, r.LLR = datasets.Bot{Name: "a"}, datasets.Bot{Name: "b"}, 20, 7, new(0.0)
		if got := Match(&r).Markdown(); !strings.Contains(got, want) || strings.Contains(got, "1199") {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func TestReleasedMatchWithoutItsRepeatsIsDoubted(t *testing.T) {
	for repeats, doubted := range map[int]bool{0: false, 9: true} {
		numbers := fmt.Sprintf(`{"format":"alquerque-match","version":1,"elo":-113,"repeated_pairs":%d}`, repeats)
		r, err := LoadMatch(testkit.File(t, "report.json", numbers))
		testkit.Check(t, err)
		if (r.Caveat != "") != doubted || (len(r.Warnings) > 0) != doubted {
			t.Errorf("%d repeats give %v and %q", repeats, r.Estimate, r.Warnings)
		}
	}
}
