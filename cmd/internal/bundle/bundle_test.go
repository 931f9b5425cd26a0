package bundle

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/ladder"
)

// builtEngine is the one WebAssembly build of a test run.
var builtEngine = sync.OnceValues(func() (Engine, error) { return FindEngine(context.Background(), nil) })

// standIn is an engine for tests that never run it.
func standIn() Engine {
	return Engine{wasmFile: []byte("wasm"), licencesFile: []byte("free"), signatureFile: []byte(Signature())}
}

func specs(t testing.TB, texts ...string) (bots []bot.Spec) {
	for _, text := range texts {
		spec, err := bot.Parse(text)
		testkit.Check(t, err)
		bots = append(bots, spec)
	}
	return bots
}

func write(dir string, options Options, engine Engine) (*Site, error) {
	site, err := Plan(dir, options)
	if err != nil {
		return nil, err
	}
	return site, site.Write(engine)
}

// build writes a bundle with the real engine.
func build(t testing.TB, options Options) *Site { return buildIn(t, t.TempDir(), options) }

func buildIn(t testing.TB, dir string, options Options) *Site {
	t.Helper()
	testkit.Slow(t)
	testkit.Program(t, "go")
	engine, err := builtEngine()
	testkit.Check(t, err)
	site, err := write(dir, options, engine)
	testkit.Check(t, err)
	return site
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

const sizeTarget = 2_000_000

func TestSizeOfTheLevels(t *testing.T) {
	site := build(t, Options{})
	if len(site.Bots) != 10 || site.Gzipped >= sizeTarget {
		t.Errorf("%d bots take %d bytes gzipped: see package bundled for how to keep code out of the engine", len(site.Bots), site.Gzipped)
	}
}

func TestVaryIsTurnedOnUnlessGiven(t *testing.T) {
	bots := specs(t, "level:3", "mcts:name=m", "alphabeta:vary=false", "random", "level:3")
	for noVary, want := range map[bool][]string{
		false: {"level:3,vary=true", "mcts:name=m,vary=true", "alphabeta:vary=false", "random", "level:3,vary=true"},
		true:  {"level:3", "mcts:name=m", "alphabeta:vary=false", "random", "level:3"},
	} {
		site, err := Plan(t.TempDir(), Options{Bots: bots, NoVary: noVary})
		testkit.Check(t, err)
		for i, name := range []string{"level:3", "m", "alphabeta:vary=false", "random", "level:3 #2"} {
			if site.Bots[i].Name != name || site.Bots[i].Spec != want[i] {
				t.Errorf("NoVary %v: got %v, want %s as %s", noVary, site.Bots[i], want[i], name)
			}
		}
	}
}

func TestRewritingKeepsTheUsersFiles(t *testing.T) {
	dir := t.TempDir()
	weights := func() []string {
		paths, _ := filepath.Glob(filepath.Join(dir, "weights-*.json"))
		return paths
	}
	_, err := write(dir, Options{Bots: specs(t, "alphabeta:weights=plain", "mcts:weights=plain", "alphabeta:name=own,weights="+featureWeights)}, standIn())
	testkit.Check(t, err)
	if text, _ := os.ReadFile(filepath.Join(dir, manifestFile)); len(weights()) != 2 || strings.Contains(string(text), "testdata") {
		t.Errorf("the weights are %v, and the manifest is %s", weights(), text)
	}
	own, page := filepath.Join(dir, "own.html"), filepath.Join(dir, "index.html")
	testkit.Check(t, os.WriteFile(own, []byte("mine"), 0o666))
	random := Options{Bots: specs(t, "random")}
	// The earlier weights stay until the bundle changes once more.
	for i, options := range []Options{random, random, {Bots: random.Bots, LogURL: "/games"}} {
		_, err = write(dir, options, standIn())
		testkit.Check(t, err)
		if _, err := os.Stat(own); err != nil || len(weights()) != []int{2, 2, 1}[i] {
			t.Errorf("run %d: the weights are %v, and the user's file: %v", i, weights(), err)
		}
	}
	testkit.Check(t, os.WriteFile(page, []byte("mine"), 0o666))
	_, err = write(dir, random, standIn())
	wantError(t, err, "index.html is not as bundle wrote it")
	if text, _ := os.ReadFile(page); string(text) != "mine" {
		t.Error("the changed page was overwritten")
	}
}

func TestFilesAreNamedByTheirContent(t *testing.T) {
	site, err := write(t.TempDir(), Options{Bots: specs(t, "random:name=page.js")}, standIn())
	testkit.Check(t, err)
	for name, hash := range site.manifest.Files {
		if !slices.Contains(entries, name) && !strings.Contains(name, "-"+hash[:12]+".") {
			t.Errorf("%s has the hash %s", name, hash)
		}
		if text, _ := os.ReadFile(site.path(name)); strings.HasPrefix(name, "settings") && !strings.Contains(string(text), `"page.js\"`) {
			t.Errorf("the bot's name was taken for a file's: %s", text)
		}
	}
}

func TestLevelsAreKnownUnderAnyName(t *testing.T) {
	own := &ladder.Result{}
	for i, spec := range specs(t, "alphabeta:depth=1,weights=plain", "alphabeta:depth=2,weights=plain", "level:10") {
		own.Levels = append(own.Levels, ladder.Level{Level: i + 1, Bot: spec, Elo: 200 * float64(i)})
	}
	bots := specs(t, "alphabeta:depth=1,weights=plain,name=Easy", "level:10,name=Hard", "level:2,name=Ours", "alphabeta:depth=3,weights=plain,name=level 2")
	site, err := Plan(t.TempDir(), Options{Bots: bots, Ladders: []*ladder.Result{own}, LogURL: "/games"})
	testkit.Check(t, err)
	for i, want := range []string{"1 of 0 200 400, with 1 3", "3 of 0 200 400, with 1 3", "2 of 0 128 242 327 444 548 659 773 895 986, with 10 2", " of , with "} {
		tags := site.manifest.Bots[i].Tags
		if got := fmt.Sprintf("%s of %s, with %s", tags["ladder_level"], tags["ladder_elos"], tags["ladder_offers"]); got != want || tags["bot_hash"] == "" {
			t.Errorf("%s: got %v, want %s", bots[i], tags, want)
		}
	}
	if warnings := site.View().Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "known for level 2,") {
		t.Errorf("got %q", warnings)
	}
}

