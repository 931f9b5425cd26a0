package strategy

import (
	"cmp"
	"context"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/reports/internal/tally"
	"alquerque/solver"
)

// Openings is the lines that players chose most often, from the commonest start position.
// If they chose none often enough, it has the commonest given ones, which the page leaves out.
type Openings struct {
	Start game.Position `json:"start"`
	Games int           `json:"games"`
	// Given is the share of the lines' moves that an opening book dictated.
	Given float64 `json:"given"`
	// Value is for the side to move at the start.
	Value solver.Value `json:"value"`
	Lines []*Line      `json:"lines"`
	// apart says that the games count nowhere else.
	apart bool
}

// Line is a move and whatever all games played after it. Its figures are for the
// side that makes the first of the moves.
type Line struct {
	// Ply counts the moves before the line, from the start.
	Ply   int         `json:"ply"`
	Moves []game.Move `json:"moves"`
	// Given marks a move that is listed because openings gave it. Score is then of those
	// games, and says nothing about the move. Otherwise it is of the games that chose it.
	Given bool           `json:"given,omitempty"`
	Score tally.Estimate `json:"score"`
	// Share is how often the move was chosen, when a player had the choice.
	Share float64 `json:"share,omitempty"`
	// Value is the true value once the first move is made.
	Value solver.Value `json:"value"`
	// Trap marks a chosen move that scores at least half, but is proved to lose where
	// another move is proved not to.
	Trap  bool    `json:"trap,omitempty"`
	Lines []*Line `json:"lines,omitempty"`

	before game.Position
	path   []game.Move // from the start to before
}

const (
	treePlies      = 10
	mostTreeNodes  = 100_000
	mostTreeRoots  = 10_000
	mostLines      = 80
	fewestForATrap = 20 // games
)

type treeNode struct {
	move game.Move
	// The scores of the side that made the move, by whether a player chose it.
	chosen, given tally.Mean
	children      []*treeNode
}

type openingCollector struct {
	roots        map[game.Position]*treeNode
	nodes, games int
	// apart says that the openings have games of their own.
	apart bool
}

func (c *openingCollector) add(r *record, _ reach) {
	if !c.apart {
		c.count(r.Game, r.unit)
	}
}

func (c *openingCollector) count(g *datasets.Game, unit tally.Unit) {
	c.games++
	node := c.roots[g.Start]
	if node == nil {
		if len(c.roots) >= mostTreeRoots && g.Start != g.Start.Rules().Start() {
			return
		}
		node = &treeNode{}
		c.roots[g.Start] = node
	}
	node.given.Add(unit, 0)
	for ply, m := range g.Moves[:min(len(g.Moves), treePlies)] {
		i := slices.IndexFunc(node.children, func(child *treeNode) bool { return child.move == m })
		if i < 0 {
			if c.nodes >= mostTreeNodes {
				return // A line first seen this late is too rare to be shown.
			}
			i, node.children = len(node.children), append(node.children, &treeNode{move: m})
			c.nodes++
		}
		node = node.children[i]
		score := &node.chosen
		if ply < g.OpeningPlies {
			score = &node.given
		}
		score.Add(unit, g.Result.Score(g.Start.Side()^game.Side(ply&1)))
	}
}

func (c *openingCollector) conclude(s stage, e *evidence) part {
	o := c.commonestLines()
	if o == nil {
		return part{}
	}
	c.roots = nil // to make room for proofs
	coverage := &e.solving.Openings
	if !o.chosen() {
		s.left, s.allowed, coverage = 0, 0, new(Coverage)
	}
	o.solve(s, coverage)
	o.apart = c.apart
	return part{o, o.section(c.games), ifSupported(o.finding())}
}

// chosen reports whether any line is the players' own.
func (o *Openings) chosen() bool {
	return slices.ContainsFunc(o.all(), func(l *Line) bool { return !l.Given })
}

func (c *openingCollector) commonestLines() *Openings {
	o := &Openings{}
	for start, root := range c.roots {
		if cmp.Or(cmp.Compare(root.given.Len(), o.Games), cmp.Compare(start.String(), o.Start.String())) > 0 {
			o.Start, o.Games = start, root.given.Len()
		}
	}
	if o.Games == 0 {
		return nil
	}
	o.list(c.roots[o.Start], lineFilter{fewest: max(fewestShown, o.Games/500)})
	if o.Lines == nil {
		o.list(c.roots[o.Start], lineFilter{fewest: max(2, o.Games/500), given: true})
	}
	var given, all int
	for _, l := range o.all() {
		all += l.Score.N
		if l.Given {
			given += l.Score.N
		}
	}
	if all == 0 {
		return nil
	}
	o.Given = float64(given) / float64(all)
	return o
}

// list raises the filter's count until the lines are few enough.
func (o *Openings) list(root *treeNode, filter lineFilter) {
	for o.Lines = filter.lines(root, o.Start, nil); len(o.all()) > mostLines; o.Lines = filter.lines(root, o.Start, nil) {
		filter.fewest += 1 + filter.fewest/8
	}
}

// lineFilter takes the moves that were chosen in the fewest games or more, and those
// that lead to them. If given is set, it takes those that were given so often instead.
type lineFilter struct {
	fewest int
	given  bool
}

// lines returns the commonest first.
func (f lineFilter) lines(parent *treeNode, p game.Position, path []game.Move) (lines []*Line) {
	choices := 0
	for _, node := range parent.children {
		choices += node.chosen.Len()
	}
	for _, node := range parent.children {
		if node.chosen.Len()+node.given.Len() < f.fewest {
			continue
		}
		line := &Line{Ply: len(path), Moves: []game.Move{node.move}, Given: true, Score: node.given.Share(), before: p, path: path}
		if chosen := node.chosen.Len(); chosen >= f.fewest && !f.given {
			line.Given, line.Score, line.Share = false, node.chosen.Share(), float64(chosen)/float64(choices)
		}
		after := p.Play(node.move)
		for len(node.children) == 1 && len(after.Moves()) == 1 {
			node = node.children[0]
			line.Moves, after = append(line.Moves, node.move), after.Play(node.move)
		}
		line.Lines = f.lines(node, after, slices.Concat(path, line.Moves))
		if !line.Given || line.Lines != nil || f.given && line.Score.N >= f.fewest {
			lines = append(lines, line)
		}
	}
	slices.SortStableFunc(lines, func(a, b *Line) int { return cmp.Or(cmp.Compare(b.Share, a.Share), b.Score.N-a.Score.N) })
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
		end := playedOut(p, line.Moves)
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
		line.Trap = !line.Given && line.Value == solver.Loss && avoidable && line.Score.Value >= 0.5 && line.Score.N >= fewestForATrap
		next := line.Value // for the side to move after the line
		if len(line.Moves)%2 == 1 {
			next = next.Opposite()
		}
		markTraps(line.Lines, next)
	}
}
