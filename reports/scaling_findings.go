package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"alquerque/internal/format"
	"alquerque/internal/scaling"
	"alquerque/internal/view"
)

// scalingFindings says who is stronger at equal cost, and then what more time buys each bot.
func scalingFindings(r *scaling.Result) (findings view.Findings) {
	for _, c := range r.Comparisons {
		findings = append(findings, equalCostFinding(c))
	}
	for i, curve := range r.Curves() {
		findings = append(findings, returnsFinding(r.Returns[i], curve[len(curve)-1]))
	}
	return findings
}

func eloText(g scaling.Gap) string {
	return fmt.Sprintf("%s ± %.0f Elo", strings.TrimPrefix(format.Signed(g.Elo, 0), "+"), g.Error)
}

// stretches splits leads where the verdict changes.
func stretches(leads []scaling.Lead) (list [][]scaling.Lead) {
	for i, lead := range leads {
		if i == 0 || lead.Sign() != leads[i-1].Sign() {
			list = append(list, nil)
		}
		list[len(list)-1] = append(list[len(list)-1], lead)
	}
	return list
}

func costsText(stretch []scaling.Lead) string {
	if len(stretch) == 1 {
		return fmt.Sprintf("at %s ms", twoDigits(stretch[0].Milliseconds))
	}
	return fmt.Sprintf("from %s to %s ms", twoDigits(stretch[0].Milliseconds), twoDigits(stretch[len(stretch)-1].Milliseconds))
}

func equalCostFinding(c scaling.Comparison) view.Finding {
	if !slices.ContainsFunc(c.Leads, func(l scaling.Lead) bool { return !l.Unsure }) {
		return view.Finding{Claim: fmt.Sprintf("These games cannot say whether “%s” or “%s” is the stronger at equal cost.", c.Bot, c.Other),
			Evidence: "That needs more games, at costs that both bots reach."}
	}
	var verdicts, evidence []string
	for _, stretch := range stretches(c.Leads) {
		// The widest gap stands for a stretch.
		lead, ahead, behind := slices.MaxFunc(stretch, func(a, b scaling.Lead) int { return cmp.Compare(sureSize(a.Gap), sureSize(b.Gap)) }), c.Bot, c.Other
		if lead.Elo < 0 {
			lead.Elo, ahead, behind = -lead.Elo, behind, ahead
		}
		costs, at := costsText(stretch), twoDigits(lead.Milliseconds)
		if len(verdicts) == 0 {
			costs += " a move"
		}
		if lead.Sign() == 0 {
			verdicts = append(verdicts, "neither is clearly stronger "+costs)
			if !lead.Unsure && len(stretch) == len(c.Leads) {
				evidence = append(evidence, fmt.Sprintf("The widest gap is %s, for “%s” at %s ms. Among several costs, chance can give one so wide.",
					eloText(lead.Gap), ahead, at))
			}
			continue
		}
		verdicts = append(verdicts, fmt.Sprintf("“%s” is stronger than “%s” %s", ahead, behind, costs))
		sentence := fmt.Sprintf("At %s ms “%s” leads by %s", at, ahead, eloText(lead.Gap))
		if lead.TimeRatio > 0 {
			sentence += fmt.Sprintf(", and “%s” needs about %s times as long to match it", behind, twoDigits(lead.TimeRatio))
		}
		evidence = append(evidence, sentence+".")
	}
	if len(verdicts) == 1 && c.Leads[0].Sign() == 0 {
		verdicts[0] = fmt.Sprintf("neither “%s” nor “%s” is clearly stronger %s a move", c.Bot, c.Other, costsText(c.Leads))
	}
	return view.Finding{Claim: "At equal cost, " + strings.Join(verdicts, "; ") + ".", Evidence: strings.Join(evidence, " ")}
}

func sureSize(g scaling.Gap) float64 {
	if g.Unsure {
		return -1
	}
	return math.Abs(g.Elo)
}

// littleElo is the most that more time may yet buy, for all the games can tell, if it is said to buy little.
const littleElo = 50

func returnsFinding(r scaling.Returns, last scaling.Point) (f view.Finding) {
	enough := fmt.Sprintf("%s (%s ms a move)", budgetText(r.Enough), twoDigits(r.Enough.Milliseconds))
	switch stillGains := r.Enough.Player == last.Player; {
	case r.Rest.Unsure || stillGains && r.Rest.Elo <= r.Rest.Error:
		f.Claim = fmt.Sprintf("More games are needed to say where “%s” stops gaining from time.", r.Bot)
	case stillGains:
		f.Claim = fmt.Sprintf("“%s” still gains at its largest budget here, %s.", r.Bot, enough)
	case r.Rest.Elo+r.Rest.Error > littleElo:
		f.Claim = fmt.Sprintf("“%s” shows no clear gain past %s, but more games might find one.", r.Bot, enough)
	default:
		f.Claim = fmt.Sprintf("Past %s, more time buys “%s” little or nothing.", enough, r.Bot)
	}
	var rates []string
	for _, d := range slices.Compact([]scaling.Doubling{r.Cheap, r.Dear}) {
		if !d.Unsure {
			rates = append(rates, fmt.Sprintf("%s between %s and %s ms", eloText(d.Gap), twoDigits(d.From), twoDigits(d.To)))
		}
	}
	if len(rates) > 0 {
		f.Evidence = "Each doubling of its time buys on average " + strings.Join(rates, ", and ") + "."
	}
	if !r.Rest.Unsure {
		step := "The last step"
		if r.Enough.Player != last.Player {
			step = fmt.Sprintf("Going from %s to %s", budgetText(r.Enough), budgetText(last))
		}
		f.Evidence = strings.TrimSpace(fmt.Sprintf("%s %s adds %s.", f.Evidence, step, eloText(r.Rest)))
	}
	return f
}
