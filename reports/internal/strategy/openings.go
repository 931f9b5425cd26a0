package strategy

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/reports/internal/page"
	"alquerque/reports/internal/tally"
	"alquerque/solver"
)

// Openings is the most played lines from the commonest start position.
type Openings struct {
	Start game.Position `json:"start"`
	Games int           `json:"games"`
	// Given is the share of the lines' moves that an opening book dictated.
	Given float64 `json:"given"`
	// Value is for the side to move at the start.
	Value solver.Value `json:"value"`
	Lines []*Line      `json:"lines"`
}

// Line is a move and whatever all games played after it. Its figures are for the
// side that makes the first of the moves.
type Line struct {
	// Ply counts the moves before the line, from the start.
	Ply   int            `json:"ply"`
	Moves []game.Move    `json:"moves"`
	Score tally.Estimate `json:"score"`
	// Value is the true value once the first move is made.
	Value solver.Value `json:"value"`
	// Trap marks a move that scores at least half, but is proved to lose where
	// another move is proved not to.
	Trap  bool    `json:"trap,omitempty"`
	Lines []*Line `json:"lines,omitempty"`

	before game.Position
	path   []game.Move // from the start to before
}

const (
	treePlies      = 12
	mostTreeNodes  = 100_000
	mostTreeRoots  = 10_000
	mostLines      = 80
	fewestForATrap = 20 // games
)

type treeNode struct {
	move     game.Move
	score    tally.Mean // for the side that made the move
	given    int
	children []*treeNode
}

type openingCollector struct {
	roots map[game.Position]*treeNode
	nodes int
}

func (c *openingCollector) add(r *record, _ reach) {
	node := c.roots[r.Start]
	if node == nil {
		if len(c.roots) >= mostTreeRoots && r.Start != r.Start.Rules().Start() {
			return
		}
		node = &treeNode{}
		c.roots[r.Start] = node
	}
	node.score.Add(r.unit, 0)
	for ply, m := range r.Moves[:min(len(r.Moves), treePlies)] {
		i := slices.IndexFunc(node.children, func(child *treeNode) bool { return child.move == m })
		if i < 0 {
			if c.nodes >= mostTreeNodes {
				return // A line first seen this late is too rare to be shown.
			}
			i, node.children = len(node.children), append(node.children, &treeNode{move: m})
			c.nodes++
		}
		node = node.children[i]
		node.score.Add(r.unit, r.Result.Score(r.positions[ply].Side()))
		if ply < r.OpeningPlies {
			node.given++
		}
	}
}

func (c *openingCollector) conclude(s stage, e *evidence) part {
	o := c.commonestLines()
	if o == nil {
		return part{}
	}
	c.roots = nil // to make room for proofs
	o.solve(s, &e.solving.Openings)
	return part{o, o.section(e.games), ifSupported(o.finding())}
}

func (c *openingCollector) commonestLines() *Openings {
	o := &Openings{}
	for start, root := range c.roots {
		if cmp.Or(cmp.Compare(root.score.Len(), o.Games), cmp.Compare(start.String(), o.Start.String())) > 0 {
			o.Start, o.Games = start, root.score.Len()
		}
	}
	if o.Games == 0 {
		return nil
	}
	var given, all int
	for fewest := max(2, o.Games/500); ; fewest += 1 + fewest/8 {
		given, all = 0, 0
		o.Lines = linesFrom(c.roots[o.Start], o.Start, nil, fewest, func(n *treeNode) { given, all = given+n.given, all+n.score.Len() })
		if len(o.all()) <= mostLines {
			break
		}
	}
	if all == 0 {
		return nil
	}
	o.Given = float64(given) / float64(all)
	return o
}

// linesFrom returns the lines that have at least the fewest games, the commonest first.
func linesFrom(parent *treeNode, p game.Position, path []game.Move, fewest int, visit func(*treeNode)) (lines []*Line) {
	for _, node := range parent.children {
		if node.score.Len() < fewest {
			continue
		}
		visit(node)
		line := &Line{Ply: len(path), Moves: []game.Move{node.move}, Score: node.score.Share(), before: p, path: path}
		after := p.Play(node.move)
		for len(node.children) == 1 && len(after.Moves()) == 1 {
			node = node.children[0]
			line.Moves, after = append(line.Moves, node.move), after.Play(node.move)
		}
		line.Lines = linesFrom(node, after, slices.Concat(path, line.Moves), fewest, visit)
		lines = append(lines, line)
	}
	slices.SortStableFunc(lines, func(a, b *Line) int { return b.Score.N - a.Score.N })
	return lines
}

// all lists every line, each after those that continue it.
func (o *Openings) all() (list []*Line) {
	var visit func([]*Line)
	visit = func(lines []*Line) {
		for _, line := range lines {
			visit(line.Lines)
			list = append(list, line)
		}
	}
	visit(o.Lines)
	return list
}

func (l *Line) after() game.Position { return l.before.Play(l.Moves[0]) }

// solve tries every line with a little effort, then the rest with ever more. The
// more games a line has, the more effort it gets.
func (o *Openings) solve(s stage, coverage *Coverage) {
	open := o.all()
	coverage.Arose, coverage.Tried = len(open), len(open)
	for effort := 4.0 * proofNodes; len(open) > 0 && s.ctx.Err() == nil; effort = min(3*effort, 1e12) {
		s.each(len(open), false, func(proving context.Context, oracle *solver.Oracle, i int) {
			nodes := min(1+int64(effort*float64(open[i].Score.N)/float64(o.Games)), s.mostNodes(len(open)))
			open[i].Value = oracle.Within(solver.Limits{Nodes: nodes}).Value(proving, open[i].after()).Opposite()
		})
		o.Value = inferValue(o.Start, o.Lines)
		markTraps(o.Lines, o.Value)
		open = slices.DeleteFunc(open, func(l *Line) bool { return l.Value != solver.Unknown })
		s.allowed = s.left
		if s.allowed <= 0 {
			break
		}
	}
	coverage.Solved = coverage.Arose - len(open)
}

