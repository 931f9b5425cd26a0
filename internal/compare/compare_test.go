package compare

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"alquerque/game"
	"alquerque/internal/cputime"
	"alquerque/internal/testbot"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check"
	"alquerque/stats"
)

// small has one worker, so that a bot that remembers earlier games always meets the same ones.
func small(t *testing.T) Options {
	return Options{Tables: testtables.Build(t, 5), Positions: 600, Workers: 1}
}

// ask returns the findings that need no games.
func ask(t *testing.T, newBot, oldBot bot.Spec, options Options) *comparison {
	t.Helper()
	c, err := newComparison(newBot, oldBot, options)
	testkit.Check(t, err)
	c.Findings, err = c.askAll(t.Context())
	testkit.Check(t, err)
	return c
}

func run(t *testing.T, newBot, oldBot string, options Options) *Result {
	t.Helper()
	r, err := Run(t.Context(), testbot.Spec(newBot), testbot.Spec(oldBot), options)
	testkit.Check(t, err)
	return r
}

func wantFailure(t *testing.T, r *Result, kind Kind, cause string) Finding {
	t.Helper()
	at := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Status == check.Fail })
	if at < 0 || r.Findings[at].Kind != kind || !strings.Contains(r.Findings[at].Cause, cause) {
		t.Fatalf("the first failure should be of %s, and name %q: %+v", kind, cause, r.Findings)
	}
	return r.Findings[at]
}

func TestEachBugIsNamed(t *testing.T) {
	options := small(t)
	for i, test := range []struct {
		bug, style string
		kind       Kind
		cause      string
	}{
		{testbot.KeyWithoutQuiet, "mate=plies", Claims, withoutQuiet},
		{testbot.TableSurvives, "mate=plies", Repeatability, "table survives"},
		{testbot.OneColour, "mate=plies", Symmetry, "favours Black"},
		{testbot.TableWithoutPly, "mate=moves", Claims, withoutPly},
		{testbot.DistanceTooLong, "mate=cp", Claims, offByOne},
		{testbot.DistanceTooLong, "mate=moves", Claims, offByOne},
		{testbot.DistanceTooShort, "mate=plies", Claims, offByOne},
		{testbot.SlowWins, "mate=plies", Claims, "prefers slow wins"},
		{testbot.Unseeded, "seeded=true", Repeatability, "Randomness"},
	} {
		t.Run(test.bug+","+test.style, func(t *testing.T) {
			if i > 2 {
				testkit.Slow(t)
			}
			old := "nodes=400," + test.style
			if options.Positions = 600; test.kind == Repeatability {
				options.Positions = 1200
			}
			c := ask(t, testbot.Spec(old+",bug="+test.bug), testbot.Spec(old), options)
			if f := wantFailure(t, &c.Result, test.kind, test.cause); len(c.Failed()) > 1 || f.Example.Position.PieceCount() > 5 {
				t.Errorf("%v failed, with the example %+v", c.Failed(), f.Example)
			}
		})
	}
}

func TestHabitsOfCorrectBotsAreNoFailure(t *testing.T) {
	testkit.Slow(t)
	options := small(t)
	for _, test := range []struct {
		newBot, oldBot string
		claims         check.Status
		remarks        bool
	}{
		{"mate=moves,seeded=true", "mate=cp", check.Pass, false},
		{"mate=flat,order=1", "mate=plies", check.Pass, false},
		{"mate=silent", "mate=plies", check.Inconclusive, false},
		{"bug=table-without-ply,order=1", "bug=table-without-ply", check.Pass, true},
		{"bug=none", "bug=distance-too-long", check.Pass, false},
	} {
		c := ask(t, testbot.Spec("nodes=400,"+test.newBot), testbot.Spec("nodes=400,"+test.oldBot), options)
		if f := c.finding(Claims); c.Failed() != nil || f.Status != test.claims || (f.Remarks != nil) != test.remarks {
			t.Errorf("%s against %s: %+v", test.newBot, test.oldBot, c.Findings)
		}
	}
}

func TestASharedHabitHidesNoOtherBug(t *testing.T) {
	testkit.Slow(t)
	c := ask(t, testbot.Spec("nodes=400,bug=key-without-quiet+table-without-ply"), testbot.Spec("nodes=400,bug=table-without-ply"), small(t))
	wantFailure(t, &c.Result, Claims, withoutQuiet)
}

func TestNoiseAndPruningAreNoBias(t *testing.T) {
	for _, text := range []string{"alphabeta:depth=1,noise=0.3", "alphabeta:nodes=50"} {
		newBot, err := bot.Parse(text)
		testkit.Check(t, err)
		c, err := newComparison(newBot, testbot.Spec("nodes=50"), Options{Tables: testtables.Build(t, 4)})
		testkit.Check(t, err)
		if f, err := c.symmetry(t.Context()); err != nil || f.Status != check.Pass || len(f.Remarks) != 1 {
			t.Errorf("%s: %+v, %v", text, f, err)
		}
	}
}

func TestPastedLinesShowTheFault(t *testing.T) {
	testkit.Slow(t)
	newBot := testbot.Program("bug=key-without-quiet", 400)
	example := wantFailure(t, &ask(t, newBot, testbot.Program("", 400), small(t)).Result, Claims, withoutQuiet).Example
	session, err := newBot.OpenSession(t.Context(), game.Rules{})
	testkit.Check(t, err)
	defer session.Close()
	var said []string
	for i, from := 0, 0; i < len(example.Commands); i++ {
		if strings.HasPrefix(example.Commands[i], "go ") {
			said, err = session.Ask(t.Context(), "bestmove", example.Commands[from:i+1]...)
			testkit.Check(t, err)
			from = i + 1
		}
	}
	if !strings.Contains(said[len(said)-2], "score mate") || !strings.HasPrefix(example.Expected, "a draw") {
		t.Errorf("%+v gives %q", example, said)
	}
}