func TestManifestVersions(t *testing.T) {
	m, err := readManifest("testdata/version-1.json")
	testkit.Check(t, err)
	if diff := cmp.Diff([]botEntry{{"level:1", 1, "alphabeta:nodes=40,noise=50,vary=true", "weights-2ad56fee48b3.json", nil}}, m.Bots); diff != "" {
		t.Error(diff)
	}
	newer := testkit.File(t, manifestFile, `{"format": "alquerque-bundle", "version": 2}`)
	_, err = write(filepath.Dir(newer), Options{}, standIn())
	wantError(t, err, "format version 2 is newer")
}

func TestAnotherSignatureIsRefused(t *testing.T) {
	engine := maps.Clone(standIn())
	engine[signatureFile] = []byte("0123456789abcdef")
	dir := filepath.Join(t.TempDir(), "site")
	_, err := write(dir, Options{}, engine)
	wantError(t, err, `has the signature "0123456789abcdef"`)
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was made")
	}

	testkit.Program(t, "go")
	clone := t.TempDir()
	testkit.Check(t, os.CopyFS(clone, fstest.MapFS{
		"go.mod":                          {Data: []byte("module alquerque\ngo 1.26\n")},
		packageDir + "/signature/main.go": {Data: []byte("package main\nimport \"fmt\"\nfunc main() { fmt.Println(\"changed\") }\n")},
	}))
	_, err = BuildEngine(t.Context(), clone)
	wantError(t, err, `has the signature "changed"`)
}

func TestWithoutGoItSaysWhatItNeeds(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := FindEngine(t.Context(), nil)
	wantError(t, err, "either the program from a release archive, or Go and a clone")
}
