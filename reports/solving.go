package reports

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/view"
	"alquerque/solver"
	"alquerque/solver/verify"
)

// Answer shows a position's value, those of its moves and a best line. It has
// no blank lines, so that many can follow each other.
func Answer(a solver.Answer) view.View {
	verdict := sidedValue(a.Position, a.Value)
	if a.Value == solver.Unknown {
		verdict += fmt.Sprintf(" (out of %s)", a.Spent)
	}
	var table format.Table
	for _, m := range slices.SortedFunc(maps.Keys(a.Moves), func(m, n game.Move) int {
		return cmp.Or(cmp.Compare(a.Moves[n], a.Moves[m]), strings.Compare(m.String(), n.String()))
	}) {
		table.Add("", m.String(), a.Moves[m].String())
	}
	text := fmt.Sprintf("%v: %s\n%s", a.Position, verdict, table)
	if len(a.Line) > 0 {
		text += "  line: " + movesText(a.Line)
	}
	return view.Of(a, view.Code(text))
}

// Verification shows the verdict on a certificate, tables or a book.
func Verification(r verify.Result) view.View {
	if !r.Valid {
		return view.Of(r, view.Text("NOT VALID: "+r.Flaw))
	}
	var claims view.Table
	for _, claim := range r.Claims {
		claims.Add(claim.Position.String(), sidedValue(claim.Position, claim.Value))
	}
	blocks := []view.Block{claims}
	if r.Claims != nil {
		blocks = append(blocks, view.Textf("Valid: %s, with a quiet limit of %d and %d-piece tables.", format.Plural(r.Facts, "fact"), r.QuietLimit, r.TablePieces))
	}
	if b := r.Book; b != nil {
		blocks = append(blocks, view.Textf("No flaw in the book: %s follow from their moves, and %s of the other %s were proved again.",
			format.Plural(b.Derived, "value"), format.Count(b.Certified), format.Count(b.Certified+b.Unchecked)))
	}
	if r.TablePositions > 0 {
		blocks = append(blocks, view.Textf("The %d-piece tables are consistent: %s checked.", r.TablePieces, format.Plural(r.TablePositions, "position")))
	}
	return view.Of(r, blocks...)
}

// Census yields a line of CSV for each material as it is counted, the first under the columns' names.
func Census(tables *solver.Tables) iter.Seq[view.View] {
	return func(yield func(view.View) bool) {
		head := "mover_pieces,other_pieces,positions,wins,draws,losses,most_steps_needed\n"
		for r := range tables.Census() {
			line := fmt.Sprintf("%d,%d,%d,%d,%d,%d,%d", r.MoverPieces, r.OtherPieces, r.Positions, r.Wins, r.Draws, r.Losses, r.MostSteps)
			if !yield(view.Of(r, view.Code(head+line))) {
				return
			}
			head = ""
		}
	}
}

// sidedValue names the side that a win or a loss is for.
func sidedValue(p game.Position, value solver.Value) string {
	if value == solver.Win || value == solver.Loss {
		return fmt.Sprintf("%v for %v", value, p.Side())
	}
	return value.String()
}

func movesText(moves []game.Move) string { return strings.Trim(fmt.Sprint(moves), "[]") }
