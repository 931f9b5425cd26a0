package solver

import (
	"cmp"
	"context"
	"math"
	"time"

	"alquerque/game"
)

// DefaultMemory is the memory of a Prover, in bytes, unless it is given another size.
const DefaultMemory = 1 << 30

// Limits bound one call of a Prover. A zero field sets no limit.
type Limits struct {
	// Nodes limits the positions looked at, of which a core manages some millions
	// a second. With no other limit, the same calls give the same answers.
	Nodes int64
	Time  time.Duration
}

// Budget names what a Prover ran out of.
type Budget string

// A cancelled context counts as OutOfTime.
const (
	OutOfNodes  Budget = "nodes"
	OutOfTime   Budget = "time"
	OutOfMemory Budget = "memory"
)

// Solution is what a Prover found out about a position.
type Solution struct {
	Value Value
	Nodes int64
	// Spent says why Value is Unknown.
	Spent Budget
}

// MoveValue is what a move is worth to the side that plays it.
type MoveValue struct {
	Move  game.Move `json:"move"`
	Value Value     `json:"value"`
}

// Prover proves values of positions. It remembers what it has proved, so related
// positions come quickly, and a call that ran out of time goes on where it stopped
// if it is repeated. A Prover is not safe for concurrent use, but any number may
// share one Tables.
type Prover struct {
	tables      *Tables
	tablePieces int // zero if the tables are for other rules
	rules       game.Rules
	memory      memory

	children   []child
	moves      []game.Move
	prefetched uint64

	nodes   int64
	pauseAt int64 // the count of nodes that ends the current try
	call    call
}

// call holds the limits of the call in progress.
type call struct {
	done      <-chan struct{}
	deadline  time.Time
	firstNode int64
	lastNode  int64
	lastEntry int64
	nextCheck int64
	spent     Budget
}

// NewProver returns a Prover that takes memory as it needs it, up to the given
// bytes (zero means DefaultMemory). It works with nil tables, only more slowly.
func NewProver(tables *Tables, memoryBytes int64) *Prover {
	return &Prover{tables: tables, memory: newMemory(cmp.Or(memoryBytes, DefaultMemory))}
}

// Reset makes pr forget everything, so that later answers under a node limit do
// not depend on earlier calls.
func (pr *Prover) Reset() { pr.memory.reset() }

// Nodes returns the number of positions that pr has looked at in all its calls.
func (pr *Prover) Nodes() int64 { return pr.nodes }

// Solve returns the value of p, or Unknown if a limit, the memory or ctx ends first.
func (pr *Prover) Solve(ctx context.Context, p game.Position, limits Limits) Solution {
	pr.begin(ctx, p, limits)
	s := Solution{Value: pr.value(p)}
	s.Nodes = pr.nodes - pr.call.firstNode
	if s.Value == Unknown {
		s.Spent = pr.call.spent
	}
	return s
}

// CanWin reports whether a side can force a win from p, and whether that was
// proved. It is cheaper than Solve, which asks this of both sides.
func (pr *Prover) CanWin(ctx context.Context, p game.Position, side game.Side, limits Limits) (wins, proved bool) {
	pr.begin(ctx, p, limits)
	for nodes := int64(firstTurn); ; nodes *= 2 {
		if s := pr.takeTurn(question{p, side}, nodes); s.solved() || pr.spent() {
			return s.won(), s.solved()
		}
	}
}

func (pr *Prover) begin(ctx context.Context, p game.Position, limits Limits) {
	// A search that has replaced the whole memory this often forgets as fast as it learns.
	const mostTurnovers = 16
	if p.Rules() != pr.rules {
		pr.rules = p.Rules()
		pr.Reset()
	}
	pr.tablePieces = 0
	if pr.tables != nil && pr.tables.rules == pr.rules {
		pr.tablePieces = pr.tables.pieces
	}
	pr.memory.age()
	pr.call = call{done: ctx.Done(), firstNode: pr.nodes, lastNode: math.MaxInt64, lastEntry: pr.memory.added + mostTurnovers*pr.memory.capacity()}
	if limits.Nodes > 0 {
		pr.call.lastNode = pr.nodes + min(limits.Nodes, math.MaxInt64/2)
	}
	if limits.Time > 0 {
		pr.call.deadline = time.Now().Add(limits.Time)
	}
}

// spent reports whether the call must end. Once true, it stays so.
func (pr *Prover) spent() bool { return pr.nodes >= pr.call.nextCheck && pr.checkLimits() }

func (pr *Prover) checkLimits() bool {
	const nodesBetweenChecks = 2048
	c := &pr.call
	select {
	case <-c.done:
		c.spent = OutOfTime
	default:
	}
	switch {
	case c.spent != "":
	case pr.nodes >= c.lastNode:
		c.spent = OutOfNodes
	case pr.memory.added >= c.lastEntry:
		c.spent = OutOfMemory
	case !c.deadline.IsZero() && time.Now().After(c.deadline):
		c.spent = OutOfTime
	default:
		c.nextCheck = min(pr.nodes+nodesBetweenChecks, c.lastNode)
	}
	return c.spent != ""
}

// Questions take turns, with budgets that double, so that a hard one does not
// hold up an easy one that would settle the matter.
const (
	firstTurn = 1 << 10
	// firstFortressTurn is the budget from which ordinary search shares its turn with fortresses.
	firstFortressTurn = 1 << 20
	// fortressMembers is the number of boards that a turn's budget is divided among.
	fortressMembers = 32
)

func (pr *Prover) takeTurn(q question, nodes int64) status {
	key := q.key()
	s := pr.try(q, key, nodes)
	if !s.solved() && nodes >= firstFortressTurn {
		s = pr.tryFortress(q, key, effort{perMember: nodes / fortressMembers, until: pr.nodes + nodes})
	}
	return s
}

func (pr *Prover) value(p game.Position) Value {
	const unlikelyDivisor = 4 // the side less likely to win has its turn divided by this
	if p.Other() == 0 {
		return Unknown
	}
	questions := [2]question{{p, p.Side()}, {p, p.Side().Opponent()}}
	states := [2]status{{1, 1, 0}, {1, 1, 0}}
	for nodes := int64(firstTurn); ; nodes *= 2 {
		for i, q := range questions {
			turn := nodes
			if states[i].held() {
				continue
			} else if states[i].promise() < states[1-i].promise() {
				turn /= unlikelyDivisor
			}
			if states[i] = pr.takeTurn(q, turn); states[i].won() {
				return [2]Value{Win, Loss}[i]
			}
		}
		if states[0].held() && states[1].held() {
			return Draw
		}
		if pr.spent() {
			return Unknown
		}
	}
}
