package selfplay

import (
	"os"
	"path/filepath"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testbot"
	"alquerque/internal/testkit"
	"alquerque/stats"
)

func TestARareChangeIsNotTakenForTheSamePlay(t *testing.T) {
	testkit.Slow(t)
	options := MatchOptions{SPRT: &stats.SPRT{Elo0: -5}, Games: 240, Dir: t.TempDir()}
	for range 2 { // the second time from the stored games
		r, err := Match(t.Context(), testbot.Spec("nodes=10,bug="+testbot.LateChange), testbot.Spec("nodes=10"), options)
		testkit.Check(t, err)
		if r.Likeness == nil || r.SameGames || r.Verdict != stats.Undecided || r.Games != 240 {
			t.Fatalf("%s after %d games, with %+v", r.Verdict, r.Games, r.Likeness)
		}
		if p, err := game.ParseFEN(r.Likeness.PartAt); err != nil || p.StepsLeft() != 3 {
			t.Errorf("they part at %q", r.Likeness.PartAt)
		}
	}
}

func TestMakeRoomKeepsEarlierMatches(t *testing.T) {
	options := MatchOptions{Games: 2, Dir: filepath.Join(t.TempDir(), "result")}
	for _, step := range [][2]string{{"1", ""}, {"1", ""}, {"2", ".1"}, {"3", ".2"}} {
		bots := contestants(t, "alphabeta:depth="+step[0], "random")
		movedTo, err := options.MakeRoom(t.Context(), bots[0], bots[1])
		testkit.Check(t, err)
		if step[1] == "" && movedTo != "" {
			t.Errorf("an unchanged match went to %s", movedTo)
		} else if d, err := datasets.Open(options.Dir + step[1]); step[1] != "" && (err != nil || d.Len() != 2 || movedTo != d.Dir) {
			t.Errorf("moved to %q: %v", movedTo, err)
		}
		_, err = Match(t.Context(), bots[0], bots[1], options)
		testkit.Check(t, err)
	}
	options.Dir = t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(options.Dir, "notes.txt"), nil, 0o666))
	bots := contestants(t, "random", "random")
	if _, err := options.MakeRoom(t.Context(), bots[0], bots[1]); err == nil {
		t.Error("a folder of other files was taken")
	}
}
