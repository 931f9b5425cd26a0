package bundle

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

// builtEngine is the one WebAssembly build of a test run.
var builtEngine = sync.OnceValues(func() (Engine, error) { return FindEngine(context.Background(), nil) })

// standIn is an engine for tests that never run it.
func standIn() Engine { return Engine{wasmFile: []byte("wasm"), signatureFile: []byte(Signature())} }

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
func build(t testing.TB, options Options) *Site {
	t.Helper()
	testkit.Slow(t)
	testkit.Program(t, "go")
	engine, err := builtEngine()
	testkit.Check(t, err)
	site, err := write(t.TempDir(), options, engine)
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
			if site.Bots[i] != (Bot{name, want[i]}) {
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
	_, err = write(dir, random, standIn())
	testkit.Check(t, err)
	if _, err := os.Stat(own); err != nil || len(weights()) != 1 {
		t.Errorf("the weights are %v, and the user's file: %v", weights(), err)
	}
	testkit.Check(t, os.WriteFile(page, []byte("mine"), 0o666))
	_, err = write(dir, random, standIn())
	wantError(t, err, "index.html is not as bundle wrote it")
	if text, _ := os.ReadFile(page); string(text) != "mine" {
		t.Error("the changed page was overwritten")
	}
}

func TestManifestVersions(t *testing.T) {
	m, err := readManifest("testdata/version-1.json")
	testkit.Check(t, err)
	if diff := cmp.Diff([]botEntry{{"level:1", 1, "alphabeta:nodes=40,noise=50,vary=true", "weights-2ad56fee48b3.json"}}, m.Bots); diff != "" {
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
