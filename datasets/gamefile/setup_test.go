package gamefile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

// firstPlayerWins ends on the board.
const firstPlayerWins = "1. d2-c3 b4xd2 2. b2xb4 a5xc3 3. d3xb3 a3xc3 4. d1xd3xb3 c5-b4 5. e3xc5xa3xa5xc5xc3 e5-d4 " +
	"6. c3xe5xe3 d5-c5 7. b3-c3 c5-d5 8. e3-e4 d5-d4 9. c3xe5 "

func TestOtherConventions(t *testing.T) {
	const annIsWhite = "[White \"Ann\"]\n[Black \"Bo\"]\n"
	whiteFirst, mirrored := gamefile.ReadOptions{WhiteFirst: true}, gamefile.ReadOptions{Mirrored: true}
	for _, c := range []struct {
		options    gamefile.ReadOptions
		text, want string
	}{
		{whiteFirst, annIsWhite + "[Result \"1-0\"]" + firstPlayerWins + "1-0", "Ann/Bo [d2-c3 b4xd2 b2xb4"},
		{whiteFirst, annIsWhite + "[Result \"1-0\"][Winner \"Ann\"]" + firstPlayerWins + "white", "c3xe5] black no-pieces"},
		{whiteFirst, annIsWhite + "c2-c3 white resigns", "Ann/Bo [c2-c3] white resignation"},
		{whiteFirst, "c2-c3 0-1", "Black/White [c2-c3] white resignation"},
		{gamefile.ReadOptions{WhiteFirst: true, WhiteScoreFirst: true}, "c2-c3 1-0", "[c2-c3] black resignation"},
		{whiteFirst, "white,black,moves,winner\nAnn,Bo,c2-c3,black\n", "Ann/Bo [c2-c3] white resignation"},
		{whiteFirst, `[GameType "99,W,5,5,A0,0"][FEN "bbbbb/bbbbb/bb1ww/wwwww/wwwww w 0"] c2-c3`, "[c2-c3] unfinished"},
		{whiteFirst, `[FEN "W:Wa1:Ba2,b3"] a1xc3`, "[a1xa3xc3] black no-pieces"},
		{whiteFirst, `[FEN "wwwww/wwwww/ww1bb/bbbbb/bbbbb b 0"] c2-c3`, "import it without --white-first"},
		{whiteFirst, "c2-c4", "white's move 1 (ply 1)"},
		{gamefile.ReadOptions{}, `[Result "white"]` + firstPlayerWins, "import --white-first reads"},
		{mirrored, "black,white,moves\nAnn,Bo,b3-c3 d3xb3 a3xc3\n", "Ann/Bo [d3-c3 b3xd3 e3xc3] unfinished"},
		{mirrored, "b3-c3 d3xb3\nb3-c3", "[d3-c3 b3xd3] unfinished\nBlack/White [d3-c3] unfinished"},
		{mirrored, firstPlayerWins, "fits the standard set-up (Black on d3 and e3): import it without --mirrored"},
		{gamefile.ReadOptions{}, "c2-c3 c4xc2 c1xc3 e3xc1", "(ply 4): e3xc1 is not legal here"},
		{gamefile.ReadOptions{}, "c2-c3 c4xc2 c1xc3 e3xc1", "fits the mirrored set-up"},
		{whiteFirst, "b3-c3 d3xb3", "mirrored set-up (White on a3 and b3)"},
		{gamefile.ReadOptions{WhiteFirst: true, Mirrored: true}, annIsWhite + "b3-c3 1-0", "Ann/Bo [d3-c3] black resignation"},
	} {
		if got := outline("a.txt", c.text, c.options); !strings.Contains(got, c.want) {
			t.Errorf("%+v %q:\n got %s\nwant %s", c.options, c.text, got, c.want)
		}
	}
	if got := outline("a.txt", "b3-c3 d3xb3 a1-a5", gamefile.ReadOptions{}); strings.Contains(got, "mirrored") {
		t.Errorf("a game that fits neither set-up gave %s", got)
	}
}

