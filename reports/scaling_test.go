package reports

import (
	"testing"

	"alquerque/internal/scaling"
)

func TestScalingSaysWhereTheLeadChanges(t *testing.T) {
	lead := func(ms, elo, ratio float64) scaling.Lead {
		return scaling.Lead{Milliseconds: ms, Gap: scaling.Gap{Elo: elo, Error: 20}, TimeRatio: ratio}
	}
	for _, test := range []struct {
		leads           []scaling.Lead
		claim, evidence string
	}{
		{[]scaling.Lead{lead(0.0101, 90, 3.04), lead(0.03, 50, 2), lead(0.1, 25, 0), lead(0.3, -40, 0)},
			"At equal cost, “a” is stronger than “b” from 0.01 to 0.03 ms a move; neither is clearly stronger at 0.1 ms; “b” is stronger than “a” at 0.3 ms.",
			"At 0.01 ms “a” leads by 90 ± 20 Elo, and “b” needs about 3 times as long to match it. At 0.3 ms “b” leads by 40 ± 20 Elo."},
		{[]scaling.Lead{lead(1, 5, 0), lead(30, -12, 0)},
			"At equal cost, neither “a” nor “b” is clearly stronger from 1 to 30 ms a move.",
			"The widest gap is 12 ± 20 Elo, for “b” at 30 ms. Among several costs, chance can give one so wide."},
		{nil, "These games cannot say whether “a” or “b” is the stronger at equal cost.", "That needs more games, at costs that both bots reach."},
	} {
		if got := equalCostFinding(scaling.Comparison{Bot: "a", Other: "b", Leads: test.leads}); got.Claim != test.claim || got.Evidence != test.evidence {
			t.Errorf("got %q, want %q", got, test.claim+" "+test.evidence)
		}
	}
}

func TestScalingCallsABudgetEnoughOnlyIfTheGamesShowIt(t *testing.T) {
	small := scaling.Point{Bot: "a", Player: "a nodes=10", Cost: scaling.Cost{Milliseconds: 1}}
	large := scaling.Point{Bot: "a", Player: "a nodes=90", Cost: scaling.Cost{Milliseconds: 9}}
	for want, returns := range map[string]scaling.Returns{
		"Past nodes=10 (1 ms a move), more time buys “a” little or nothing.":                  {Enough: small, Rest: scaling.Gap{Elo: 5, Error: 20}},
		"“a” shows no clear gain past nodes=10 (1 ms a move), but more games might find one.": {Enough: small, Rest: scaling.Gap{Elo: 10, Error: 60}},
		"“a” still gains at its largest budget here, nodes=90 (9 ms a move).":                 {Enough: large, Rest: scaling.Gap{Elo: 80, Error: 20}},
		"More games are needed to say where “a” stops gaining from time.":                     {Enough: large, Rest: scaling.Gap{Elo: 20, Error: 30}},
	} {
		returns.Bot = "a"
		if got := returnsFinding(returns, large).Claim; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
