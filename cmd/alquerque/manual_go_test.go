package main

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

// standardImports are the packages of Go's own library that the manual uses without an import.
var standardImports = []string{"context", "errors", "fmt", "log", "os", "testing", "time"}

// assumed declares what the manual's fragments and sentences take for granted.
const assumed = `
var (
	ctx        context.Context
	definition bot.Definition
	spec       bot.Spec
	turn       bot.Turn
	games      datasets.Set
)

type player struct {
	bot.Player
	caution float64
}`

// goLibrary is the compiled packages that the manual's Go is checked against.
type goLibrary struct {
	files    *token.FileSet
	importer types.Importer
	packages []*types.Package
	header   string // of a file that imports every public package
}

func loadGoLibrary(t *testing.T) goLibrary {
	list := exec.Command(testkit.Program(t, "go"), slices.Concat([]string{"list", "-export", "-f",
		`{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`, "alquerque/..."}, standardImports)...)
	list.Stderr = t.Output()
	listing, err := list.Output()
	testkit.Check(t, err)
	exports := map[string]string{}
	l := goLibrary{files: token.NewFileSet(), header: "package manual\n"}
	l.importer = importer.ForCompiler(l.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for line := range strings.Lines(string(listing)) {
		path, export, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = export
		imported, err := l.importer.Import(path)
		testkit.Check(t, err)
		l.packages = append(l.packages, imported)
		if !strings.Contains(path, "/internal/") {
			l.header += fmt.Sprintf("import %q\n", path)
		}
	}
	return l
}

// compile type-checks a whole file, declarations or statements. As a fragment leaves out the
// checks of errors, it need not use what it declares.
func (l goLibrary) compile(code string) (compiled *types.Package, faults []error) {
	var file *ast.File
	var err error
	const start = "\n//line block:1\n"
	for _, source := range []string{code, l.header + assumed + start + code, l.header + assumed + "\nfunc _() {" + start + code + "\n}"} {
		if file, err = parser.ParseFile(l.files, "", source, 0); err == nil {
			break
		}
	}
	if err != nil {
		return nil, []error{err}
	}
	config := types.Config{Importer: l.importer, Error: func(err error) {
		if !strings.Contains(err.Error(), "and not used") {
			faults = append(faults, err)
		}
	}}
	compiled, _ = config.Check("manual", l.files, []*ast.File{file}, nil)
	return compiled, faults
}

// has reports whether a name such as bot.Spec.With, or spec.With for an assumed variable, exists.
func (l goLibrary) has(variables *types.Package, name string) bool {
	parts := strings.Split(name, ".")
	return hasMembers(variables.Scope().Lookup(parts[0]), parts[1:]) || slices.ContainsFunc(l.packages, func(p *types.Package) bool {
		return p.Name() == parts[0] && hasMembers(p.Scope().Lookup(parts[1]), parts[2:])
	})
}

func hasMembers(object types.Object, names []string) bool {
	if object == nil || len(names) == 0 {
		return object != nil
	}
	member, _, _ := types.LookupFieldOrMethod(object.Type(), true, nil, names[0])
	return hasMembers(member, names[1:])
}

func TestManualsGo(t *testing.T) {
	t.Parallel()
	l := loadGoLibrary(t)
	variables, faults := l.compile("")
	if faults != nil {
		t.Fatal(faults)
	}
	goName := regexp.MustCompile(`^[a-z]+(\.[A-Z]\w*)+`)
	for _, page := range promisedPages(t) {
		for _, block := range page.Blocks() {
			if block.Language == "go" {
				if _, faults := l.compile(block.Text); faults != nil {
					t.Errorf("%s:%d: %v", page.Path, block.Line, faults)
				}
			}
		}
		for _, span := range codeSpans(page.Prose()) {
			// option.NAME is a key of a bot's spec.
			if name := goName.FindString(span); name != "" && !strings.HasPrefix(name, "option.") && !l.has(variables, name) {
				t.Errorf("%s: there is no %s", page.Path, name)
			}
		}
	}
	if _, faults := l.compile("p, err := game.ParseFEN(1)"); len(faults) != 1 {
		t.Errorf("a wrong call gives the faults %v", faults)
	}
	for _, name := range []string{"gone.Name", "bot.Gone", "bot.Spec.Gone", "spec.Gone"} {
		if l.has(variables, name) {
			t.Errorf("%s is taken to exist", name)
		}
	}
}
