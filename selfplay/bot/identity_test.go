package bot

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/record"
	"alquerque/internal/testengine"
	"alquerque/internal/testkit"
)

func identified(t *testing.T, spec Spec) record.Bot {
	t.Helper()
	b, err := spec.Identify(t.Context())
	testkit.Check(t, err)
	return b
}

func TestIdentityOfBuiltInBots(t *testing.T) {
	plain := filepath.Join(t.TempDir(), "w.json")
	testkit.Check(t, eval.Plain().Save(plain))
	groups := [][]string{
		{"alphabeta:depth=2", "alphabeta:name=x,depth=2,noise=0,weights=default"},
		{"alphabeta:depth=2,weights=plain", `alphabeta:depth=2,weights="` + plain + `"`},
		{"alphabeta:depth=3"}, {"alphabeta"}, {"mcts"},
		{"level:3", Levels()[2].Resolved().String()},
	}
	for i, group := range groups {
		for j, others := range groups {
			a, b := group[0], others[len(others)-1]
			if same := identified(t, parsed(t, a)).Same(identified(t, parsed(t, b))); same != (i == j) {
				t.Errorf("%s and %s are the same: %v", a, b, same)
			}
		}
	}
}

// scriptedEngine writes a script that loads a module, keeps a diary and then plays as a test engine.
func scriptedEngine(t *testing.T, name, module string) (script string) {
	if runtime.GOOS == "windows" {
		t.Skip("the engine is a shell script")
	}
	engine, dir := parsed(t, testengine.Spec("steady")), t.TempDir()
	text := fmt.Sprintf("cd \"$(dirname \"$0\")\"\n. ./module.sh\necho started >> diary.txt\nexec \"$ENGINE\" %s steady\n", engine.Value("arg"))
	t.Setenv("ENGINE", engine.Value("cmd"))
	testkit.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "module.sh"), []byte(module), 0o666))
	return filepath.Join(dir, name)
}

func TestIdentityFollowsAnEnginesFiles(t *testing.T) {
	script := scriptedEngine(t, "bot.sh", "A=1")
	identify := func(script, keys string) record.Bot {
		return identified(t, parsed(t, `ugi:cmd=sh,movetime=5ms,arg="`+script+`"`+keys))
	}
	first := identify(script, "")
	if first.Answers == "" {
		t.Error("a repeatable engine has no answers")
	}
	if !first.Same(identify(script, "")) || !first.Same(identify(scriptedEngine(t, "v1.sh", "A=1"), ",name=old")) {
		t.Error("a second start, or a copy under another name, is another bot")
	}
	if first.Same(identify(scriptedEngine(t, "bot.sh", "A=2"), "")) {
		t.Error("a change to a module is missed")
	}
}

func TestFilesNearAScriptCountThoughItNamesNone(t *testing.T) {
	script := scriptedEngine(t, "bot.sh", "A=1")
	write := func(name, content string) string {
		path := filepath.Join(filepath.Dir(script), name)
		testkit.Check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		testkit.Check(t, os.WriteFile(path, []byte(content), 0o666))
		return path
	}
	identify := func(version string) record.Bot {
		write("other.toml", "kind = 'random'\nname = '"+version+"'")
		write("next/part.sh", "A="+version)
		bots, err := IdentifyAll(t.Context(), parsed(t, `ugi:cmd=sh,depth=1,arg="`+script+`"`),
			parsed(t, `ugi:cmd=sh,arg="`+write("rival.sh", "exit "+version)+`"`), parsed(t, `ugi:cmd=sh,arg="`+write("next/bot.sh", "exit")+`"`))
		testkit.Check(t, err)
		return bots[0]
	}
	write("a/b/table", "1")
	first := identify("1")
	write("result.txt", "1")
	if !first.Same(identify("2")) {
		t.Error("a new file, or a change to another bot, makes another bot")
	}
	write("a/b/table", "2")
	if changed := identify("1"); first.Same(changed) || changed.Folder.ChangedSince(first.Folder, false) != "a/b/table" {
		t.Error("a change below the script is missed")
	}
}

func TestBotsOfOtherMachinesDifferByTheirCommands(t *testing.T) {
	if identified(t, parsed(t, "ugi:cmd=absent-1")).Same(identified(t, parsed(t, "ugi:cmd=absent-2"))) {
		t.Error("they are the same")
	}
}

func TestOrderOfOptionsIsPartOfTheIdentity(t *testing.T) {
	a, b := parsed(t, "ugi:cmd=absent,option.A=1,option.B=2"), parsed(t, "ugi:cmd=absent,option.B=2,option.A=1")
	if identified(t, a).Same(identified(t, b)) {
		t.Error("they are the same")
	}
}

// nthMover plays the move with the index that next returns.
type nthMover struct {
	resigner
	next func() int
}

func (m nthMover) Choose(_ context.Context, turn Turn) (Choice, error) {
	moves := turn.Position.Moves()
	return Choice{Move: moves[m.next()%len(moves)]}, nil
}

func TestAnswersShowAChangeInNoFile(t *testing.T) {
	identify := func(next func() int) record.Bot {
		spec, err := Define(Definition{Name: "nth", Version: "1", NewPlayer: func(Spec, game.Rules) (Player, error) { return nthMover{next: next}, nil }})
		testkit.Check(t, err)
		return identified(t, spec)
	}
	first, calls := func() int { return 0 }, 0
	erratic := func() int { calls++; return calls / 40 }
	if !identify(first).Same(identify(first)) || identify(first).Same(identify(func() int { return 1 })) {
		t.Error("the answers do not tell versions apart")
	}
	if b := identify(erratic); b.Answers != "" || !b.Same(identify(first)) {
		t.Errorf("answers that do not repeat count: %+v", b)
	}
}

// Stored runs hold both hashes, and would be refused after a change to either recipe.
func TestIdentityOfStoredRunsStays(t *testing.T) {
	questions := sha256.New()
	for _, turn := range probeTurns() {
		fmt.Fprintln(questions, turn.Moves)
	}
	got := fmt.Sprintf("%.6x %.12s", questions.Sum(nil), identified(t, parsed(t, `ugi:cmd=sh,depth=3,arg="`+scriptedEngine(t, "bot.sh", "A=1")+`"`)).Identity)
	if want := "f21d3e812243 a4ceafe1f3c9"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
