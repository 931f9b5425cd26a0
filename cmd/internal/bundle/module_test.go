package bundle

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"alquerque/cmd/internal/board"
	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

const (
	featureWeights = "../../../eval/testdata/version-1.json"
	networkWeights = "../../../eval/testdata/version-2.json"
	// endless never finishes its first search.
	endless = "alphabeta:depth=100,exact=true,weights=plain,name=endless"
)

// everyKind covers both searches, each source of randomness and each kind of weights.
var everyKind = []string{
	"level:1", "level:6", "level:10", "random",
	"alphabeta:nodes=500,random=0.2,name=own,weights=" + networkWeights,
	"alphabeta:depth=4,name=features,weights=" + featureWeights,
	"mcts:iterations=100", "mcts:iterations=200,leaf=playout",
}

// gameSetup is the argument of newGame.
type gameSetup struct {
	Bot  string `json:"bot"`
	Seed uint64 `json:"seed,string"`
	FEN  string `json:"fen"`
}

// nativeGame lets a native bot play both sides.
func nativeGame(t *testing.T, spec string, setup gameSetup) (moves []game.Move, boards []board.Board) {
	turn := bot.At(testkit.FEN(t, setup.FEN))
	var players [2]bot.Player
	for side := range players {
		var err error
		players[side], err = specs(t, spec)[0].New(game.Rules{})
		testkit.Check(t, err)
		defer players[side].Close()
		testkit.Check(t, players[side].NewGame(t.Context(), setup.Seed))
	}
	for boards = append(boards, board.Of(turn.Position, game.Move{})); len(turn.Position.Moves()) > 0; {
		choice, err := bot.Ask(t.Context(), players[turn.Position.Side()], turn)
		testkit.Check(t, err)
		turn.Position, turn.Moves = turn.Position.Play(choice.Move), append(turn.Moves, choice.Move)
		boards = append(boards, board.Of(turn.Position, choice.Move))
	}
	return turn.Moves, boards
}

// moduleSite is a bundle with testdata/module.js, and a page that starts no engine. It lies
// in a folder named site, whose parent is the test's own.
func moduleSite(t *testing.T) *Site {
	site := buildIn(t, filepath.Join(t.TempDir(), "site"), Options{Bots: specs(t, append(slices.Clone(everyKind), endless)...)})
	script, err := os.ReadFile("testdata/module.js")
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(site.path("module.js"), script, 0o666))
	testkit.Check(t, os.WriteFile(site.path("blank.html"), []byte(`<!doctype html><link rel="icon" href="data:,">`), 0o666))
	return site
}

// evaluator returns the value of a JavaScript expression, as JSON.
type evaluator func(expression string) json.RawMessage

func call[T any](t *testing.T, evaluate evaluator, function string, args ...any) (result T) {
	t.Helper()
	text, err := json.Marshal(args)
	testkit.Check(t, err)
	testkit.Check(t, json.Unmarshal(evaluate(fmt.Sprintf(`(await import("./module.js")).%s(...(%s ?? []))`, function, text)), &result))
	return result
}

func TestModuleInNode(t *testing.T) {
	node, site := testkit.Program(t, "node"), moduleSite(t)
	testModule(t, site, func(expression string) json.RawMessage {
		command := exec.Command(node, "--input-type=module", "-e", "console.log(JSON.stringify(await "+expression+"))")
		command.Dir, command.Stderr = site.Dir, t.Output()
		out, err := command.Output()
		testkit.Check(t, err)
		return out
	})
	// The script never closes its engine, so this also shows that an idle one lets Node end.
	script := filepath.Join(site.Dir, "..", "own.mjs")
	testkit.Check(t, os.WriteFile(script, []byte(guidesScript(t)), 0o666))
	out, err := exec.Command(node, script).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	checkGuidesOutput(t, site, strings.Split(strings.TrimSpace(string(out)), "\n"))
}

func testModule(t *testing.T, site *Site, evaluate evaluator) {
	var setups []gameSetup
	for i, b := range site.Bots[:len(everyKind)] {
		// The top bit is set, so the seed fits neither a Number nor a signed integer.
		setups = append(setups, gameSetup{b.Name, rng.Derive(1, uint64(i)) | 1<<63, game.Start().String()})
		if i%2 == 1 {
			setups[i].FEN = "wwwww/ww1ww/2w2/bb1bb/bbbbb w 3"
		}
	}
	games := call[[]struct {
		Moves  []game.Move
		Boards []board.Board
		Record string
	}](t, evaluate, "playGames", setups)
	for i, setup := range setups {
		b, got := site.Bots[i], games[i]
		moves, boards := nativeGame(t, b.Spec, setup)
		if !slices.Equal(got.Moves, moves) {
			t.Fatalf("%s played\n%v, and natively\n%v", b.Name, got.Moves, moves)
		}
		if diff := cmp.Diff(boards, got.Boards); diff != "" {
			t.Errorf("%s: %s", b.Name, diff)
		}
		level := strings.TrimPrefix(b.Name, "level:")
		g := readRecord(t, got.Record, map[string]string{"level": level, "club": "north", "seed": strconv.FormatUint(setup.Seed, 10)})
		if g.Black != "Ann" || g.White != b.Name || !slices.Equal(g.Moves, moves) || g.Result != boards[len(moves)].Result {
			t.Errorf("%s was read as %+v", got.Record, g)
		}
		if b.Name == "own" {
			if choices := call[[]game.Move](t, evaluate, "interrupt", setup, moves); !slices.Equal(choices, moves) {
				t.Errorf("with interruptions, %s chose\n%v, and not\n%v", b.Name, choices, moves)
			}
		}
	}
	testMisuse(t, call[map[string]string](t, evaluate, "misuse"))
}

