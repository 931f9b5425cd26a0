package main

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"alquerque/internal/testkit"
)

type layer int

// A package imports only from the layers above its own here.
const (
	rulesLayer layer = iota
	plumbingLayer
	knowledgeLayer
	searchLayer
	botLayer
	recordLayer
	playingLayer
	jobLayer
	showingLayer
	programLayer
)

// layers places each package. One that is not listed is in its parent's layer.
var layers = map[string]layer{
	"game":     rulesLayer,
	"internal": plumbingLayer,
	"eval":     knowledgeLayer, "solver": knowledgeLayer,
	"alphabeta": searchLayer, "mcts": searchLayer,
	"selfplay/bot": botLayer, "selfplay/openings": botLayer,
	"datasets": recordLayer, "stats": recordLayer,
	"selfplay": playingLayer, "eval/fit": playingLayer,
	"selfplay/train": jobLayer, "selfplay/ladder": jobLayer, "internal/people": jobLayer, "selfplay/spsa": jobLayer, "selfplay/grade": jobLayer,
	"selfplay/suite": jobLayer, "selfplay/check": jobLayer, "selfplay/analysis": jobLayer, "selfplay/cluster": jobLayer, "internal/compare": jobLayer,
	"selfplay/sweep": jobLayer, "internal/scaling": jobLayer,
	"reports": showingLayer, "internal/view": showingLayer, "internal/chart": showingLayer,
	"cmd": programLayer,
}

// heavyLibraries gives the first layer that may link each.
var heavyLibraries = map[string]layer{
	"github.com/parquet-go/": recordLayer, // and the reader of tables
	"gonum.org/v1/plot":      showingLayer,
	"github.com/nats-io/":    programLayer, // and the cluster
	"github.com/spf13/":      programLayer,
	"github.com/schollz/":    programLayer,
}

type goPackage struct {
	ImportPath    string
	Imports, Deps []string
}

func (p goPackage) name() string { return strings.TrimPrefix(p.ImportPath, "alquerque/") }

func isTestSupport(name string) bool { return strings.HasPrefix(name, "internal/test") }

var listPackages = sync.OnceValues(exec.Command("go", "list", "-json=ImportPath,Imports,Deps", "alquerque/...").Output)

func modulePackages(t *testing.T) (packages []goPackage) {
	testkit.Program(t, "go")
	output, err := listPackages()
	testkit.Check(t, err)
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var p goPackage
		testkit.Check(t, decoder.Decode(&p))
		packages = append(packages, p)
	}
	return packages
}

// subjectOf returns the listed package that name is, or lies below.
func subjectOf(name string) string {
	for ; name != "."; name = path.Dir(name) {
		if _, listed := layers[name]; listed {
			return name
		}
	}
	return ""
}

func mayImport(from, to string) bool {
	own, other := layers[subjectOf(from)], layers[subjectOf(to)]
	if isTestSupport(to) {
		return false
	}
	return other < own || subjectOf(from) == subjectOf(to) || own == other && (own == jobLayer || own == showingLayer)
}

func TestPackagesKeepToTheirLayers(t *testing.T) {
	for _, p := range modulePackages(t) {
		name := p.name()
		if isTestSupport(name) {
			continue
		}
		if subjectOf(name) == "" {
			t.Errorf("%s is in no layer", name)
		}
		for _, imported := range p.Imports {
			if to, ours := strings.CutPrefix(imported, "alquerque/"); ours && !mayImport(name, to) {
				t.Errorf("%s imports %s", name, to)
			} else if name == "game" && strings.Contains(imported, ".") {
				t.Errorf("game imports %s, which is not in the standard library", imported)
			}
		}
		for library, first := range heavyLibraries {
			allowed := layers[subjectOf(name)] >= first || subjectOf(name) == "selfplay/cluster" && library == "github.com/nats-io/" ||
				name == "internal/tablefile" && library == "github.com/parquet-go/"
			if !allowed && slices.ContainsFunc(p.Deps, func(dep string) bool { return strings.HasPrefix(dep, library) }) {
				t.Errorf("%s links %s", name, library)
			}
		}
	}
}

func TestTheLayersRefuseImports(t *testing.T) {
	for from, to := range map[string]string{
		"internal/format": "solver", "mcts": "alphabeta", "selfplay/bot": "datasets", "selfplay": "selfplay/grade",
		"selfplay/train": "reports", "eval": "eval/fit", "reports": "internal/testkit",
	} {
		if mayImport(from, to) {
			t.Errorf("%s may import %s", from, to)
		}
	}
}

func TestArchitectureDescribesEveryPackage(t *testing.T) {
	page := testkit.ReadPage(t, "docs/architecture.md").Text
	for _, p := range modulePackages(t) {
		if !strings.Contains(page, "| `"+p.name()+"` |") {
			t.Errorf("docs/architecture.md has no row for %s", p.name())
		}
	}
}
