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
	"README.md": "bot.js", "result.json": "", "debug.log": "x", ".bot.js.swp": "x", "bot.js~": "x", "logs/today.txt": "x",
	".git/index": "x", "__pycache__/search.cpython-312.pyc": "x", "match/games-000000.parquet": "x", "match/manifest.json": "x",
	"grades/report.json": "x", "grades/index.html": "x", "node_modules/unused/index.js": "x", "env/pyvenv.cfg": "x",
	"lines.txt": "12:00:00.000000 game 0 bot < ugi", "answers.json": "{\n  \"format\": \"alquerque-suite-result\"",
}

func TestFind(t *testing.T) {
	for name, c := range map[string]struct {
		// The command's words that are files are its named files. It runs in the folder "bot".
		command string
		// A file whose name starts with + is mentioned, one with ~ is nearby, and no other is found.
		files map[string]string
	}{
		"modules": {"bot.js", map[string]string{
			"bot.js":     "// like old.js\nrequire('./search'); import a from './lib/a.mjs'; say('match', 'perft', 'result.json', 'debug.log')",
			"+search.js": `require("./weights"); require("./parts"); open("my net.bin")`, "+weights.json": "{}", "+my net.bin": "\x00",
			"+lib/a.mjs": "import './deep/b.js'", "+lib/deep/b.js": "x", "+parts/index.js": "x", "~lib/unused.js": "x", "~old.js": "x", "~perft.js": "x"}},
		"no name at all": {"bot.js", map[string]string{"bot.js": "load(secret)", "~a/b/c": "x", "~.env": "x", "~cache/book.bin": "x"}},
		"packages": {"bot.js", map[string]string{
			"bot.js": `require("rules"); require("@me/net")`, "+node_modules/rules/dist/a.js": "x", "+node_modules/@me/net/index.js": "x"}},
		"python": {"bot.py", map[string]string{
			"bot.py":     "import search, os\nfrom parts import (\n  one,\n  two)\nplot = 3\nopen(os.path.join(HERE, 'data', 'w.npy'))",
			"+search.py": "x", "+parts/__init__.py": "x", "+parts/one.py": "x", "+data/w.npy": "\x00", "~plot.py": "x"}},
		"a module by name": {"-m bots.mine", map[string]string{"+bots/mine.py": "from . import net", "+bots/net.py": "x", "~bots/yours.py": "x"}},
		"a class":          {"Bot", map[string]string{"+Bot.class": "x", "~Search.class": "x"}},
		"computed names":   {"bot.js", map[string]string{"bot.js": "read(`level-${n}.dat`)", "+level-3.dat": "x", "~b.js": "x"}},
		"a listed folder":  {"bot.py", map[string]string{"bot.py": `for name in os.listdir("nets"): pass`, "+nets/a/1": "x", "nets/.hidden": "x"}},
		"outside": {"bot.js", map[string]string{
			"bot.js": `require("../shared/util"); read("/", "..")`, "+../shared/util.js": "x", "~../shared/more.js": "x", "../other.js": "x"}},
		"a search path": {"bot.py", map[string]string{"bot.py": "sys.path.append('../lib')\nimport rules", "+../lib/rules.py": "x"}},
		"another version works here": {"../old/bot.js", map[string]string{
			"../old/bot.js": `require("./search.js"); read("book.txt")`, "+../old/search.js": "x", "bot.js": "x", "search.js": "y", "+book.txt": "x"}},
		"a wrapper": {"run", map[string]string{"run": "#!/bin/sh\nexec node bot.js", "+bot.js": `read("config.toml")`, "+config.toml": "net = 'a.bin'", "+a.bin": "\x00"}},
		"compiled": {"engine", map[string]string{
			"engine": "\x7fELF\x00runtogethernets/a.binbook.txtmain.go", "+nets/a.bin": "x", "+book.txt": "x", "~nets/b.bin": "x", "main.go": "x", "engine2": "\x7fELF"}},
		"a project": {"run --release", map[string]string{"~Cargo.toml": "x", "~src/a/b.rs": "x", "target/CACHEDIR.TAG": "x"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := Program{Dir: filepath.Join(t.TempDir(), "bot"), Ignored: func(string) bool { return false }}
			want := map[byte][]string{}
			for _, files := range []map[string]string{clutter, c.files} {
				for name, content := range files {
					path := filepath.Join(p.Dir, strings.TrimLeft(name, "+~"))
					testkit.Check(t, os.MkdirAll(filepath.Dir(path), 0o777))
					testkit.Check(t, os.WriteFile(path, []byte(content), 0o666))
					want[name[0]] = append(want[name[0]], path)
				}
			}
			_ = os.Symlink(p.Dir, filepath.Join(p.Dir, "loop")) // not every system has links
			for word := range strings.FieldsSeq(c.command) {
				if _, isFile := c.files[word]; isFile {
					p.Named = append(p.Named, filepath.Join(p.Dir, word))
				} else {
					p.Words = append(p.Words, word)
				}
			}
			found := Find(p)
			for mark, got := range map[byte][]string{'+': found.Mentioned, '~': found.Nearby} {
				if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want[mark]))) {
					t.Errorf("%c: found %q\nwant  %q", mark, got, want[mark])
				}
			}
		})
	}
}
