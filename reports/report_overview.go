package reports

import (
	"fmt"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/internal/scaling"
	"alquerque/internal/view"
	"alquerque/selfplay/openings"
)

// overview is the first screen: what is proved, who played at what cost, and the main plots.
func (n *reportNumbers) overview() (section view.Section) {
	if n.Summary == nil {
		section.Warn(n.Warnings)
		return section
	}
	section.Add(n.Strategy.Headline()...)
	section.Warn(n.Warnings)
	var players view.Group
	if who := n.whoPlayed(); who != "" {
		players = append(players, view.Text(who))
	}
	findings := n.Summary.Duel()
	if n.Scaling != nil {
		findings = append(findings, scalingFindings(n.Scaling)[:len(n.Scaling.Comparisons)]...)
	}
	for _, f := range findings {
		players = append(players, view.Findings{f})
	}
	players = append(players, prose.Note("overview", n))
	if n.Scaling != nil {
		section.Add(view.Row{strengthFigure(n.Scaling), players})
	} else {
		section.Add(players, n.Summary.Facts())
	}
	section.Add(n.Summary.Plots())
	return section
}

// RandomOpenings reports whether every given opening is known to be a generated one.
func (n *reportNumbers) RandomOpenings() bool {
	generated := 0
	for _, d := range n.Datasets {
		if openings.IsGenerated(d.Settings.Openings) {
			generated += d.Games
		}
	}
	return generated == n.Summary.Given.Games
}

// whoPlayed describes the bots of a single dataset, if they are few.
func (n *reportNumbers) whoPlayed() string {
	const mostBots = 4
	bots := n.Datasets[0].Settings.Bots
	if len(n.Datasets) > 1 || len(bots) > mostBots {
		return ""
	}
	var sentences []string
	for _, b := range bots {
		sentence := describeBot(b)
		if cost, known := costOf(b, n.Scaling); known && sentence != "" {
			sentence += fmt.Sprintf(", which takes about %s ms", twoDigits(cost))
		}
		if sentence != "" {
			sentences = append(sentences, sentence+".")
		}
	}
	return strings.Join(sentences, " ")
}

// settingsOf splits a recorded spec. Parsing it would open the files that it names, which may be gone.
func settingsOf(b datasets.Bot) (kind string, settings []string) {
	kind, rest, _ := strings.Cut(b.Spec, ":")
	return kind, slices.DeleteFunc(strings.Split(rest, ","), func(s string) bool { return s == "" || strings.HasPrefix(s, "name=") })
}

var (
	searchNames = map[string]string{"mcts": "Monte Carlo tree search", "alphabeta": "alpha-beta search"}
	budgetNames = map[string]string{"iterations": "%s iterations a move", "nodes": "%s positions a move", "depth": "a depth of %s", "movetime": "%s a move"}
)

// describeBot says in words what one of our searches is, and nothing of other bots, which the sources list.
func describeBot(b datasets.Bot) string {
	kind, settings := settingsOf(b)
	if searchNames[kind] == "" {
		return ""
	}
	text := fmt.Sprintf("“%s” is %s", b.Name, searchNames[kind])
	var others, budgets []string
	for _, setting := range settings {
		switch key, value, _ := strings.Cut(setting, "="); {
		case setting == "weights=plain":
			text += " that only counts pieces"
		case budgetNames[key] != "":
			budgets = append(budgets, fmt.Sprintf(budgetNames[key], value))
		case key != "weights":
			others = append(others, setting)
		}
	}
	if all := append(others, budgets...); len(all) > 0 {
		text += ", with " + strings.Join(all, " and ")
	}
	return text
}

// costOf returns the milliseconds of a bot's move, if a scaling has it at the same budget.
func costOf(b datasets.Bot, r *scaling.Result) (ms float64, known bool) {
	if r == nil {
		return 0, false
	}
	_, settings := settingsOf(b)
	for _, p := range r.Points {
		if p.Bot == b.Name && slices.Contains(settings, budgetText(p)) {
			return p.Milliseconds, true
		}
	}
	return 0, false
}
