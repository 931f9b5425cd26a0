package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"alquerque/cmd/internal/bundle"
	"alquerque/internal/testkit"
)

const standInMain = `package main
import ("alquerque/cmd/internal/bundle"; "alquerque/internal/version")
func main() {
	engine, _ := bundle.Files.ReadFile("prebuilt/engine.wasm")
	print(version.String(), string(engine))
}`

// The real program takes minutes to compile for a release, so this builds a
// stand-in around the real version package.
func TestArchiveHoldsAProgramThatKnowsItsVersionAndEngine(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the test unpacks a tar archive")
	}
	testkit.Slow(t)
	version, err := os.ReadFile("../../internal/version/version.go")
	testkit.Check(t, err)
	r := release{source: t.TempDir(), out: t.TempDir(), version: "v9.8.7", targets: []string{runtime.GOOS + "/" + runtime.GOARCH}}
	r.engine = bundle.Engine{"engine.wasm": []byte(" and its engine")}
	testkit.Check(t, os.CopyFS(r.source, fstest.MapFS{
		"go.mod":                          {Data: []byte("module alquerque\ngo 1.26\n")},
		"internal/version/version.go":     {Data: version},
		"cmd/alquerque/main.go":           {Data: []byte(standInMain)},
		"cmd/internal/bundle/files.go":    {Data: []byte("package bundle\nimport \"embed\"\n//go:embed prebuilt\nvar Files embed.FS\n")},
		bundle.PrebuiltDir + "/README.md": {},
		"LICENSE":                         {}, "README.md": {}, "docs/page.md": {},
	}))
	testkit.Check(t, r.build(io.Discard))

	folder := "alquerque-v9.8.7-" + runtime.GOOS + "-" + runtime.GOARCH
	name, again, err := r.archive(r.targets[0])
	testkit.Check(t, err)
	sums, err := os.ReadFile(filepath.Join(r.out, "SHA256SUMS"))
	if testkit.Check(t, err); string(sums) != fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(again), folder) {
		t.Errorf("a second build does not have the checksum in %q", sums)
	}
	testkit.Check(t, exec.Command(testkit.Program(t, "tar"), "-xzf", filepath.Join(r.out, name), "-C", r.out).Run())
	if out, err := exec.Command(filepath.Join(r.out, folder, "alquerque")).CombinedOutput(); string(out) != "v9.8.7 and its engine" {
		t.Errorf("the program printed %q (%v)", out, err)
	}
	testkit.Check(t, fstest.TestFS(os.DirFS(filepath.Join(r.out, folder)), "LICENSE", "README.md", "docs/page.md", "THIRD-PARTY-LICENSES.txt"))

	r.version = "../v1"
	if err := r.build(io.Discard); !strings.Contains(fmt.Sprint(err), "may hold only") {
		t.Errorf("got %v", err)
	}
}

func TestZip(t *testing.T) {
	var content bytes.Buffer
	testkit.Check(t, packZip(&content, "top", []member{{"docs/a.md", 0o644, []byte("text")}}))
	archive, err := zip.NewReader(bytes.NewReader(content.Bytes()), int64(content.Len()))
	testkit.Check(t, err)
	if text, err := fs.ReadFile(archive, "top/docs/a.md"); string(text) != "text" {
		t.Errorf("got %q, %v", text, err)
	}
}
