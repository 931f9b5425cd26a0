package gamefile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

// outline reads a text and gives a line for each game or error.
func outline(name, text string, options gamefile.ReadOptions) string {
	var lines []string
	for g, err := range gamefile.Read(name, strings.NewReader(text), options) {
		if err != nil {
			lines = append(lines, err.Error())
		} else {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s/%s %v %v %s", g.Black, g.White, g.Moves, g.Result, g.Ending)))
		}
	}
	return strings.Join(lines, "\n")
}

func asUTF16(text string) string {
	encoded := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

const (
	three   = "[c2-c3 c4xc2 c1xc3]"
	unnamed = "Black/White " + three + " unfinished"
	named   = "Ann/Bo " + three + " black resignation"
	tags    = "[Black \"Ann\"]\n[White \"Bo\"]\n"
	// lastHop is won by Black's a1xa3xc3.
	lastHop = "5/5/1w3/w4/b4 b 0"
)

var readable = []struct{ name, text, want string }{
	{"a.pdn", tags + "[Result \"1-0\"]\n\n1. c2-c3 c4xc2 2. c1xc3 *", named},
	{"a.pdn", tags + "1.c2-c3 1...c4:c2 2.C1-C3 2-0", named},
	{"a.pdn", tags + "1. c2-c3 {so} 1. ... c4xc2 2. c1xc3 1-0", named},
	{"a.pdn", "% mine\n" + tags + "{go\non} 1. c2-c3!? $14 (1. d2-c3(?) {no )} (1. b2-c3 /FEN \"W:Wa5:Ba1\"/)) c4xc2(!) ; so be it\n2. c1xc3!! 1-0 {fine}", named},
	{"a.pdn", `[black "Ann"] [WHITE "Bo"] 1. c2 – c3 c4×c2 2. c1c3 1–0`, named},
	{"a.pdn", "My games\n\n" + tags + "1. c2-c3 c4xc2 2. c1xc3 1-0", named},
	{"a.pdn", asUTF16(strings.ReplaceAll(tags, "\n", "\r\n") + "1. c2-c3 c4xc2 2. c1xc3 1-0"), named},
	{"a.pdn", tags + "c2-c3\nc4xc2\n\nc1xc3 1-0\n" + tags + "c2-c3 c4xc2 c1xc3 1-0", named + "\n" + named},
	{"a.pdn", tags + "\n" + tags + "c2-c3", "Ann/Bo [] unfinished\nAnn/Bo [c2-c3] unfinished"},
	{"a.pdn", "1. c2-c3 c4xc2 2. c1xc3 * 1. c2-c3 ½-½", unnamed + "\nBlack/White [c2-c3] draw agreement"},
	{"a.pdn", "[Termination \"Time forfeit\"]\nc2-c3 0-1", "Black/White [c2-c3] white time"},
	{"a.pdn", tags + "[Termination \"Bo won on time\"]\nc2-c3 0-1", "Ann/Bo [c2-c3] white time"},
	{"a.pdn", tags + "[Termination \"Bo lost on time\"]\nc2-c3 *", "Ann/Bo [c2-c3] black time"},
	{"a.pdn", tags + "[Termination \"Flagged won by resignation\"]\nc2-c3 0-1", "Ann/Bo [c2-c3] white resignation"},
	{"a.pdn", tags + "c2-c3 {White forfeits on time} 1-0", "Ann/Bo [c2-c3] black time"},
	{"a.pdn", tags + "c2-c3 {Just on time.} 1-0", "Ann/Bo [c2-c3] black resignation"},
	{"a.pdn", tags + "c2-c3 {He often lost on time} c4xc2 1-0", "Ann/Bo [c2-c3 c4xc2] black resignation"},
	{"a.txt", "c2-c3 white won on time\nc2-c3 white lost on time", "Black/White [c2-c3] white time\nBlack/White [c2-c3] black time"},
	{"a.csv", "moves,result,status\nc2-c3,White won on time,\nc2-c3,black,outoftime\n", "Black/White [c2-c3] white time\nBlack/White [c2-c3] black time"},
	{"a.csv", "# black,white,moves,result\nAnn,Bo,c2-c3 c4xc2 c1xc3,1-0\n", named},
	{"a.pdn", "[Größe “5”]\n[स्तर \"3\"]\n[Anne\u0301e \"2026\"]\n[棋譜 \"a, moves, result\"]\n" + tags + "c2-c3 c4xc2 c1xc3 1-0", named},
	{"a.pdn", "[GameType \"99,B,5,5,A0,0\"][FEN \"" + lastHop + "\"] 1. a1xc3 *", "Black/White [a1xa3xc3] black no-pieces"},
	{"a.pdn", "[FEN \"B:Wa2,b3:Ba1.\"] 1. a1xc3 1-0", "Black/White [a1xa3xc3] black no-pieces"},
	{"a.pdn", "/FEN \"B:Wa2,b3:Ba1\"/ 1. a1xc3", "Black/White [a1xa3xc3] black no-pieces"},
	{"a.pdn", "[Black \"Al \"the\" Zo\xeb\"]\n*", "Al \"the\" Zoë/White [] unfinished"},

	// The grammar of PDN 3.0: white space is optional, a line break is some, and a comment holds anything.
	{"a.pdn", "1. c2-c3 $1c4xc2 *", "Black/White [c2-c3 c4xc2] unfinished"},
	{"a.pdn", "[Black\"Ann\"][White\"Bo\"]1.c2-c3$1$14c4xc22.c1xc3$31-0", named},
	{"a.pdn", "1.c2-c3c4xc2c1xc3*", unnamed},
	{"a.pdn", "[Black\n\"Ann\"]\n\n1. c2-c3 *", "Ann/White [c2-c3] unfinished"},
	{"a.pdn", "[\nBlack % who\n\n\"Ann\nLee\"\n] [White\n\"Bo\"] 1. c2-c3 *", "Ann Lee/Bo [c2-c3] unfinished"},
	{"a.pdn", "[Black \"Ann\"]\n\n1. c2-c3 {as in\n[Event \"Club night\"]\nround 2} c4xc2 *", "Ann/White [c2-c3 c4xc2] unfinished"},
	{"a.pdn", tags + "1. c2-c3 {as in\n" + tags + "\n1. d2-c3 (b4xd2 { * % ;\n", "a.pdn:3: game 1: a comment opens with { and is never closed\na.pdn:7: game 2: a comment opens with { and is never closed"},
	{"a.pdn", tags + "1. c2-c3 {as in\n" + tags + "\n1. d2-c3 (b4xd2 * % ;\n} c4xc2 2. c1xc3 1-0", named},
	{"a.pdn", "{\nmoves, result\n}\n% black,white,moves\n1. c2-c3 c4xc2 2. c1xc3 *", unnamed},
	{"a.pdn", "{\"by\": \"Ann\"} 1. c2-c3 c4xc2 2. c1xc3 *", unnamed},
	{"a.pdn", "1.\n\nc2-c3\n\n1. ... c4xc2\n(\n1. ... c4xc2\n)\n2.\nc1xc3\n*", unnamed},
	{"a.pdn", "1. c2-c3 (\n1. d2-c3\n)\n\nc4xc2 2. c1xc3 *", unnamed},
	{"a.pdn", "1. c2\n-\nc3 c4x\nc2 2. c1\nxc3 *", unnamed},
	{"a.pdn", "/FEN\n\"B:Wa2,b3:Ba1\"\n/\n1. a1xa3x\nc3", "Black/White [a1xa3xc3] black no-pieces"},
	// Match runners state the result twice.
	{"a.pdn", tags + "[Result \"1-0\"]\n[Winner \"Ann\"]\n[FEN \"startpos\"]\n\n1. c2-c3 1-0", "Ann/Bo [c2-c3] black resignation"},
	{"a.pdn", "[Winner \"Bo\"][Result \"*\"]" + tags + "1. c2-c3 *", "Ann/Bo [c2-c3] white resignation"},
	{"a.pdn", "[Result \"1-1\"][Winner \"none\"]" + tags + "1. c2-c3 *", "Ann/Bo [c2-c3] draw agreement"},
	{"a.pdn", "[GameType \"1\"] 1. c2-c3 c4xc2 2. c1xc3 *", unnamed},
	{"a.pdn", "1. c2-c3 {[%score 3]} c4xc2 *", "Black/White [c2-c3 c4xc2] unfinished"},

	{"a.txt", "c2-c3 c4xc2 c1xc3\nc2-c3, c4xc2, c1xc3\n\n# more\nc2-c3;c4xc2;c1xc3", unnamed + "\n" + unnamed + "\n" + unnamed},
	{"a.txt", "startpos moves c2-c3 c4xc2 c1xc3\nSTARTPOS MOVES c2-c3 c4xc2 c1xc3", unnamed + "\n" + unnamed},
	{"a.txt", "Club night\nc2-c3\nc4xc2\nc1xc3\n\nc2-c3\nc4xc2\nc1xc3\n", unnamed + "\n" + unnamed},
	{"a.txt", "1. c2-c3 c4xc2\n2. c1xc3\n1. c2-c3 c4xc2\n\n2. c1xc3\n", unnamed + "\n" + unnamed},
	{"a.txt", "c2-c3 draw\nc2-c3 black resigns\nc2-c3\n1-0", "Black/White [c2-c3] draw agreement\nBlack/White [c2-c3] white resignation\nBlack/White [c2-c3] black resignation"},
	{"a.txt", lastHop + " a1xc3\n" + lastHop + " moves a1xc3", "Black/White [a1xa3xc3] black no-pieces\nBlack/White [a1xa3xc3] black no-pieces"},

	{"a.jsonl", `{"Black":"Ann","white":"Bo","moves":["c2-c3","c4xc2","c1xc3"],"result":"Black","id":"x7","more":{"a":[1]}}`, named},
	{"a.jsonl", "\ufeff\n" + `{"moves":"1. c2-c3 c4xc2 2. c1xc3","result":null,"scores":[1,0]}` + "\r\n\r\n", unnamed},
	{"a.jsonl", `{"black":"NaN\u0000","white":NaN,"moves":["c2-c3"],"scores":[NaN]}`, "NaN/White [c2-c3] unfinished"},
	{"a.json", "[\n {\n  \"moves\": [\"c2-c3\", \"c4xc2\",\n \"c1xc3\"]\n },{\"moves\":\"c2-c3 c4xc2 c1xc3\"}\n]", unnamed + "\n" + unnamed},

	{"a.csv", "black,white,moves,result\nAnn,Bo,c2-c3 c4xc2 c1xc3,1-0\n", named},
	{"a.txt", "sep=;\nOur games;;\n;;;\n Winner ;Black Player;White;MOVES;Date\n\nblack; Ann ;Bo;c2-c3, c4xc2, c1xc3\n;;;;\n", named},
	{"a.tsv", asUTF16("moves\tid\r\n['c2-c3', 'c4xc2', 'c1xc3']\t1.0\r\nmoves\tid\r\nc2-c3 c4xc2 c1xc3\t2\r\n"), unnamed + "\n" + unnamed},
	{"a.csv", "```csv\nblack,white,moves,result,quiet_limit\nAnn\u00a0,Bo,c2-c3 c4xc2 c1xc3,B,4e+01\n```", named},
	{"a.csv", "c2-c3,c4xc2,c1xc3,,\n", unnamed},
}

func TestReadsFilesAsPeopleWriteThem(t *testing.T) {
	for _, c := range readable {
		if got := outline(c.name, c.text, gamefile.ReadOptions{}); got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

var faulty = []struct{ name, text, want string }{
	{"a.pdn", tags + "[Result \"1-0\"][Termination \"Bo won on time\"]\nc2-c3", `a.pdn:3: game 1: result is given twice, as "1-0" and as "Bo won on time"`},
	{"a.pdn", tags + "\n1. c2-c3 c4xc2\n2. d3-c3 *", "a.pdn:5: game 1: black's move 2 (ply 3): d3-c3 is not legal here: a capture must be played"},
	{"a.pdn", "1. c2-c3 b3-b2", "(legal: c4xc2)"},
	{"a.pdn", "[FEN \"" + lastHop + "\"] a1xa3", "must go on hopping from a3"},
	{"a.pdn", "[FEN \"" + lastHop + "\"]\n[Result \"0-1\"] a1xc3", "a.pdn:2: game 1: the result contradicts the board: it is given as a win for White, but the moves end in a win for Black (no-pieces); 1-0 is a win for Black"},
	{"a.pdn", "[Termination \"blocked\"] c2-c3 1-0", "but the game goes on"},
	{"a.pdn", "[Termination \"resignation\"] c2-c3 1-1", `the result "draw" does not fit the ending "resignation"`},
	{"a.pdn", "[Result \"1-0\"] c2-c3 0-1", `given as "1-0", but the moves are followed by "0-1"`},
	{"a.pdn", tags + "[Result \"1-0\"][Winner \"Bo\"] c2-c3", `result is given twice, as "1-0" and as "Bo"; 1-0 is a win for Black (import --white-first`},
	{"a.pdn", tags + "[Result \"1-0\"][Winner \"Cy\"] c2-c3", `"Cy" is not a result`},
	{"a.pdn", "[GameType \"1\"]\n[Result \"1-0\"]\n\n1-0", "a.pdn:1: game 1: this is another game"},
	{"a.pdn", "[FEN \"B:Wa5:Ba1:H3\"][StartQuietCount \"4\"] *", "the quiet count is given twice"},
	{"a.csv", "black,white,moves\nAnn,Bo,b3-c3 d3xb3 a3xc3\n", "the game fits the mirrored set-up (Black on a3 and b3), which import --mirrored reads"},
	{"a.txt", strings.Repeat("A page [1] of prose, 10-15 and e4.\n", 1<<12), "holds no games in PDN"},
	{"a.txt", strings.Repeat(strings.Repeat("prose ", 1<<10)+"\n", 3<<10) + "c2-c3", "holds no games in its first 16 MiB"},
	{"a.parquet", "PAR1\x15\x04 and no more", "a damaged or unfinished Parquet file"},
	{"a.pdn", "c2-c3 0-0", "a loss for both"},
	{"a.pdn", "[GameType \"20\"] 1. 32-28 19-23", "international draughts"},
	{"a.pdn", "[Event \"x\"] 1. 11-15 23-19 1-0", "another draughts game"},
	{"a.pdn", "1. c3-d4 b6-a5", "b6-a5 leaves the board at b6, so this looks like another draughts game"},
	{"a.pdn", "[FEN \"W:W31,32:BK1\"] *", "another draughts game"},
	{"a.pgn", "1. e4 e5 2. Nf3", "chess"},
	{"a.pdn", "1. c4-c3 c2xc4", "White moves first"},
	{"a.pdn", "[GameType \"99,W,5,5,A0,0\"] 1. c2-c3", "White moves first"},
	{"a.pdn", "[FEN \"bbbbb/bbbbb/bb1ww/wwwww/wwwww w 0\"] 1. c2-c3", "White moves first"},
	{"a.pdn", "c2-c3 /FEN \"B:Wa2:Ba1\"/", "middle of the game"},
	{"a.pdn", "[Black Ann]\nc2-c3", `a.pdn:1: game 1: "[Black Ann]" is not a tag`},
	{"a.pdn", "[Black \"A\"]\n[Black \"B\"] c2-c3", "black is given twice"},
	{"a.pdn", "c2-c3 )", "closes no variation"},
	{"a.pdn", "[FormatVersion \"3\"] c2-c3", "upgrade alquerque"},
	{"a.pdn", "[QuietLimit \"1\"] c2-c3 c4xc2 *", "the game is over (quiet-limit)"},
	{"a.pdn", "c2-c3 " + strings.Repeat("(", 100), "deeper than the limit of 64"},
	{"a.pdn", "c2-c3 {" + strings.Repeat("words\n", 1<<18), "longer than the limit of 1 MiB"},
	{"a.txt", strings.Repeat("x", 1<<21), "longer than the limit of 1 MiB"},
	{"a.txt", "Dear Ann", "holds no games"},
	{"a.txt", "", "holds no games"},
	{"a.xlsx", "PK\x03\x04\x14\x00", "save a workbook as CSV"},
	{"a.jsonl", `{"black":"Ann"}`, `"moves" is missing`},
	{"a.jsonl", `{"moves":[1,2]}`, "a list of texts"},
	{"a.jsonl", `{"moves":[],"result":"won"}`, `"won" is not a result`},
	{"a.jsonl", `{"moves":[],"black":{"name":"Ann"}}`, "black must be text"},
	{"a.jsonl", `{"moves":["c2-c3"],"opening_plies":2}`, "from 0 to 1"},
	{"a.jsonl", `{"moves":["c2-c3"],"nodes":[1,2],"format_version":1}`, "for each of the 1 moves"},
	{"a.jsonl", `{"moves":` + strings.Repeat("[", 100), "deeper than the limit"},
	{"a.csv", "pair,moves,format_version\nn/a,c2-c3,1\n", `pair is "n/a", not a whole number`},
	{"a.csv", "\n", "holds no games"},
	{"a.csv", "black,white\nAnn,Bo\n", "a column named moves"},
	{"a.csv", "moves,result\n\nc2-c3,c4xc2,draw\n", "a.csv:3: game 1: the row has 3 cells"},
	{"a.csv", "moves,note\nc2-c3,\"open\nc2-c3,\n", "a.csv:2: a quoted cell is never closed"},
	{"a.csv", "moves\n\"" + strings.Repeat("c2-c3\n", 1<<18), "longer than the limit"},
}

func TestFaultsAreExplained(t *testing.T) {
	for _, c := range faulty {
		if got := outline(c.name, c.text, gamefile.ReadOptions{}); !strings.Contains(got, c.want) || strings.Contains(got, "\n") {
			t.Errorf("%.80q:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestABadGameCostsOnlyItself(t *testing.T) {
	const pdn, json, list = tags + "1. c2-c3 c4xc2 2. c1xc3 *\n", `{"moves":"c2-c3 c4xc2 c1xc3"}` + "\n", "c2-c3 c4xc2 c1xc3\n"
	for _, c := range []struct{ name, head, good, bad string }{
		{"a.pdn", "", pdn, tags + "1. c2-c3 {open\n"},
		{"a.pdn", "", pdn, tags + "{open\n"},
		{"a.pdn", "", tags + "1. c2-c3 {so} c4xc2 *\n", tags + "1. c2-c3 {open c4xc2 *\n"},
		{"a.pdn", "", pdn, tags + "1. c2-c3 (1. b2-c3\n"},
		{"a.pdn", "", pdn, tags + "1. c2-c4 c4xc2\n2. c1xc3\n"},
		{"a.pdn", "", pdn, "[Event broken]\n\n" + tags + "1. c2-c3 *\n"},
		{"a.jsonl", "", json, `{"moves":["c2-` + "\n"},
		{"a.jsonl", "", json, "what\n"},
		{"a.txt", "", list, "a1-a2 c4xc2\n"},
		{"a.txt", "", list, "1. c2-c3 c4-c3\n2. c1xc3\n"},
		{"a.txt", "", list, "c2-c3 (c4xc2\n"},
		{"a.csv", "moves\n", list, "c2\"-c3\n"},
	} {
		var pattern string
		for _, err := range gamefile.Read(c.name, strings.NewReader(c.head+c.good+c.bad+c.good), gamefile.ReadOptions{}) {
			if invalid, ok := errors.AsType[*gamefile.InvalidGame](err); ok {
				pattern += fmt.Sprint(invalid.Number)
			} else if err == nil {
				pattern += "+"
			}
		}
		if pattern != "+2+" {
			t.Errorf("%q between two good games gave %s", c.bad, pattern)
		}
	}
}

func TestWhiteScoreFirst(t *testing.T) {
	if got, want := outline("a.pdn", "c2-c3 1-0", gamefile.ReadOptions{WhiteScoreFirst: true}), "Black/White [c2-c3] white resignation"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIdsAndPairsAscend(t *testing.T) {
	var got string
	for _, g := range read(t, "a.csv", "id,pair,moves\n5,3,c2-c3\n6,3,c2-c3\n2,3,c2-c3\nx,,c2-c3\n,,c2-c3\n20,0,c2-c3\n,0,c2-c3\n") {
		got += fmt.Sprintf("%d:%d ", g.ID, g.Pair)
	}
	if want := "5:3 6:3 7:4 8:5 9:6 20:7 21:7 "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// FuzzRead checks that whatever is accepted is a legal game that survives export.
func FuzzRead(f *testing.F) {
	for _, c := range append(readable, faulty...) {
		if len(c.text) < 1000 {
			f.Add(c.name, c.text)
		}
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		for g, err := range gamefile.Read(name, strings.NewReader(text), gamefile.ReadOptions{}) {
			if err != nil {
				continue
			}
			if err := g.Check(); err != nil {
				t.Fatal(err)
			}
			games := []*datasets.Game{g}
			testgames.Same(t, read(t, "a.jsonl", export(t, games, gamefile.ExportOptions{Times: true})), games)
			for _, format := range allFormats {
				again := read(t, "a."+string(format), export(t, games, gamefile.ExportOptions{Format: format}))
				if len(again) != 1 || again[0].Final() != g.Final() || again[0].Result != g.Result {
					t.Fatalf("%s gave %+v for %+v", format, again, g)
				}
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const games = 2000
	for _, format := range formats {
		text := export(b, testgames.Many(games), gamefile.ExportOptions{Format: format})
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				read(b, "games", text)
			}
			b.ReportMetric(float64(b.N*games)/b.Elapsed().Seconds(), "games/s")
		})
	}
}

func TestSkippingCannotImportReversedResults(t *testing.T) {
	const resigned, right, reversed = "c2-c3 1-0\n", lastHop + " a1xc3 1-0\n", lastHop + " a1xc3 0-1\n"
	for text, refused := range map[string]bool{resigned + reversed: true, resigned + right + right + reversed: false} {
		_, err := gamefile.Import(t.Context(), []string{testkit.File(t, "a.txt", text)}, t.TempDir(), gamefile.ImportOptions{SkipInvalid: true})
		if strings.Contains(fmt.Sprint(err), "the other player is given as the winner") != refused || !refused && err != nil {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
