package solver

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
)

func TestBookHoldsEveryPositionWithinNinePlies(t *testing.T) {
	if _, err := parseBook(bookFile); err != nil || len(bookFile) >= 1e6 {
		t.Fatalf("the book has %d bytes: %v", len(bookFile), err)
	}
	book, seen, level := OpeningBook(), map[game.Position]bool{}, []game.Position{game.Start()}
	for range 9 {
		var next []game.Position
		for _, p := range level {
			best := Loss
			for _, m := range book.Moves(p) {
				if best = max(best, m.Value); m.Value == Unknown {
					t.Fatalf("%v: %v has no value", p, m.Move)
				}
				if after := p.Play(m.Move); !seen[after] {
					seen[after], next = true, append(next, after)
				}
			}
			if book.Value(p) != best || book.Value(p.Mirror().SwapColours()) != best {
				t.Fatalf("%v is a %v, but its best move is a %v", p, book.Value(p), best)
			}
		}
		level = next
	}
	if len(seen) != 8544 {
		t.Errorf("got %d positions", len(seen))
	}
	want := map[string]Value{"c2-c3": Win, "b2-c3": Draw, "d2-c3": Loss, "d3-c3": Loss}
	for _, m := range book.Moves(game.Start()) {
		if m.Value != want[m.Move.String()] {
			t.Errorf("%v is given as a %v", m.Move, m.Value)
		}
	}
}

// Some positions take seconds with small tables, so the test draws until it has
// proved enough of each value in a short search. "verify --book" leaves none out.
func TestASampleOfTheBookIsProvedAgain(t *testing.T) {
	if testing.Short() {
		t.Skip("the proofs take seconds")
	}
	opening, rim := positionsWithin(game.Start(), OpeningBook().Plies())
	fullBoard := func(p game.Position) bool { return p.PieceCount() > 16 }
	far, planned := slices.DeleteFunc(opening[rim:], fullBoard), slices.Collect(OpeningBook().Positions())[len(opening):]
	prover, dice := NewProver(sixPieces(t), testMemory), rng.Source(1)
	for _, test := range []struct {
		from  []game.Position
		value Value
		count int
	}{{far, Win, 10}, {far, Loss, 10}, {far, Draw, 1}, {planned, Win, 20}, {planned, Loss, 20}} {
		from := slices.DeleteFunc(slices.Clone(test.from), func(p game.Position) bool { return OpeningBook().Value(p) != test.value })
		for tried, proved := 0, 0; proved < test.count; tried++ {
			p := from[dice.IntN(len(from))]
			if value := prover.Solve(t.Context(), p, Limits{Nodes: 300_000}).Value; value == test.value {
				proved++
			} else if value != Unknown || tried > 100 {
				t.Fatalf("try %d: %v is a %v, not a %v", tried, p, value, test.value)
			}
		}
	}
}

func TestBookBeatsRandomDefencesAsFarAsTheTables(t *testing.T) {
	book, dice := OpeningBook(), rng.Source(1)
	for i := range 300 {
		p := []game.Position{game.Start(), game.Start().Mirror(), game.Start().SwapColours()}[i%3]
		for winner := p.Side(); p.PieceCount() > book.TablePieces() && p.CanMove(); {
			best := book.BestMove(p)
			if !p.Legal(best.Move) || best.Value == Draw || (best.Value == Win) != (p.Side() == winner) {
				t.Fatalf("%v: got %v", p, best)
			}
			if p.Side() != winner {
				best.Move = p.Moves()[dice.IntN(len(p.Moves()))]
			}
			p = p.Play(best.Move)
		}
	}
}

func TestOracleReadsTheBookOnlyWhereItHolds(t *testing.T) {
	options := OracleOptions{Tables: sixPieces(t), Limits: Limits{Nodes: 1_000_000}}
	answer, end := NewOracle(options).answer(t.Context(), game.Start(), true), game.Start()
	for _, m := range answer.Line {
		end = end.Play(m)
	}
	if result, _ := end.Outcome(); answer.Value != Win || answer.Nodes != 0 || answer.Spent != "" || result != game.Black.Wins() {
		t.Errorf("got %+v, which ends in %v", answer, result)
	}
	options.Limits.Nodes = 100
	for _, p := range []game.Position{game.Rules{QuietLimit: 39}.Start(), game.Rules{QuietLimit: 41}.Start()} {
		if value := NewOracle(options).Value(t.Context(), p); value != Unknown {
			t.Errorf("with a quiet limit of %d the start is a %v", p.Rules().Limit(), value)
		}
	}
	if value := NewOracle(options).Value(t.Context(), game.Start().WithQuiet(39)); value != Draw {
		t.Errorf("with one step left the start is a %v", value)
	}
	path := filepath.Join(t.TempDir(), "proof")
	if certified, err := Certify(t.Context(), path, []game.Position{game.Start()}, CertifyOptions{Oracle: options}); err != nil || certified.Values != 0 {
		t.Errorf("100 nodes certified %+v: %v", certified, err)
	}
}

func TestABookIsTheSameOnAnyWorkersAndLargerTables(t *testing.T) {
	const sample = "testdata/v1.book"
	header, truth := bookHeader{start: testkit.FEN(t, "2w2/1w3/5/1b1b1/2b2 b 0"), plies: 2, tablePieces: 4}, sixPieces(t)
	want, err := os.ReadFile(sample)
	testkit.Check(t, err)
	for _, options := range []BookOptions{{Tables: fourPieces(t), Workers: 1}, {Tables: truth, Workers: 3}} {
		got, err := buildBook(t.Context(), header, options)
		testkit.Check(t, err)
		if !bytes.Equal(got, want) {
			t.Errorf("%d workers made another file: if the prover has changed, make opening.book again too", options.Workers)
		}
	}
	book, err := OpenBook(sample)
	testkit.Check(t, err)
	for p := range book.Positions() {
		if value, _ := truth.Probe(p); book.Value(p) != value {
			t.Errorf("%v is a %v, not a %v", p, value, book.Value(p))
		}
	}
	if len(book.strategy()) != book.boards || book.boards == 0 {
		t.Errorf("read %d of %d boards", len(book.strategy()), book.boards)
	}
}

func TestBadBooksAreRefused(t *testing.T) {
	text := string(bookFile)
	for content, want := range map[string]string{
		"":                     "not an opening book",
		text[:len(text)-1]:     "checksum",
		"alquerque-book 2 x\n": "newer",
		strings.Replace(text, "plies 9", "plies 30", 1):             "too large",
		string(bookHeader{start: game.Start(), plies: 3}.file(nil)): "lacks values",
	} {
		if _, err := OpenBook(testkit.File(t, "a.book", content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", content, err, want)
		}
	}
}

func FuzzBookStream(f *testing.F) {
	f.Add([]byte{0xff, 0, 0x55, 0xaa, 7})
	header := bookHeader{start: testkit.FEN(f, "2w2/1w3/5/1b1b1/2b2 b 0")}
	f.Fuzz(func(t *testing.T, stream []byte) {
		if book, err := parseBook(header.file(stream)); err == nil {
			for p := range book.Positions() {
				if best := book.BestMove(p); best.Value != Unknown && !p.Legal(best.Move) {
					t.Errorf("%v is not legal in %v", best.Move, p)
				}
			}
		}
	})
}

func BenchmarkUnpackBook(b *testing.B) {
	for b.Loop() {
		book, _ := parseBook(bookFile)
		book.strategy()
	}
}
