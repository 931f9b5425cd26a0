package verify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"alquerque/game"
	"alquerque/internal/parallel"
	"alquerque/internal/rng"
	"alquerque/solver"
)

// BookOptions says how [Book] checks. The zero value checks everything with the default tables.
type BookOptions struct {
	Options
	// Sample, unless zero, is how many of the values that need a proof of their own
	// get one. Seed chooses them.
	Sample int
	Seed   uint64
}

// BookCounts divides the positions of an opening book by how they were checked.
type BookCounts struct {
	// Derived values follow from those after their moves, in the book or the tables.
	Derived int `json:"derived"`
	// Certified values were proved again, and their certificates checked.
	Certified int `json:"certified"`
	// Unchecked values needed such a proof, and were not in the sample.
	Unchecked int `json:"unchecked"`
}

// Book checks an opening book. Most values follow from those after their moves,
// which is enough for the reason that it is in a certificate. For each of the rest
// the prover must write a certificate, without the book, that passes the check.
func Book(ctx context.Context, book *solver.Book, options BookOptions) (Result, error) {
	if book == nil {
		return Result{}, errors.New("this program was built without the opening book")
	}
	options.Rules = game.Rules{}
	tables, err := options.load(ctx)
	if err != nil {
		return Result{}, err
	}
	defer tables.Close()
	if book.TablePieces() > tables.Pieces() {
		return Result{}, tooSmall("the book", book.TablePieces(), tables)
	}
	result := Result{QuietLimit: options.Rules.Limit(), TablePieces: tables.Pieces(), Book: &BookCounts{}}
	err = checkBook(ctx, book, tables, options, result.Book)
	if err == nil && options.CheckTables {
		result.TablePositions, err = checkTables(ctx, tables, tables.Pieces(), options.Options)
	}
	return verdict(result, err)
}

// openingBook is all that the checks take from a book.
type openingBook interface {
	Value(game.Position) solver.Value
	BestMove(game.Position) solver.MoveValue
}

func checkBook(ctx context.Context, book *solver.Book, tables *solver.Tables, options BookOptions, counts *BookCounts) error {
	var open []Claim
	for p := range book.Positions() {
		derived, err := checkEntry(book, tables, p)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if derived {
			counts.Derived++
		} else {
			open = append(open, Claim{Position: p, Value: book.Value(p)})
		}
	}
	if options.Sample > 0 && options.Sample < len(open) {
		hash := func(c Claim) uint64 { return rng.Derive(options.Seed, c.Position.Key()) }
		slices.SortStableFunc(open, func(a, b Claim) int { return cmp.Compare(hash(a), hash(b)) })
		open, counts.Unchecked = open[:options.Sample], len(open)-options.Sample
	}
	certify := func(ctx context.Context, c Claim) (Claim, error) { return c, certifyClaim(ctx, tables, c) }
	for _, err := range parallel.Map(ctx, options.Workers, parallel.Jobs(slices.Values(open)), certify) {
		if err != nil {
			return err
		}
		counts.Certified++
		options.Progress.Report("proving again", int64(counts.Certified), int64(len(open)))
	}
	return nil
}

// checkEntry reports whether the value of p follows from those after its moves. It
// returns a flaw if they contradict it, or if the book's move does not keep it.
func checkEntry(book openingBook, tables lookup, p game.Position) (derived bool, err error) {
	worth := func(m game.Move) solver.Value {
		next := p.Play(m)
		final, _ := finalValue(next)
		looked, _ := tables.Probe(next)
		return cmp.Or(final, looked, book.Value(next)).Opposite()
	}
	stated := book.Value(p)
	least, _ := finalValue(p)
	most := least
	for _, m := range p.Moves() {
		value := worth(m)
		least, most = max(least, value, solver.Loss), max(most, cmp.Or(value, solver.Win))
	}
	if stated < least || stated > most {
		return false, flaw(fmt.Sprintf("the book gives %v as a %v, but its moves do not", p, stated))
	}
	if best := book.BestMove(p); best.Value != solver.Unknown && (!p.Legal(best.Move) || worth(best.Move) != stated) {
		return false, flaw(fmt.Sprintf("the book plays %v in %v, but nothing shows that this keeps a %v", best.Move, p, stated))
	}
	return least == most, nil
}

func certifyClaim(ctx context.Context, tables *solver.Tables, claim Claim) error {
	var text bytes.Buffer
	if _, err := solver.NewProver(tables, 0).WriteProof(ctx, &text, []game.Position{claim.Position}, solver.Limits{}); err != nil {
		return err
	}
	c, err := parse("the certificate of "+claim.Position.String(), &text)
	if err != nil {
		return err
	}
	if proved := c.claims[0]; proved.Position != claim.Position || proved.Value != claim.Value {
		return flaw(fmt.Sprintf("the book gives %v as a %v, but the prover finds a %v", claim.Position, claim.Value, proved.Value))
	}
	return c.check(ctx, tables)
}
