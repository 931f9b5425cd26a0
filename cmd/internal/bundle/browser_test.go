package bundle

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testbrowser"
	"alquerque/internal/testkit"
)

// One Chromium and one Firefox serve all tests, since starting them costs more than most.
func TestInBrowsers(t *testing.T) {
	module, page := moduleSite(t), pageSite(t)
	inBoth := func(run func(name string, test func(*testing.T, visitor))) {
		run("module", func(t *testing.T, v visitor) {
			v.Visit(newHost(t, module.Dir).address + "blank.html")
			testModule(t, module, func(expression string) json.RawMessage { return testbrowser.Await[json.RawMessage](v.Page, expression) })
		})
		run("whole game", func(t *testing.T, v visitor) { testWholeGame(t, v, page) })
		run("bundling again", testBundlingAgain)
		run("Vite", func(t *testing.T, v visitor) { testVite(t, v, module) })
	}
	t.Run("Chromium", func(t *testing.T) {
		browser := testbrowser.Start(t)
		inBoth(func(name string, test func(*testing.T, visitor)) {
			t.Run(name, func(t *testing.T) { test(t, visitor{browser.Open(t, "about:blank")}) })
		})
		testControls(t, browser, page)
		testNoGameIsLost(t, browser, page)
	})
	t.Run("Firefox", func(t *testing.T) {
		firefox := testbrowser.StartFirefox(t)
		inBoth(func(name string, test func(*testing.T, visitor)) {
			t.Log(name)
			test(t, visitor{firefox})
		})
	})
}

// The cache holds the old page, but not the weights of its other bot.
func testBundlingAgain(t *testing.T, v visitor) {
	site := build(t, Options{Bots: specs(t, "random:name=Old", "alphabeta:depth=2,name=Other,weights="+featureWeights)})
	address := newHost(t, site.Dir).address
	v.Visit(address)
	v.sees("#far", "Old")
	engine, _ := builtEngine()
	_, err := write(site.Dir, Options{Bots: specs(t, "random:name=New"), Rules: game.Rules{QuietLimit: 9}}, engine)
	testkit.Check(t, err)

	v.Visit("about:blank")
	v.Visit(address)
	v.sees("#quiet", "0 / 40")
	v.choose("bot", "Other")
	v.Type("c2c3")
	v.seesPlies(2)

	v.Visit(address + "?uncached")
	v.sees("#far", "New")
	v.sees("#quiet", "0 / 9")
	v.Type("c2c3")
	v.seesPlies(2)
}

// testVite has the guide's snippet play in a project without a configuration.
func testVite(t *testing.T, v visitor, site *Site) {
	dist := filepath.Join(site.Dir, "..", "dist")
	if _, err := os.Stat(dist); err != nil {
		buildWithVite(t, filepath.Dir(dist))
	}
	v.Visit(newHost(t, dist).address)
	v.await(`window.lines?.at(-1).startsWith("{")`)
	checkGuidesOutput(t, site, testbrowser.Await[[]string](v.Page, "lines"))
}

func buildWithVite(t *testing.T, project string) {
	cache, _ := os.UserCacheDir()
	vite := testkit.Program(t, filepath.Join(cache, "alquerque-ci", "vite", "node_modules", ".bin", "vite")) // where .ci/run puts it
	for name, text := range map[string]string{
		"index.html": `<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.js"></script>`,
		"main.js":    "const console = { log: (line) => (window.lines ??= []).push(line) };\n" + guidesScript(t),
	} {
		testkit.Check(t, os.WriteFile(filepath.Join(project, name), []byte(text), 0o666))
	}
	command := exec.Command(vite, "build", "--base", "./", "--logLevel", "warn")
	command.Dir = project
	if out, err := command.CombinedOutput(); err != nil || strings.TrimSpace(string(out)) != "" {
		t.Fatalf("vite build (%v): %s", err, out)
	}
}