func TestChangeNamesTheFirstDifference(t *testing.T) {
	options := small(t)
	if c := ask(t, testbot.Spec("nodes=50"), testbot.Spec("nodes=50"), options).Change; c.First != nil || c.Positions != 600 || c.Different > 0 {
		t.Errorf("equal bots: %+v", c)
	}
	c := ask(t, testbot.Spec("nodes=50,advance=4"), testbot.Spec("nodes=50"), options).Change
	if c.DifferentMoves == 0 || c.Different <= c.DifferentMoves || c.First.Expected == c.First.Got || !*c.evaluation {
		t.Errorf("another evaluation: %+v", c)
	}
}

func TestSpeed(t *testing.T) {
	for _, test := range []struct {
		name         string
		ratio, noise float64
		nodes        int64
		newLimit     string
		want         check.Status
		cause        string
	}{
		{"a little slower", 1.15, 0.01, 100, "", check.Pass, ""},
		{"slower nodes", 1.3, 0.05, 100, "", check.Fail, "inner loop"},
		{"more nodes", 1.3, 0.05, 130, "", check.Fail, "order of the moves"},
		{"unsteady", 1.3, 0.5, 100, "", check.Inconclusive, ""},
		{"a higher limit", 2, 0.01, 200, "nodes=4000", check.Pass, ""},
	} {
		c, err := newComparison(testbot.Spec(test.newLimit), testbot.Spec(""), small(t))
		testkit.Check(t, err)
		for i := range surveyRounds {
			spent := test.ratio * math.Exp(test.noise*float64(i%2*2-1)) * 1e9
			c.pace.add(round{{{{spent: time.Duration(spent), reply: reply{nodes: test.nodes}}}}, {{{spent: 1e9, reply: reply{nodes: 100}}}}})
		}
		if f := c.speed(); f.Status != test.want || !strings.Contains(f.Cause, test.cause) {
			t.Errorf("%s: %+v", test.name, f)
		}
	}
}

func TestWholeComparisons(t *testing.T) {
	testkit.Slow(t)
	options := small(t)
	options.SPRT = &stats.SPRT{Elo0: -60}
	t.Run("a slower loop in a bot that goes by the seed", func(t *testing.T) {
		if !cputime.Measured {
			t.Skip("this system does not tell processor time")
		}
		r := run(t, "nodes=30,seeded=true,bug=slow-loop", "nodes=30,seeded=true", options)
		if wantFailure(t, r, Speed, "inner loop"); !r.Match.SameGames || len(r.Failed()) != 1 {
			t.Errorf("%+v", r.Findings)
		}
	})
	t.Run("blunders", func(t *testing.T) {
		if f := wantFailure(t, run(t, "nodes=30,bug=blunders", "nodes=30", options), Strength, "search has changed"); f.Example == nil {
			t.Error("no example")
		}
	})
	t.Run("a broken rule", func(t *testing.T) {
		wantFailure(t, run(t, "nodes=30,bug=optional-captures", "nodes=30", options), Rules, "capture")
	})
	t.Run("a rare crash", func(t *testing.T) {
		r := run(t, "nodes=30,bug=rare-crash", "nodes=30", options)
		if f := wantFailure(t, r, Rules, ""); !strings.Contains(f.Example.Got, "index out of range") || r.Verdict != stats.Fail {
			t.Errorf("%+v", f.Example)
		}
	})
	t.Run("too few games", func(t *testing.T) {
		options.Games = 4
		if r := run(t, "nodes=30,order=1", "nodes=30", options); r.Verdict != stats.Undecided {
			t.Errorf("%s: %+v", r.Verdict, r.Findings)
		}
	})
}

var alarms = flag.Int("alarms", 0, "count the false alarms in so many whole comparisons, of some seconds each")

// Each change is harmless by construction: it reorders equal moves, or rewrites the score.
func TestFalseAlarms(t *testing.T) {
	if *alarms == 0 {
		t.Skip("needs -alarms")
	}
	tables, failed := testtables.Build(t, 6), 0
	habits := []string{"hash=12", "prune=100", "seeded=true", "bug=table-without-ply", "bug=key-without-quiet", "prune=30,bug=one-colour", "bug=unseeded"}
	for i := range *alarms {
		shared := fmt.Sprintf("nodes=%d,%s,", 100+100*(i%2), habits[i%len(habits)])
		newBot := shared + fmt.Sprintf("order=%d,mate=%s", 4*i+2, [...]string{"plies", "moves", "cp", "flat", "silent"}[i%5])
		options := Options{Tables: tables, MatchOptions: selfplay.MatchOptions{Seed: uint64(i)}}
		r := run(t, newBot, shared+fmt.Sprint("order=", 4*i+4), options)
		if t.Log(newBot, r.Verdict, r.Match.Games); r.Verdict != stats.Pass {
			failed++
			t.Logf("%+v", r.Findings)
		}
	}
	if t.Logf("%d of %d failed", failed, *alarms); 20*failed >= *alarms {
		t.Error("that is 5% or more")
	}
}
