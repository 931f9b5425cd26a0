// Package strategy finds out from games how to play, as numbers and as sections
// of a page. Figures "in play" are associations with results. "Proved" figures
// come from the true values of positions that arose in the games.
package strategy

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/view"
	"alquerque/reports/internal/tally"
)

// Collector gathers counts from every game, and samples of bounded size.
type Collector struct {
	reach  reach
	record record // of the game being added
	topics []*topic
	// openings is also one of the topics.
	openings *openingCollector
	// What the topics share.
	games  int
	rules  game.Rules
	points pointCollector
	steps  study[choice]
	draws  study[*datasets.Game]
}

// NewCollector prepares for about this many games under some rules, and for tables with so many pieces.
func NewCollector(rules game.Rules, games, tablePieces int) *Collector {
	openings := &openingCollector{roots: map[game.Position]*treeNode{}}
	return &Collector{
		reach: reach(tablePieces), rules: rules, topics: newTopics(openings), openings: openings,
		points: pointCollector{share: pointGames / float64(max(1, games)), pairings: map[[2]string]uint8{}},
		steps:  newChoiceStudy(20_000), draws: newStudy[*datasets.Game](5_000),
	}
}

// Add studies a pair, except for games that are unfinished or forfeited. A repeated pair
// counts too: the games that repeat are not a fair sample, so neither are the rest.
func (c *Collector) Add(pair tally.Pair) {
	r := &c.record
	if pair.Repeat > 0 {
		pair.Hash = rng.Derive(pair.Hash, uint64(pair.Repeat)) // so that samples take each copy by itself
	}
	for i, g := range pair.Games {
		if !tally.Decided(g) {
			continue
		}
		c.games++
		r.load(g, pair.Unit, rng.Derive(pair.Hash, uint64(i)))
		for _, ply := range r.steps {
			offerChoice(&c.steps, r, ply, c.reach)
		}
		if c.points.wants(pair.Hash) {
			for _, ply := range r.settled {
				c.points.add(r, r.positions[ply])
			}
		}
		c.addDraw(r)
		for _, t := range c.topics {
			t.add(r, c.reach)
		}
	}
}

// AddOpenings studies only how a pair began. Once it is called, the table of openings
// leaves out the games of Add, so call it first.
func (c *Collector) AddOpenings(pair tally.Pair) {
	c.openings.apart = true
	for _, g := range pair.Games {
		if tally.Decided(g) {
			c.openings.count(g, pair.Unit)
		}
	}
}

// AdviceInPlay returns the figures on the usual advice that need no solving.
func (c *Collector) AdviceInPlay() []Advice {
	_, advice := c.points.result()
	return advice
}

// Solve concludes every topic. It is the last call on c, and fails only if ctx ends.
func (c *Collector) Solve(ctx context.Context, budget Budget) (*Strategy, error) {
	e := &evidence{games: c.games, rules: c.rules}
	proofs := newSession(ctx, budget)
	e.solving = Solving{TablePieces: int(c.reach), MostPieces: c.reach.furthest(), Seconds: proofs.Time.Seconds(), Nodes: proofs.Nodes}
	e.points, e.advice = c.points.result()
	c.points = pointCollector{} // to make room for proofs
	howTo := howToPlay(proofs.stage("the opening", 0.05), c.rules)
	e.steps = judgeStudy(proofs.stage("steps", 0.35), &c.steps, &e.solving.Steps, valueMoves)
	e.draws = judgeStudy(proofs.stage("draws", 0.2), &c.draws, &e.solving.Draws, judgeDraw)
	byShare := slices.Clone(c.topics)
	slices.SortStableFunc(byShare, func(a, b *topic) int { return cmp.Compare(a.share, b.share) })
	for _, t := range byShare {
		t.part = t.conclude(proofs.stage(strings.ReplaceAll(t.key, "_", " "), t.share), e)
	}
	return &Strategy{c.games, c.rules, howTo, c.topics, e.solving}, ctx.Err()
}

// Strategy is what a set of games teaches.
type Strategy struct {
	games   int
	rules   game.Rules
	howTo   *HowToPlay
	topics  []*topic
	solving Solving
}

// MarshalJSON writes each topic's numbers under its key.
func (s *Strategy) MarshalJSON() ([]byte, error) {
	numbers := map[string]any{"games": s.games, "solving": s.solving}
	if s.howTo != nil {
		numbers["how_to_play"] = s.howTo
	}
	for _, t := range s.topics {
		if t.part.numbers != nil {
			numbers[t.key] = t.part.numbers
		}
	}
	return json.Marshal(numbers)
}

// Findings returns the claims that the games support.
func (s *Strategy) Findings() (findings []view.Finding) {
	for _, t := range slices.SortedStableFunc(slices.Values(s.topics), func(a, b *topic) int { return a.rank - b.rank }) {
		findings = append(findings, t.part.findings...)
	}
	return findings
}

// Sections returns those on what the games teach. The first continues the summary's on the quiet limit.
func (s *Strategy) Sections() (sections []view.Section) {
	if s.games == 0 {
		return nil
	}
	for _, t := range s.topics {
		sections = append(sections, t.part.section)
	}
	return sections
}

// newTopics lists the report's topics in the order of the page. To add one, write
// a file with its collector, and a line here.
func newTopics(openings *openingCollector) []*topic {
	return []*topic{
		{key: "draws", rank: 6, share: 0.1, collector: &drawCollector{games: newSample[*datasets.Game](300)}},
		{key: "openings", rank: 5, share: 1, collector: openings},
		{key: "points", collector: &capturedPoints{}},
		{key: "advice", rank: 2, collector: derived(concludeAdvice)},
		{key: "captures", rank: 3, share: 0.1, collector: &captureCollector{choices: newChoiceStudy(10_000)}},
		{key: "sacrifices", rank: 4, collector: &sacrificeCollector{}},
		{key: "leads", rank: 1, share: 0.6, collector: &leadCollector{positions: newStudy[game.Position](20_000)}},
		{key: "instructive_games", share: 0.1, collector: &lessonCollector{}},
		{key: "puzzles", share: 0.1, collector: derived(concludePuzzles)},
	}
}

// topic is one subject of the report.
type topic struct {
	collector
	// key names its numbers in report.json.
	key string
	// rank orders its findings among those that open the page.
	rank int
	// share is the part of the remaining budget that its proofs may take. Topics with
	// smaller shares go first.
	share float64
	part  part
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
	section  view.Section
	findings []view.Finding
}

// evidence is what several topics share.
type evidence struct {
	games int
	rules game.Rules
	steps []judgedChoice
	draws []verdict[*datasets.Game, drawVerdict]
	// points and advice hold only the figures in play.
	points Points
	advice []Advice
	// solving gains each topic's coverage as that is concluded.
	solving Solving
}

// newFinding fills in the paragraphs "NAME evidence" and "NAME method".
func newFinding(claim, name string, data any, section string) view.Finding {
	return view.Finding{Claim: claim, Evidence: prose.Fill(name+" evidence", data), Method: prose.Fill(name+" method", data), Section: section}
}

// ifSupported returns a list with the finding, or an empty one.
func ifSupported(f view.Finding, supported bool) []view.Finding {
	if !supported {
		return nil
	}
	return []view.Finding{f}
}

//go:embed prose
var proseFiles embed.FS

var prose = view.MustParseProse(proseFiles, "prose/*.tmpl")
