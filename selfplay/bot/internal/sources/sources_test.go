package sources

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

// clutter lies in every folder of the test, and is never a part of the bot.
var clutter = map[string]string{
	"README.md": "bot.js", "summary.md": "x", "result.json": "", "debug.log": "x", "notes.txt": "x", ".bot.js.swp": "x", "bot.js~": "x",
	".git/index": "x", "__pycache__/search.cpython-312.pyc": "x", "match/games-000000.parquet": "x", "match/manifest.json": "x",
	"grades/report.json": "x", "grades/index.html": "x", "node_modules/unused/index.js": "x",
}

func TestFind(t *testing.T) {
	for name, c := range map[string]struct {
		// The command's words that are files are its named files. It runs in the folder "bot".
		command string
		// A file whose name starts with + must be found, and no other.
		files map[string]string
	}{
		"modules": {"bot.js", map[string]string{
			"bot.js":     "// like old.js\nrequire('./search'); import a from './lib/a.mjs'; say('match', 'perft', 'result.json', 'debug.log')",
			"+search.js": `require("./weights"); require("./parts"); open("my net.bin")`, "+weights.json": "{}", "+my net.bin": "\x00",
			"+lib/a.mjs": "import './deep/b.js'", "+lib/deep/b.js": "x", "+parts/index.js": "x", "lib/unused.js": "x", "old.js": "x", "perft.js": "x"}},
		"packages": {"bot.js", map[string]string{
			"bot.js": `require("rules"); require("@me/net")`, "+node_modules/rules/dist/a.js": "x", "+node_modules/@me/net/index.js": "x"}},
		"python": {"bot.py", map[string]string{
			"bot.py":     "import search, os\nfrom parts import (\n  one,\n  two)\nplot = 3\nopen(os.path.join(HERE, 'data', 'w.npy'))",
			"+search.py": "x", "+parts/__init__.py": "x", "+parts/one.py": "x", "+parts/two.py": "x", "+data/w.npy": "\x00",
			"data/games.csv": "x", "plot.py": "x", "search.js": "x"}},
		"a module by name": {"-m bots.mine", map[string]string{"+bots/mine.py": "from . import net", "+bots/net.py": "x", "bots/yours.py": "x"}},
		"a class":          {"Bot", map[string]string{"+Bot.class": "\xca\xfe\xba\xbe\x00\x06Search\x00", "+Search.class": "x", "Other.class": "x"}},
		"computed names": {"bot.js", map[string]string{
			"bot.js": "require('./' + part); read(`level-${n}.dat`)", "+a.js": "x", "+level-3.dat": "x", "b.py": "x"}},
		"a listed folder": {"bot.py", map[string]string{"bot.py": `for name in os.listdir("nets"): pass`, "+nets/a/1": "x", "nets/.hidden": "x"}},
		"outside": {"bot.js", map[string]string{
			"bot.js": `require("../shared/util"); require("./util")`, "+util.js": "x", "+../shared/util.js": "require('./more.js')", "+../shared/more.js": "x", "../other.js": "x"}},
		"a search path": {"bot.py", map[string]string{"bot.py": "sys.path.append('../lib')\nimport rules", "+../lib/rules.py": "x", "../lib/other.py": "x"}},
		"another version works here": {"../old/bot.js", map[string]string{
			"../old/bot.js": `require("./search.js"); read("book.txt")`, "+../old/search.js": "x", "bot.js": "x", "search.js": "y", "+book.txt": "x"}},
		"a wrapper": {"run", map[string]string{"run": "#!/bin/sh\nexec node bot.js", "+bot.js": `read("config.toml")`, "+config.toml": "net = 'a.bin'", "+a.bin": "\x00"}},
		"compiled": {"engine", map[string]string{
			"engine": "\x7fELF\x00runtogethernets/a.binbook.txtmain.go", "+nets/a.bin": "x", "+book.txt": "x", "nets/b.bin": "x", "main.go": "x"}},
		"a project":  {"run --release", map[string]string{"+Cargo.toml": "x", "+src/main.rs": "x", "+src/a/b.rs": "x", "target/c.rs": "x"}},
		"no project": {"run", map[string]string{"a.rs": "x"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := Program{Dir: filepath.Join(t.TempDir(), "bot"), Ignored: func(string) bool { return false }}
			var want []string
			for _, files := range []map[string]string{clutter, c.files} {
				for name, content := range files {
					name, wanted := strings.CutPrefix(name, "+")
					path := filepath.Join(p.Dir, name)
					testkit.Check(t, os.MkdirAll(filepath.Dir(path), 0o777))
					testkit.Check(t, os.WriteFile(path, []byte(content), 0o666))
					if wanted {
						want = append(want, path)
					}
				}
			}
			for word := range strings.FieldsSeq(c.command) {
				if _, isFile := c.files[word]; isFile {
					p.Named = append(p.Named, filepath.Join(p.Dir, word))
				} else {
					p.Words = append(p.Words, word)
				}
			}
			if got := slices.Sorted(slices.Values(Find(p))); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
				t.Errorf("found %q\nwant  %q", got, want)
			}
		})
	}
}