func TestMirroredFilesGiveTheSameGames(t *testing.T) {
	games := testgames.Many(20)
	flip := strings.NewReplacer("a", "e", "b", "d", "d", "b", "e", "a")
	var text strings.Builder
	for _, g := range games {
		fmt.Fprintln(&text, flip.Replace(strings.Trim(fmt.Sprint(g.Moves), "[]")))
		g.Black, g.White, g.Pair, g.OpeningPlies, g.Searches = "Black", "White", g.ID, 0, nil
	}
	testgames.Same(t, testgames.Collect(t, gamefile.Read("a.txt", strings.NewReader(text.String()), gamefile.ReadOptions{Mirrored: true})), games)
}

func TestPDNHasTheStandardFEN(t *testing.T) {
	for fen, want := range map[string]string{
		"ww3/5/5/5/bb3 b 0":  "[FEN \"B:Wa5,b5:Ba1,b1\"]\n[GameId",
		"ww3/5/5/5/bb3 w 37": "[FEN \"W:Wa5,b5:Ba1,b1\"]\n[StartQuietCount \"37\"]\n",
	} {
		games := []*datasets.Game{{Black: "Ann", White: "Bo", Start: testkit.FEN(t, fen)}}
		text := export(t, games, gamefile.ExportOptions{Format: gamefile.PDN})
		// A reader that does not know the count's tag must refuse the game.
		if !strings.Contains(text, want) || strings.Contains(text, "QuietCount") != strings.Contains(text, `[FormatVersion "2"]`) {
			t.Errorf("%s gives\n%s", fen, text)
		}
		testgames.Same(t, read(t, "a.pdn", text), games)
	}
}

// Any white space may stand for any other, outside strings.
func TestLineBreaksAreWhiteSpace(t *testing.T) {
	games := testgames.Many(6)
	for _, g := range games {
		g.Searches = nil
	}
	words := strings.Fields(strings.NewReplacer("[", "[ ", "]", " ]").Replace(export(t, games, gamefile.ExportOptions{Format: gamefile.PDN})))
	for _, gap := range []string{" ", "\n", "\n\n", "\t\r\n", " % [Black \"x\"] {\n"} {
		testgames.Same(t, read(t, "a.pdn", strings.Join(words, gap)), games)
	}
}

func TestGamesAfterALongPreambleAreFound(t *testing.T) {
	if got := outline("a.txt", strings.Repeat("Some words before the games\n", 1<<12)+"c2-c3 c4xc2 c1xc3", gamefile.ReadOptions{}); got != unnamed {
		t.Errorf("got %s", got)
	}
}

func BenchmarkRefuseProse(b *testing.B) {
	prose := strings.Repeat("It was a long time, about 10 years (or more), before anyone read page 12 again.\n", 150_000)
	for name, text := range map[string]string{"plain": prose, "with a move": "It began with a1-b2.\n" + prose} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for range gamefile.Read("a.txt", strings.NewReader(text), gamefile.ReadOptions{}) {
				}
			}
		})
	}
}

func TestImportGivesUpOnProse(t *testing.T) {
	files := []string{testkit.File(t, "a.txt", "It began with a1-b2.\n"+strings.Repeat("And so on.\n", 3000)+"c2-c3")}
	imported, err := gamefile.Import(t.Context(), files, t.TempDir(), gamefile.ImportOptions{})
	if !errors.Is(err, gamefile.ErrInvalidGames) || imported.Skipped != 1000 {
		t.Errorf("got %+v and %v", imported, err)
	}
	if imported, err = gamefile.Import(t.Context(), files, t.TempDir(), gamefile.ImportOptions{SkipInvalid: true}); err != nil || imported.Games != 1 {
		t.Errorf("with SkipInvalid: got %+v and %v", imported, err)
	}
}
