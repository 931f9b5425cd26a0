package bot

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

func TestSavedBotsReadBack(t *testing.T) {
	program, err := os.Executable()
	testkit.Check(t, err)
	specs := []Spec{
		parsed(t, "random"),
		parsed(t, "alphabeta:nodes=1e12,noise=2,weights=plain"),
		parsed(t, `mcts:movetime=20ms,reuse=false,explore=0.1,name="it's ""é"" \n"`),
		parsed(t, `ugi:cmd="`+program+`",dir="`+t.TempDir()+`",arg=b,arg=,arg=a,option.Hash=3,option.Book File.v2=C:\new`),
	}
	for _, level := range Levels() {
		specs = append(specs, level, level.Resolved())
	}
	for _, spec := range specs {
		path := filepath.Join(t.TempDir(), "saved.toml")
		testkit.Check(t, spec.Save(path))
		if got := parsed(t, path); got.String() != spec.String() {
			t.Errorf("saved %v, read %v", spec, got)
		}
	}
}

func TestWindowsPathInDoubleQuotesIsExplained(t *testing.T) {
	for value, want := range map[string]string{
		`"bin\new.exe"`:    `b.toml:2: in double quotes, \n was read as a line break`,
		`"bin\test.exe"`:   `b.toml:2: in double quotes, \t was read as a tab`,
		`["a", "my\bot"]`:  `b.toml:2: in double quotes, \b was read as a control character`,
		`"bin\engine.exe"`: `b.toml:2: in double quotes, \e was read as a control character`,
		`"C:\Users\me"`:    "b.toml:2: not valid TOML",
	} {
		_, err := Parse(testkit.File(t, "b.toml", "kind = \"ugi\"\ncmd = "+value))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `single quotes, as in 'C:\bots', or with /`) {
			t.Errorf("%s: got %v, want %q", value, err, want)
		}
	}
}

func TestOptionsKeepTheirOrder(t *testing.T) {
	const want = "option.Preset=fast,option.Depth=9,option.Book=no"
	file := testkit.File(t, "b.toml", "kind = 'ugi'\ncmd = 'x'\n[option]\nPreset = 'fast'\nDepth = 2\nBook = 'no'")
	for _, text := range []string{file, "ugi:option.Preset=fast,timeout=1s,option.Depth=2,cmd=x,option.Book=no"} {
		spec, err := parsed(t, text).With("option.Depth", "9")
		testkit.Check(t, err)
		testkit.Check(t, spec.Save(file+".toml"))
		if saved := parsed(t, file+".toml"); !strings.Contains(spec.String(), want) || !strings.Contains(saved.String(), want) {
			t.Errorf("got %v, and %v once saved", spec, saved)
		}
	}
}
