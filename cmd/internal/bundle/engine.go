package bundle

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"alquerque/cmd/internal/gotool"
	"alquerque/internal/progress"
	"alquerque/selfplay"
)

// Engine holds, by name, the files of a bundle that take Go to make.
type Engine map[string][]byte

const (
	wasmFile      = "engine.wasm"
	supportFile   = "wasm_exec.js" // Go's, which must be of the compiler's version
	licencesFile  = "LICENSES.txt"
	signatureFile = "signature.txt"

	packageDir = "cmd/internal/bundle"
	// PrebuiltDir is the folder of a clone from which a release embeds its Engine.
	PrebuiltDir = packageDir + "/prebuilt"
)

//go:embed prebuilt
var prebuilt embed.FS

// Signature is the signature of play, followed by a hash of the scripts that call the
// engine. An engine from a source with another would play other moves, or not start.
func Signature() string {
	hash, files := sha256.New(), pageFiles()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		hash.Write([]byte(strings.ReplaceAll(string(files[name]), "\r", ""))) // Git may change line endings
	}
	return fmt.Sprintf("%s-%x", selfplay.Signature(), hash.Sum(nil)[:4])
}

func checkSignature(what, signature string) error {
	if signature != Signature() {
		return fmt.Errorf("%s has the signature %.40q and this program has %q, so its bots could play other moves", what, signature, Signature())
	}
	return nil
}

// FindEngine returns the engine inside a released program. Any other program builds
// one from the clone that it came from, or else the one around the working folder.
func FindEngine(ctx context.Context, report progress.Func) (Engine, error) {
	if engine := filesIn(prebuilt, "prebuilt"); engine[wasmFile] != nil {
		delete(engine, "README.md")
		return engine, nil
	}
	const needs = "bundle needs either the program from a release archive, or Go and a clone of the source"
	clones := findClones()
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New(needs + ", and there is no go command in PATH")
	} else if len(clones) == 0 {
		return nil, errors.New(needs + ": run it in the clone")
	}
	report.Report("building the WebAssembly engine", 0, 0)
	var failures error
	for _, clone := range clones {
		engine, err := BuildEngine(ctx, clone)
		if err == nil || ctx.Err() != nil {
			return engine, err
		}
		failures = errors.Join(failures, err)
	}
	return nil, failures
}

func findClones() (clones []string) {
	_, thisFile, _, _ := runtime.Caller(0) // not absolute in a program built with -trimpath
	workingDir, _ := os.Getwd()
	for _, dir := range []string{filepath.Dir(thisFile), workingDir} {
		for previous := ""; filepath.IsAbs(dir) && dir != previous; previous, dir = dir, filepath.Dir(dir) {
			if _, err := os.Stat(filepath.Join(dir, packageDir, "wasm", "main.go")); err == nil {
				clones = append(clones, dir)
				break
			}
		}
	}
	return slices.Compact(clones)
}

// BuildEngine compiles the engine in a clone, unless that has another signature than this program.
func BuildEngine(ctx context.Context, clone string) (Engine, error) {
	native := gotool.Build{Source: clone, System: runtime.GOOS, Processor: runtime.GOARCH}
	signature, err := native.Go(ctx, "run", "./"+packageDir+"/signature")
	if err != nil {
		return nil, err
	}
	if err := checkSignature("the source in "+clone, signature); err != nil {
		return nil, fmt.Errorf("%w: build the program again from that source", err)
	}
	goRoot, err := native.Go(ctx, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	const program = "./" + packageDir + "/wasm"
	build := gotool.Build{Source: clone, System: "js", Processor: "wasm", Tags: "bundled,nobook"}
	wasm, err := build.Compile(ctx, program, "-ldflags=-s -w")
	if err != nil {
		return nil, err
	}
	support, supportErr := os.ReadFile(filepath.Join(goRoot, "lib", "wasm", supportFile))
	own, ownErr := os.ReadFile(filepath.Join(clone, "LICENSE"))
	others, othersErr := build.Licences(ctx, program)
	engine := Engine{wasmFile: wasm, supportFile: support, licencesFile: slices.Concat(own, []byte("\n"), others), signatureFile: []byte(signature)}
	return engine, errors.Join(supportErr, ownErr, othersErr)
}

// filesIn returns the files of an embedded folder, which can always be read.
func filesIn(embedded fs.FS, dir string) map[string][]byte {
	files := map[string][]byte{}
	entries, _ := fs.ReadDir(embedded, dir)
	for _, entry := range entries {
		files[entry.Name()], _ = fs.ReadFile(embedded, path.Join(dir, entry.Name()))
	}
	return files
}