// inferValue fills in the values that follow from those of later lines, and
// returns the value of p if its lines settle that.
func inferValue(p game.Position, lines []*Line) solver.Value {
	best, complete := solver.Unknown, len(lines) == len(p.Moves())
	for _, line := range lines {
		end := p
		for _, m := range line.Moves {
			end = end.Play(m)
		}
		later := inferValue(end, line.Lines)
		if end.Side() != p.Side() {
			later = later.Opposite()
		}
		line.Value = cmp.Or(line.Value, later)
		best, complete = max(best, line.Value), complete && line.Value != solver.Unknown
	}
	if best == solver.Win || complete {
		return best
	}
	return solver.Unknown
}

// markTraps is given the value of the lines' position, and passes it down: in a lost position, every move loses.
func markTraps(lines []*Line, value solver.Value) {
	avoidable := value > solver.Loss || slices.ContainsFunc(lines, func(l *Line) bool { return l.Value > solver.Loss })
	for _, line := range lines {
		if value == solver.Loss {
			line.Value = solver.Loss
		}
		line.Trap = line.Value == solver.Loss && avoidable && line.Score.Value >= 0.5 && line.Score.N >= fewestForATrap
		next := line.Value // for the side to move after the line
		if len(line.Moves)%2 == 1 {
			next = next.Opposite()
		}
		markTraps(line.Lines, next)
	}
}

const openingsTitle = "Openings"

// traps returns those whose good score is surest first.
func (o *Openings) traps() []*Line {
	traps := slices.DeleteFunc(o.all(), func(l *Line) bool { return !l.Trap })
	slices.SortStableFunc(traps, func(a, b *Line) int { return cmp.Compare(b.Score.Low, a.Score.Low) })
	return traps
}

func (o *Openings) describe(l *Line) string {
	return format.Notation(o.Start, 0, append(slices.Clip(l.path), l.Moves[0]))
}

func (o *Openings) finding() (page.Finding, bool) {
	traps := o.traps()
	if len(traps) == 0 {
		return page.Finding{}, false
	}
	trap := traps[0]
	return page.Finding{Claim: "An opening can score well and still lose.", Section: openingsTitle, Evidence: fmt.Sprintf(
		"After %s, %s scored %s in %s (%s), but is proved lost.",
		o.describe(trap), format.Side(trap.before.Side()), trap.Score.Percent(), format.Plural(trap.Score.N, "game"), trap.Score.Range()),
	}, trap.Score.Pairs >= tally.FewestPairs && trap.Score.Low >= 0.45
}

func (o *Openings) section(games int) page.Section {
	section := page.Section{Title: openingsTitle}
	section.Add(prose.Text("openings", o))
	if o.Given > 0.05 {
		section.Add(prose.Note("given moves", 100*o.Given))
	}
	if o.Games < games || o.Start != o.Start.Rules().Start() {
		section.Add(page.Diagram{Position: o.Start, Caption: fmt.Sprintf("The commonest start position, in %s of %s. %s moves.",
			format.Count(o.Games), format.Plural(games, "game"), format.Side(o.Start.Side()))})
	}
	section.Add(page.Tree{Head: []string{"Line", "Games", "Score", "True value"}, Branches: o.branches(o.Lines, 0)})
	if slices.ContainsFunc(o.all(), func(l *Line) bool { return l.Value == solver.Unknown }) {
		section.Add(prose.Note("unsolved lines", nil))
	}
	section.Add(o.diagrams()...)
	return section
}

func (o *Openings) branches(lines []*Line, depth int) (branches []page.Branch) {
	for _, l := range lines {
		value := tally.Nothing
		if l.Value != solver.Unknown {
			value = l.Value.String()
		}
		b := page.Branch{
			Label:    format.Notation(o.Start, l.Ply, l.Moves),
			Cells:    []string{format.Count(l.Score.N) + "\n" + format.Percent(float64(l.Score.N)/float64(o.Games)), l.Score.Cell(), value},
			Branches: o.branches(l.Lines, depth+1),
		}
		if l.Trap {
			b.Badge = "trap"
		}
		b.Open = depth == 0 || slices.ContainsFunc(b.Branches, func(child page.Branch) bool { return child.Open || child.Badge != "" })
		branches = append(branches, b)
	}
	return branches
}

// diagrams shows the best traps, or without any the first moves.
func (o *Openings) diagrams() []page.Block {
	const most = 3
	heading, lines := "Traps", o.traps()
	if len(lines) == 0 {
		heading, lines = "The most played first moves", o.Lines
	}
	var row page.Row
	for _, l := range lines[:min(len(lines), most)] {
		caption := fmt.Sprintf("%s scored %s for %s in %s",
			o.describe(l), l.Score.Percent(), format.Side(l.before.Side()), format.Plural(l.Score.N, "game"))
		if l.Value != solver.Unknown {
			caption += fmt.Sprintf(". It is a proved %v", l.Value)
		}
		row = append(row, page.Diagram{Position: l.before, Move: l.Moves[0], Caption: caption + "."})
	}
	return []page.Block{page.Heading(heading), row}
}