// readRecord reads a record as import does, and checks its date and some other tags.
func readRecord(t *testing.T, record string, tags map[string]string) *datasets.Game {
	t.Helper()
	g := testgames.Collect(t, gamefile.Read("record", strings.NewReader(record), gamefile.ReadOptions{}))[0]
	if _, err := time.Parse(time.DateOnly, g.Tags.Get("date")); err != nil {
		t.Error(err)
	}
	for name, want := range tags {
		if got := g.Tags.Get(name); got != want {
			t.Errorf("the tag %s is %q, want %q", name, got, want)
		}
	}
	return g
}

func testMisuse(t *testing.T, got map[string]string) {
	_, backward := testkit.FEN(t, "4w/5/2b2/5/5 b 0").ParseMove("c3-c2")
	_, badFEN := game.ParseFEN("wwwww/5 b")
	for name, want := range map[string]string{
		"legalMoves":  "b2-c3 c2-c3 d2-c3 d3-c3",
		"backward":    "RuleError: " + backward.Error(),
		"noMove":      "RuleError: ",
		"fen":         "RuleError: " + badFEN.Error(),
		"bot":         `RangeError: there is no bot "nobody" (accepted: level:1, `,
		"roundedSeed": "RangeError: the seed cannot be",
		"largeSeed":   "RangeError: the seed cannot be",
		"bigSeed":     "18446744073709551615",
		"hint":        "b1xb3xb5",
		"resigned":    `{"result":"black","ending":"resignation"}`,
		"over":        "RuleError: the game is over",
		"cancel":      "AbortError: ",
		"closed":      "Error: the engine has been closed",
	} {
		if !strings.HasPrefix(got[name], want) {
			t.Errorf("%s: got %q, want %q", name, got[name], want)
		}
	}
}

// The runner sends "go movetime 100" to an engine without limits, and a 64-bit seed before each game.
func TestUGIPlaysTheNativeGames(t *testing.T) {
	node := testkit.Program(t, "node")
	rules := game.Rules{QuietLimit: 12}
	site := build(t, Options{Bots: specs(t, "level:8", "mcts:iterations=50,name=tree")})
	book, err := openings.Generate(openings.Options{Kind: openings.Varied, Rules: rules})
	testkit.Check(t, err)
	play := func(spec string) (moves []string) {
		setup := selfplay.Setup{Bots: specs(t, spec, "level:5"), Rules: rules, Seed: 3}
		testkit.Check(t, selfplay.Local{Workers: 1}.Play(t.Context(), setup, selfplay.Pairs(book.All(), 0, 4), func(g *datasets.Game) error {
			for ply, search := range g.Searches {
				moves = append(moves, fmt.Sprint(g.ID, g.Moves[ply], search.Score, search.Nodes))
			}
			return nil
		}))
		return moves
	}
	for _, b := range site.Bots {
		want := play(b.Spec)
		got := play(fmt.Sprintf(`ugi:cmd="%s",arg="%s",arg=%s,timeout=2m`, node, site.path("ugi.js"), b.Name))
		if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
			t.Errorf("%s: %s", b.Name, diff)
		}
	}
}

func TestUGISession(t *testing.T) {
	node, site := testkit.Program(t, "node"), build(t, Options{Bots: specs(t, "level:2"), Rules: game.Rules{QuietLimit: 9}})
	command := exec.Command(node, filepath.Join(site.Dir, "ugi.js"), "level:2")
	command.Stdin = strings.NewReader("ugi\nsetoption name weights value default\nposition startpos moves c2-c3\ngo infinite\nisready\nstop\n")
	out, err := command.CombinedOutput()
	testkit.Check(t, err)
	const want = `(?s)QuietLimit type spin default 9 [^\n]*\noption name GameSeed [^\n]*\nugiok\n.*a bundled bot is fixed.*readyok\n.*bestmove c4xc2\n$`
	if !regexp.MustCompile(want).Match(out) {
		t.Errorf("got %s", out)
	}
	if out, err := exec.Command(node, site.path("ugi.js"), "nobody").CombinedOutput(); err == nil || !strings.Contains(string(out), `"level:2"`) {
		t.Errorf("got %s (%v)", out, err)
	}
}

func TestPackedWeightsUnpackToTheSameBytes(t *testing.T) {
	node := testkit.Program(t, "node")
	site, err := write(t.TempDir(), Options{Bots: specs(t, "alphabeta", "alphabeta:weights="+networkWeights)}, standIn())
	testkit.Check(t, err)
	for i, entry := range site.manifest.Bots {
		command := exec.Command(node, "--input-type=module", "-e", `import { unpack } from "./`+nameByContent("weights.js", pageFiles()["weights.js"])+`"; import { readFileSync } from "node:fs";
			process.stdout.write(unpack(JSON.parse(readFileSync(process.argv[1], "utf8"))).network.tables)`, entry.Weights)
		command.Dir = site.Dir
		got, err := command.Output()
		if want := specs(t, site.Bots[i].Spec)[0].Weights().Network().Numbers().Tables; !slices.Equal(got, want) {
			t.Errorf("%s: the tables differ (%v)", entry.Name, err)
		}
	}
}
