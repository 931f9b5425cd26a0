package selfplay_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/grade"
	"alquerque/selfplay/spsa"
	"alquerque/selfplay/suite"
	"alquerque/selfplay/sweep"
	"alquerque/solver"
)

// counter is a user's player. It plays the move after which the captures go best,
// valuing a lost piece at the key "fear". With "fragile" it panics in endgames.
type counter struct {
	fear    float64
	fragile bool
}

func defineCounter(t *testing.T, version string, settings ...string) bot.Spec {
	spec, err := bot.Define(bot.Definition{
		Name: "counter", Version: version, Deterministic: true,
		Keys: []bot.Key{{Name: "fear", Type: bot.Number, Min: -2, Max: 2, Default: "1"}, {Name: "fragile", Type: bot.Switch}},
		NewPlayer: func(s bot.Spec, _ game.Rules) (bot.Player, error) {
			return counter{s.Number("fear"), s.Value("fragile") == "true"}, nil
		},
	})
	testkit.Check(t, err)
	spec, err = bot.ParseWith("counter:"+strings.Join(settings, ","), spec)
	testkit.Check(t, err)
	return spec
}

func (counter) NewGame(context.Context, uint64) error { return nil }
func (counter) Close() error                          { return nil }

func (c counter) Choose(_ context.Context, turn bot.Turn) (choice bot.Choice, _ error) {
	if c.fragile && turn.Position.PieceCount() < 9 {
		panic("too few pieces")
	}
	best := -100.0
	for _, m := range turn.Position.Moves() {
		after := turn.Position.Play(m)
		if worth := -float64(after.PieceCount()) - c.fear*float64(after.Jumpers().Count()); worth > best {
			best, choice.Move = worth, m
		}
	}
	return choice, nil
}

func randomBot(t *testing.T) bot.Spec {
	spec, err := bot.Parse("random")
	testkit.Check(t, err)
	return spec
}

func TestOwnBotPlaysIsGradedAndResumesOnlyAsTheSameVersion(t *testing.T) {
	testkit.Slow(t)
	dir := t.TempDir()
	generate := func(version string, games int64) (int64, error) {
		bots := []bot.Spec{defineCounter(t, version, "name=mine"), randomBot(t)}
		return selfplay.Generate(t.Context(), dir, selfplay.Options{Bots: bots, Games: games})
	}
	_, err := generate("1", 100)
	testkit.Check(t, err)
	if _, err := generate("2", 200); err == nil || !strings.Contains(err.Error(), "counter@1:name=mine, not counter@2:name=mine") {
		t.Errorf("another version: %v", err)
	}
	if added, err := generate("1", 200); added != 100 || err != nil {
		t.Errorf("the same version added %d games: %v", added, err)
	}
	games, err := datasets.OpenAll(dir)
	testkit.Check(t, err)
	grades, err := grade.Datasets(t.Context(), games, grade.Options{Oracle: solver.OracleOptions{Tables: testtables.Build(t, 5), MaxPieces: 5}})
	testkit.Check(t, err)
	if mine := grades.Bots[0]; mine.Name != "mine" || mine.Games != 200 || mine.Mistakes == 0 {
		t.Errorf("graded as %+v", mine)
	}
}

func TestOwnBotsMeetInATournament(t *testing.T) {
	bots := []bot.Spec{defineCounter(t, "1"), defineCounter(t, "2", "fear=-1"), randomBot(t)}
	result, err := selfplay.Tournament(t.Context(), bots, selfplay.TournamentOptions{Games: 100})
	testkit.Check(t, err)
	if first := result.Players[0]; first.Name != "counter@1" {
		t.Errorf("the best is %+v", first)
	}
}

func TestOwnBotsPanicIsAForfeitWhateverTheWorkers(t *testing.T) {
	testkit.Slow(t)
	var results []*selfplay.MatchResult
	for _, workers := range []int{1, 3} {
		result, err := selfplay.Match(t.Context(), defineCounter(t, "1", "fragile=true"), randomBot(t),
			selfplay.MatchOptions{Games: 60, Dir: t.TempDir(), Runner: selfplay.Local{Workers: workers}})
		testkit.Check(t, err)
		results = append(results, result)
	}
	failures := results[0].Failures
	if len(failures) != 1 || failures[0].Ending != datasets.Crash || failures[0].Games == 60 || results[0].Games != 60 {
		t.Fatalf("in %d games: %+v", results[0].Games, failures)
	}
	if note := failures[0].Note; !strings.HasPrefix(note, "panic: too few pieces\n") || !strings.Contains(note, "ownbot_test.go:") {
		t.Errorf("the note is %s", note)
	}
	if diff := cmp.Diff(failures, results[1].Failures); diff != "" {
		t.Error(diff)
	}
}

func TestOwnBotsKeysAreTuned(t *testing.T) {
	testkit.Slow(t)
	spec, dir := defineCounter(t, "1", "fear=0"), t.TempDir()
	fear, err := spsa.ParseParameter(t.Context(), spec, "fear")
	testkit.Check(t, err)
	result, err := spsa.Tune(t.Context(), spec, []spsa.Parameter{fear}, spsa.Options{Games: 400, TestGames: 200, Dir: dir})
	testkit.Check(t, err)
	if result.Values[0] <= 0 || result.Test.EloLow <= 0 {
		t.Errorf("fear is tuned to %v, for %v", result.Values, result.Test.Estimate)
	}
	tuned, err := bot.ParseWith(filepath.Join(dir, "tuned.toml"), spec)
	testkit.Check(t, err)
	if tuned.Number("fear") != result.Tuned.Number("fear") {
		t.Errorf("the file holds %v, want %v", tuned, result.Tuned)
	}
}

func TestOwnBotTakesASuite(t *testing.T) {
	testkit.Slow(t)
	problems, err := suite.Make(t.Context(), suite.MakeOptions{Oracle: solver.OracleOptions{Tables: testtables.Build(t, 5)}, Count: 30, MaxPieces: 5})
	testkit.Check(t, err)
	result, err := problems.Run(t.Context(), defineCounter(t, "1"), suite.RunOptions{})
	testkit.Check(t, err)
	if score, _ := problems.Score(result); score.Right == 0 || result.Bot.Spec != "counter@1" {
		t.Errorf("%v scored %+v", result.Bot, score)
	}
	result, err = problems.Run(t.Context(), defineCounter(t, "1", "fragile=true"), suite.RunOptions{})
	testkit.Check(t, err)
	for _, answer := range result.Answers {
		if !strings.Contains(answer.Failure, "panic: too few pieces") {
			t.Fatalf("a panic was answered as %+v", answer)
		}
	}
}

func TestOwnBotsKeyIsSwept(t *testing.T) {
	dir, play := t.TempDir(), selfplay.Options{Bots: []bot.Spec{defineCounter(t, "1"), randomBot(t)}, Games: 20}
	_, err := sweep.Run(t.Context(), dir, sweep.Options{Setting: "fear", Values: []string{"1", "2"}, Play: play})
	testkit.Check(t, err)
	games, err := datasets.Open(filepath.Join(dir, "fear-2"))
	testkit.Check(t, err)
	if got := games.Settings.Bots[0].Spec; got != "counter@1:fear=2" {
		t.Errorf("the second run is of %s", got)
	}
}
