package summary

import (
	"fmt"

	"alquerque/internal/format"
	"alquerque/reports/internal/page"
	"alquerque/reports/internal/tally"
)

// findings returns what the results show clearly about the colours and the players.
func (s Summary) findings() (findings page.Findings) {
	add := func(claim string, score tally.Estimate) {
		if score.ClearSign(0.5) > 0 {
			findings = append(findings, page.Finding{Claim: claim,
				Evidence: fmt.Sprintf("It scored %s (%s) in %s.", score.Percent(), score.Range(), format.Plural(score.N, "game"))})
		}
	}
	add("Black did better than White from these openings.", s.Black.Score)
	add("White did better than Black from these openings.", s.Black.Score.Opposite())
	if len(s.Players) == 2 {
		for i, p := range s.Players {
			add(fmt.Sprintf("The player “%s” beat “%s”.", p.Name, s.Players[1-i].Name), p.Overall.Score)
		}
	}
	return findings
}
