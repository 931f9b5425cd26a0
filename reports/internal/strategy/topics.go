package strategy

import (
	"embed"

	"alquerque/game"
	"alquerque/reports/internal/page"
)

// newTopics lists the report's topics in the order of the page. To add one, write
// a file with its collector, and a line here.
func newTopics() []topic {
	return []topic{
		{key: "draws", rank: 6, collector: derived(concludeDraws)},
		{key: "openings", rank: 5, time: 1, collector: &openingCollector{}},
		{key: "points", collector: &capturedPoints{}},
		{key: "advice", rank: 2, collector: derived(concludeAdvice)},
		{key: "captures", rank: 3, time: 0.1, collector: &captureCollector{choices: newChoiceStudy(10_000)}},
		{key: "sacrifices", rank: 4, collector: &sacrificeCollector{}},
		{key: "leads", rank: 1, time: 0.2, collector: &leadCollector{positions: newStudy[game.Position](20_000)}},
		{key: "instructive_games", time: 0.1, collector: &lessonCollector{}},
		{key: "puzzles", time: 0.1, collector: derived(concludePuzzles)},
	}
}

// topic is one subject of the report.
type topic struct {
	collector
	// key names its numbers in report.json.
	key string
	// rank orders its findings among those that open the page.
	rank int
	// time is the share of the remaining time that its proofs may take. Topics with
	// smaller shares go first.
	time float64
	part part
}

// collector studies games for a topic.
type collector interface {
	// add is called for each game. The record is valid only during the call.
	add(r *record, tables reach)
	// conclude is called once, after the last game.
	conclude(s stage, e *evidence) part
}

// derived is a collector that needs nothing but the shared evidence.
type derived func(stage, *evidence) part

func (derived) add(*record, reach)                   {}
func (f derived) conclude(s stage, e *evidence) part { return f(s, e) }

// part is what a topic adds to the report.
type part struct {
	// numbers is encoded as JSON, unless it is nil.
	numbers any
	// section continues the one before, if it has the same title.
	section  page.Section
	findings []page.Finding
}

// evidence is what several topics share.
type evidence struct {
	games int
	rules game.Rules
	steps []judgedChoice
	draws []verdict[drawnGame, drawVerdict]
	// points and advice hold only the figures in play.
	points Points
	advice []Advice
	// solving gains each topic's coverage as that is concluded.
	solving Solving
}

// ifSupported returns a list with the finding, or an empty one.
func ifSupported(f page.Finding, supported bool) []page.Finding {
	if !supported {
		return nil
	}
	return []page.Finding{f}
}

//go:embed prose
var proseFiles embed.FS

var prose = page.MustParseProse(proseFiles, "prose/*.tmpl")
