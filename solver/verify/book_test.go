package verify

import (
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

func smallBook(t *testing.T) *solver.Book {
	book, err := solver.OpenBook("../testdata/v1.book")
	testkit.Check(t, err)
	return book
}

func TestATrueBookPasses(t *testing.T) {
	options := BookOptions{Options: Options{TablesDir: testtables.Dir(t, 4, game.Rules{})}, Sample: 3}
	result, err := Book(t.Context(), smallBook(t), options)
	if err != nil || !result.Valid || result.Book.Derived == 0 || result.Book.Certified != 3 || result.Book.Unchecked == 0 {
		t.Errorf("got %+v, %+v, %v", result, result.Book, err)
	}
	if _, err := Book(t.Context(), solver.OpeningBook(), options); err == nil || !strings.Contains(err.Error(), "8-piece tables") {
		t.Errorf("with small tables: %v", err)
	}
}

// alteredBook says something else about one position.
type alteredBook struct {
	*solver.Book
	at   game.Position
	says solver.MoveValue
}

func (b alteredBook) Value(p game.Position) solver.Value {
	if p == b.at {
		return b.says.Value
	}
	return b.Book.Value(p)
}

func (b alteredBook) BestMove(game.Position) solver.MoveValue {
	if b.says.Move == (game.Move{}) {
		return solver.MoveValue{}
	}
	return b.says
}

func TestFalseValuesAndMovesAreFound(t *testing.T) {
	book, tables, truth := smallBook(t), testtables.Build(t, 4), testtables.Build(t, 5)
	checked := 0
	for p := range book.Positions() {
		if checked++; checked > 60 {
			break
		}
		value := book.Value(p)
		wrong := value%solver.Win + 1
		derived, err := checkEntry(alteredBook{book, p, solver.MoveValue{Value: wrong}}, tables, p)
		if err == nil && !derived {
			err = certifyClaim(t.Context(), tables, Claim{Position: p, Value: wrong})
		}
		if _, found := err.(flaw); !found {
			t.Errorf("%v passed as a %v: %v", p, wrong, err)
		}
		for _, m := range p.Moves() {
			if reply, _ := truth.Probe(p.Play(m)); reply.Opposite() != value {
				if _, err := checkEntry(alteredBook{book, p, solver.MoveValue{Move: m, Value: value}}, tables, p); err == nil {
					t.Errorf("%v passed as the move in %v", m, p)
				}
			}
		}
	}
}
