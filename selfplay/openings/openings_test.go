package openings

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
)

func first(t testing.TB, n int, options Options) (list []Opening) {
	t.Helper()
	book, err := Generate(options)
	testkit.Check(t, err)
	for opening := range book.All() {
		if list = append(list, opening); len(list) == n {
			return list
		}
	}
	t.Fatalf("%v ran out after %d", book, len(list))
	return nil
}

func TestOpeningsAreQuietPlayableAndDistinctAcrossPools(t *testing.T) {
	for _, r := range recipes {
		seen := map[game.Position]bool{}
		for _, pool := range []Pool{Test, Training, Selection} {
			for _, opening := range first(t, 300, Options{Kind: r.kind, Pool: pool}) {
				p := opening.Position().WithQuiet(0)
				if p.Jumpers() != 0 || len(p.Moves()) < 2 || p.PieceCount() < r.minPieces || r.kind == Level && p.Lead() != 0 {
					t.Fatalf("%v is not a %s opening", p, r.kind)
				}
				if seen[p] {
					t.Fatalf("%s: %v comes twice", r.kind, p)
				}
				seen[p], seen[p.Mirror()], seen[p.SwapColours()], seen[p.Mirror().SwapColours()] = true, true, true, true
			}
		}
	}
}

// A dataset names its book by kind, pool and seed, so these must never come to
// mean other openings.
func TestBooksNeverChange(t *testing.T) {
	for kind, want := range map[Kind]string{Varied: "6a688204", Level: "021e3940", Unbalanced: "1d3298d6"} {
		for _, workers := range []int{1, 5} {
			book := first(t, 100, Options{Kind: kind, Seed: 1, Workers: workers})
			if got := fmt.Sprintf("%.4x", sha256.Sum256([]byte(fmt.Sprint(book)))); got != want {
				t.Errorf("with %d workers the %s book's hash is %s, not %s", workers, kind, got, want)
			}
		}
	}
}

func TestWrittenOpeningsReadBack(t *testing.T) {
	list := first(t, 30, Options{})
	list[0] = Opening{Start: list[0].Position()}
	list[1] = Opening{list[1].Start.Play(list[1].Moves[0]), list[1].Moves[1:]}
	var text strings.Builder
	testkit.Check(t, Write(&text, list))
	book, repeats, err := read("book", strings.NewReader(text.String()+list[2].Position().Mirror().String()), game.Rules{})
	testkit.Check(t, err)
	if got := slices.Collect(book.All()); repeats != 1 || fmt.Sprint(got) != fmt.Sprint(list) {
		t.Errorf("got %v and %d repeats", got, repeats)
	}
}

func TestSampleFileOpens(t *testing.T) {
	book, _, err := Read("testdata/openings.txt", game.Rules{})
	testkit.Check(t, err)
	want := "[c2-c3 c4xc2 c1xc3 wwwww/ww3/5/3bb/bbbbb w 3 w4/5/5/5/4b b 0 e1-e2 b2-c3 d4xb2]"
	if got := fmt.Sprint(slices.Collect(book.All())); got != want {
		t.Errorf("got %s", got)
	}
}

func TestTableWithAHeaderOpens(t *testing.T) {
	book, _, err := read("book", strings.NewReader("fen,note\n\"5/5/1w3/w4/b4 b 0\",first\n"), game.Rules{})
	testkit.Check(t, err)
	if got := fmt.Sprint(slices.Collect(book.All())); got != "[5/5/1w3/w4/b4 b 0]" || book.Titles() != 1 {
		t.Errorf("got %s below %d titles", got, book.Titles())
	}
}

// A stopped run resumes only if its book keeps its name.
func TestBookFilesKeepTheirNames(t *testing.T) {
	book, _, err := Read("testdata/spellings.txt", game.Rules{})
	testkit.Check(t, err)
	if want := "file of 9, sha256 1fe403bac6d15a75"; book.String() != want {
		t.Errorf("got %q, want %q", book, want)
	}
}

func TestBadFilesNameTheLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"# only a comment\n":              "book: the file holds no positions",
		"c2-c3\n\nc2-c3 c4xc2 c1-c2":      "book:3: ",
		"c2-c3\nMy openings":              `book:2: "My openings" is not a position`,
		"w4/5/5/5/4b b 40":                "book:1: the game is already over",
		strings.Repeat("c2-c3 ", 100_000): "longer than the limit",
	} {
		if _, _, err := read("book", strings.NewReader(text), game.Rules{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("1. c2-c3 c4xc2 # two\n\"w4/5/5/5/4b b 0\";e1-e2")
	f.Fuzz(func(t *testing.T, text string) {
		book, _, err := read("book", strings.NewReader(text), game.Rules{})
		if err != nil {
			return
		}
		var written strings.Builder
		testkit.Check(t, Write(&written, slices.Collect(book.All())))
		if again, _, err := read("book", strings.NewReader(written.String()), game.Rules{}); err != nil || again.String() != book.String() {
			t.Errorf("%q reads back as %v, %v", written.String(), again, err)
		}
	})
}
