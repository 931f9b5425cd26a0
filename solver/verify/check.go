package verify

import (
	"context"
	"fmt"

	"alquerque/game"
	"alquerque/solver"
)

// lookup is all that the checks take from the solver.
type lookup interface {
	Probe(game.Position) (value solver.Value, steps int)
}

// flaw is a reason to reject a certificate or tables, as opposed to a failure to read them.
type flaw string

func (f flaw) Error() string { return string(f) }

// kind is what a fact says about the side to move.
type kind uint8

const (
	win    kind = iota // by the fact's move
	noLoss             // by the fact's move
	noWin              // whatever it plays
	loss               // whatever it plays
)

var kindNames = [...]string{"win", "no-loss", "no-win", "loss"}

func (k kind) hasMove() bool { return k == win || k == noLoss }

// afterMove returns what must then be true of the opponent.
func (k kind) afterMove() kind { return loss - k }

func (k kind) fits(v solver.Value) bool {
	switch v {
	case solver.Win:
		return k == win || k == noLoss
	case solver.Draw:
		return k == noLoss || k == noWin
	case solver.Loss:
		return k == noWin || k == loss
	}
	return false
}

// extendsTo reports whether a fact stated with some steps left is also true with
// others. A forced result stays forced with more steps, and one that cannot be
// forced cannot be with fewer.
func (k kind) extendsTo(stated, other int) bool {
	if k == win || k == loss {
		return other >= stated
	}
	return other <= stated
}

type fact struct {
	position game.Position
	move     game.Move
	kind     kind
	line     int32
}

type subject struct {
	board uint64
	kind  kind
}

func subjectOf(p game.Position, k kind) subject { return subject{p.Canonical().Key(), k} }

type checker struct {
	tables      lookup
	tablePieces int
	stepsLeft   map[subject]int // of the strongest fact on each subject
}

// check returns a flaw unless the certificate proves all its claims.
//
// Each fact is checked one move deep against the other facts. That is enough:
// were some fact false, take a false one with the fewest pieces and then the
// fewest steps left, counting those it extends to. Its moves lead to facts with
// fewer pieces or fewer steps, which are true, and so it is true itself.
func (c *certificate) check(ctx context.Context, tables lookup) error {
	ch := checker{tables, c.tablePieces, make(map[subject]int, len(c.facts))}
	for _, f := range c.facts {
		if !ch.isStated(f.position, f.kind) {
			ch.stepsLeft[subjectOf(f.position, f.kind)] = f.position.StepsLeft()
		}
	}
	for _, claim := range c.claims {
		for k := range loss + 1 {
			needed := k.fits(claim.Value) && (claim.Value == solver.Draw || k == win || k == loss)
			if needed && !ch.supports(claim.Position, k) {
				return c.flawAt(claim.line, "nothing shows that %v is a %v", claim.Position, claim.Value)
			}
		}
	}
	for i, f := range c.facts {
		if i%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if err := ch.check(f); err != nil {
			return c.flawAt(f.line, "%v", err)
		}
	}
	if !c.checksumOK {
		return c.flawAt(c.lines, "the checksum is missing or wrong: the certificate was changed or cut short")
	}
	return nil
}

func (c *certificate) flawAt(line int32, format string, args ...any) error {
	return flaw(fmt.Sprintf("%s:%d: ", c.name, line) + fmt.Sprintf(format, args...))
}

func (ch *checker) check(f fact) error {
	moves := f.position.Moves()
	switch {
	case len(moves) == 0:
		return fmt.Errorf("the game is over in %v", f.position)
	case f.kind.hasMove() && !f.position.Legal(f.move):
		return fmt.Errorf("%v is not legal in %v", f.move, f.position)
	case f.kind.hasMove():
		moves = []game.Move{f.move}
	}
	for _, m := range moves {
		if next, needed := f.position.Play(m), f.kind.afterMove(); !ch.supports(next, needed) {
			return fmt.Errorf("after %v, nothing shows \"%s %v\"", m, kindNames[needed], next)
		}
	}
	return nil
}

// supports reports whether the rules, the tables or a fact say k of p.
func (ch *checker) supports(p game.Position, k kind) bool {
	if value, over := finalValue(p); over {
		return k.fits(value)
	}
	if p.PieceCount() <= ch.tablePieces {
		value, _ := ch.tables.Probe(p)
		return k.fits(value)
	}
	return ch.isStated(p, k)
}

func (ch *checker) isStated(p game.Position, k kind) bool {
	stated, ok := ch.stepsLeft[subjectOf(p, k)]
	return ok && k.extendsTo(stated, p.StepsLeft())
}

func finalValue(p game.Position) (value solver.Value, over bool) {
	switch result, _ := p.Outcome(); result {
	case game.Unfinished:
		return solver.Unknown, false
	case game.Draw:
		return solver.Draw, true
	}
	return solver.Loss, true
}
