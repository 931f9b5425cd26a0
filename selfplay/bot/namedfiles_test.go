package bot

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
)

// engineFolder makes a folder of an engine's files the working folder.
func engineFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"run.exe": "program", "bot.js": "script", "my net, v2.bin": "", "net.bin": "", "debug.log": "",
		"lib/a.js": "", "lib/.swap": "", "lib/b.log": "", "lib/out/games-000000.parquet": "",
		"bots/inner.toml": "kind = 'alphabeta'\nweights = 'w.json'", "bots/loop.toml": "kind = 'ugi'\ncmd = '../run.exe'\narg = ['loop.toml', '--net=../net.bin']",
	} {
		testkit.Check(t, os.MkdirAll(filepath.Dir(name), 0o777))
		testkit.Check(t, os.WriteFile(name, []byte(content), 0o777))
	}
	testkit.Check(t, eval.Plain().Save("bots/w.json"))
}

func TestNamedFiles(t *testing.T) {
	engineFolder(t)
	here, _ := os.Getwd()
	for keys, want := range map[string]string{
		"arg=bot.js":         "",
		"option.Net=net.bin": "net.bin",
		`arg="alphabeta:weights=bots/w.json,nodes=5"`: "bots/w.json",
		`arg="--net=my net, v2.bin"`:                  "my net, v2.bin",
		"arg=-c,arg=node bot.js --net net.bin":        "bot.js|net.bin",
		"arg=bots/inner.toml":                         "bots/w.json",
		"arg=bots/loop.toml":                          "net.bin",
		"file=lib,file=debug.log":                     "lib/a.js|debug.log",
		"option.Path=lib":                             "lib/a.js",
		"option.Log=debug.log,arg=.,arg=..,arg=":      "",
		"option.Out=net.bin,ignore=net.bin":           "",
	} {
		spec, err := Parse("ugi:cmd=./run.exe," + keys)
		testkit.Check(t, err)
		if got := filepath.ToSlash(strings.ReplaceAll(strings.Join(spec.namedFiles(), "|"), here+string(filepath.Separator), "")); got != want {
			t.Errorf("%s names %q, want %q", keys, got, want)
		}
	}
}

func TestHashOfStoredRunsStays(t *testing.T) {
	engineFolder(t)
	spec, err := Parse("ugi:cmd=./run.exe,arg=bot.js,arg=--net=bots/w.json,file=lib")
	testkit.Check(t, err)
	if got, want := spec.Describe().Files, fmt.Sprintf("%x", sha256.Sum256([]byte("programscript"))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMissingListedFileIsAnError(t *testing.T) {
	engineFolder(t)
	spec, err := Parse("ugi:cmd=./run.exe,file=lbi")
	testkit.Check(t, err)
	if _, err := spec.New(game.Rules{}); err == nil || !strings.Contains(err.Error(), "lbi") {
		t.Errorf("got %v", err)
	}
}

func TestTablesAreKnownByTheirContent(t *testing.T) {
	hash := func(pieces int) string {
		spec, err := Parse(`alphabeta:tables="` + testtables.Dir(t, pieces, game.Rules{}) + `"`)
		testkit.Check(t, err)
		return spec.Describe().NamedFiles
	}
	if small, again, large := hash(3), hash(3), hash(4); small != again || small == large {
		t.Errorf("3, 3 and 4 pieces give %q, %q and %q", small, again, large)
	}
}
