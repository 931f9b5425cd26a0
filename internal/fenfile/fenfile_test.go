package fenfile

import (
	"fmt"
	"strings"
	"testing"

	"alquerque/game"
)

const (
	small     = "w4/5/5/w1b2/2b2 b 22"
	afterC2C3 = "wwwww/wwwww/wwbbb/bb1bb/bbbbb w 1"
)

var cases = map[string]string{
	small + "\n\n" + small + " # again\n":                    "[" + small + " " + small + "]",
	"Solved 1/2/2026\nvalue;fen\nwin;\"" + small + "\"\n;\n": "[" + small + "]",
	"w4/5/5/w1b2/2b2\tb\t22\twin":                            "[" + small + "]",
	"1. C2-C3\nwwwww/wwwww/ww1bb/bbbbb/bbbbb b moves c2-c3":  "[" + afterC2C3 + " " + afterC2C3 + "]",
	"c2-c3,c4xc2":                       "[wwwww/ww1ww/ww1bb/bbwbb/bbbbb b 0]",
	"w4/5/5/5/5 b 0":                    "[w4/5/5/5/5 b 0]",
	"startpos moves c2-c3\n" + small:    "[" + afterC2C3 + " " + small + "]",
	"fen,note\n\"" + small + "\",first": "[" + small + "]",
	"fen,best\n" + small + ",c2-c3":     "[" + small + "]",
	"best,Moves,fen\nc1-b1,c2-c3," + small + "\nc1-b1,," + small: "[w4/5/2b2/w4/2b2 w 23 " + small + "]",
	"name;moves;best\nwin;c2-c3;c4xc2":                           "[" + afterC2C3 + "]",
	"```\n" + small + "\n```":                                    "[" + small + "]",
	"7," + small + ",win":                                        "[" + small + "]",
	"fen\n":                                                      "list: the file holds no positions",
	"w4/5/b4 b 0\n" + small:                                      "list:1: ",
	small + "\nnonsense":                                         `list:2: "nonsense" is not a position`,
	"c2-c4":                                                      "list:1: c2-c4 is not legal",
	small + "\n" + strings.Repeat("w", maxLineLength):            "list:2: the line is longer",
	strings.Repeat("words\n", maxTitles+1) + small + "\n\n\n": "list:11: ",
}

func read(text string, options Options) (positions []game.Position, err error) {
	_, err = Read("list", strings.NewReader(text), options, func(entry Entry) error {
		positions = append(positions, entry.Position)
		return nil
	})
	return positions, err
}

func expect(t *testing.T, text string, options Options, want string) {
	t.Helper()
	positions, err := read(text, options)
	got := fmt.Sprint(positions)
	if err != nil {
		got = err.Error()
	}
	if !strings.HasPrefix(got, want) {
		t.Errorf("%.60q, %+v: got %s, want %s", text, options, got, want)
	}
}

func TestRead(t *testing.T) {
	for text, want := range cases {
		expect(t, text, Options{}, want)
		expect(t, text, Options{JoinCells: true}, want)
	}
}

func TestMovesInCellsAfterAFEN(t *testing.T) {
	const after = "[w4/5/2b2/w4/2b2 w 23]"
	expect(t, small+",c2-c3", Options{}, "["+small+"]")
	expect(t, small+",c2-c3", Options{JoinCells: true}, after)
	expect(t, "A title;;\n"+small+";c2-c3;a note", Options{JoinCells: true}, after)
	expect(t, small+",c2-c4", Options{JoinCells: true}, "list:1: c2-c4 is not legal")
}

func FuzzRead(f *testing.F) {
	for text := range cases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		positions, _ := read(text, Options{JoinCells: true})
		for _, p := range positions {
			if again, err := Parse(p.String(), game.Rules{}); err != nil || again.Position != p {
				t.Errorf("%v reads back as %v: %v", p, again, err)
			}
		}
	})
}
