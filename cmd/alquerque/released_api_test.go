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
	"slices"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

const modulePrefix = "alquerque/"

func TestReleasedGoNames(t *testing.T) {
	packages, released := publicPackages(t), releasedLines(t, "go.txt")
	checkPromises(t, "go.txt", listAPI(packages, released))
	recordPromises(t, "go.txt", listAPI(packages, nil))
}

// publicPackages loads the types of the packages that another module can import.
func publicPackages(t *testing.T) []*types.Package {
	goList := func(args ...string) []string {
		command := exec.Command("go", append([]string{"list"}, args...)...)
		command.Dir, command.Stderr = "../..", os.Stderr
		out, err := command.Output()
		testkit.Check(t, err)
		return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
	}
	paths := goList("-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...")
	for _, path := range paths { // so that "go test" repeats this test after an edit that leaves the program as it was
		_, err := os.ReadDir("../../" + strings.TrimPrefix(path, modulePrefix))
		testkit.Check(t, err)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path+"/", "/internal/") })
	compiled := goList(append([]string{"-export", "-f", "{{.Export}}"}, paths...)...)
	loader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(compiled[slices.Index(paths, path)])
	})
	var packages []*types.Package
	for _, path := range paths {
		pkg, err := loader.Import(path)
		testkit.Check(t, err)
		packages = append(packages, pkg)
	}
	return packages
}

// apiListing describes exported names by what a caller can tell of them: the
// names of parameters, and the package in which a type is declared, do not count.
type apiListing struct {
	lines     []string
	names     map[*types.TypeName]string // what the release calls each type
	expanding []types.Type               // stops the listing of a recursive type
	checking  bool
}

// listAPI lists the packages' exported names. Types are spelt as in the released
// listing, so one may move and leave an alias. Without one, it makes a listing to record.
func listAPI(packages []*types.Package, released []string) []string {
	l := apiListing{names: map[*types.TypeName]string{}, checking: len(released) > 0}
	var objects []types.Object
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				objects = append(objects, pkg.Scope().Lookup(name))
			}
		}
	}
	for _, object := range objects {
		named, isNamed := types.Unalias(object.Type()).(*types.Named)
		if _, isType := object.(*types.TypeName); !isType || !isNamed || l.names[named.Obj()] != "" {
			continue
		}
		name := qualifiedName(object)
		if !l.checking || slices.ContainsFunc(released, func(line string) bool { return strings.HasPrefix(line, name+": type ") }) {
			l.names[named.Obj()] = name
		}
	}
	for _, object := range objects {
		l.addObject(qualifiedName(object), object)
	}
	return l.lines
}

func qualifiedName(object types.Object) string {
	return strings.TrimPrefix(object.Pkg().Path(), modulePrefix) + "." + object.Name()
}

func (l *apiListing) add(subject, description string) {
	l.lines = append(l.lines, subject+": "+description)
}

func (l *apiListing) addObject(name string, object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		value := " = " + object.Val().String()
		if strings.HasSuffix(name, "Version") { // the number of a format may rise
			value = ""
		}
		l.add(name, "const "+l.spell(name, object.Type())+value)
	case *types.Var:
		l.add(name, "var "+l.spell(name, object.Type()))
	case *types.Func:
		l.add(name, l.spell(name, object.Type()))
	case *types.TypeName:
		if named, ok := types.Unalias(object.Type()).(*types.Named); ok && l.names[named.Obj()] == name {
			l.add(name, "type "+l.typeParameters(name, named.TypeParams())+l.expand(name, named))
		} else {
			l.add(name, "alias of "+l.spell(name, object.Type()))
		}
	}
}

// expand lists a type's members under path, and spells its underlying type.
func (l *apiListing) expand(path string, t *types.Named) string {
	if slices.Contains(l.expanding, types.Type(t)) {
		return "(recursive)"
	}
	l.expanding = append(l.expanding, t)
	defer func() { l.expanding = l.expanding[:len(l.expanding)-1] }()
	ofValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if !method.Obj().Exported() {
			continue
		}
		name := path + "." + method.Obj().Name()
		signature := l.spell(name, method.Type())
		byValue := ofValue.Lookup(nil, method.Obj().Name()) != nil
		if !byValue || l.checking {
			l.add(name, "pointer method "+signature)
		}
		if byValue {
			l.add(name, "method "+signature)
		}
	}
	return l.spell(path, t.Underlying())
}

// spell writes a type. The members of one that callers cannot name are listed under path.
func (l *apiListing) spell(path string, t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		name := l.names[t.Obj()]
		switch {
		case t.Obj().Pkg() == nil:
			return t.Obj().Name()
		case name == "" && strings.HasPrefix(t.Obj().Pkg().Path(), modulePrefix):
			return l.expand(path, t)
		case name == "":
			name = qualifiedName(t.Obj())
		}
		var arguments []string
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, l.spell(path, argument))
		}
		return name + bracketed(arguments)
	case *types.Struct:
		for field := range t.Fields() {
			if name := path + "." + field.Name(); field.Exported() {
				l.add(name, "field "+l.spell(name, field.Type()))
			} else if field.Embedded() {
				l.spell(path, field.Type())
			}
		}
		return "struct"
	case *types.Interface: // on one line, as a new method breaks those who implement it
		var methods []string
		for method := range t.Methods() {
			methods = append(methods, method.Name()+" "+l.spell(path+"."+method.Name(), method.Type()))
		}
		if !t.IsMethodSet() {
			return t.String()
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	case *types.Signature:
		parameters := l.tuple(path, t.Params())
		if last := len(parameters) - 1; t.Variadic() {
			parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
		}
		text := fmt.Sprintf("func%s(%s) (%s)", l.typeParameters(path, t.TypeParams()),
			strings.Join(parameters, ", "), strings.Join(l.tuple(path, t.Results()), ", "))
		return strings.TrimSuffix(text, " ()")
	case *types.Pointer:
		return "*" + l.spell(path, t.Elem())
	case *types.Slice:
		return "[]" + l.spell(path, t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), l.spell(path, t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", l.spell(path, t.Key()), l.spell(path, t.Elem()))
	case *types.TypeParam:
		return fmt.Sprint("T", t.Index())
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // byte is uint8
	default:
		return t.String()
	}
}

func (l *apiListing) tuple(path string, tuple *types.Tuple) (spelt []string) {
	for variable := range tuple.Variables() {
		spelt = append(spelt, l.spell(path, variable.Type()))
	}
	return spelt
}

func (l *apiListing) typeParameters(path string, list *types.TypeParamList) string {
	var constraints []string
	for parameter := range list.TypeParams() {
		constraints = append(constraints, l.spell(path, parameter.Constraint()))
	}
	return bracketed(constraints)
}

func bracketed(list []string) string {
	if list == nil {
		return ""
	}
	return "[" + strings.Join(list, ", ") + "]"
}

// onePackage imports itself, under any path.
type onePackage struct{ *types.Package }

func (p onePackage) Import(string) (*types.Package, error) { return p.Package, nil }

func TestGuardOfGoNamesCanFail(t *testing.T) {
	compile := func(name, source string, imports types.Importer) *types.Package {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, name, "package "+name+";"+source, 0)
		testkit.Check(t, err)
		pkg, err := (&types.Config{Importer: imports}).Check(modulePrefix+name, files, []*ast.File{file}, nil)
		testkit.Check(t, err)
		return pkg
	}
	const spec = `type Spec struct{ Nodes int }; func (Spec) Name() string`
	const source = spec + `; const Limit = 40; type Bot interface{ Move() }
		func Play(spec Spec) *result; type result struct{ Plies int }`
	moved := compile("a", spec, nil)
	released := listAPI([]*types.Package{compile("p", source, nil)}, nil)
	for _, change := range []struct{ old, new, want string }{
		{spec, `import "alquerque/a"; type Spec = a.Spec`, ""},
		{"Nodes int", "Nodes int; Depths []int", ""},
		{"const", "func (Spec) New(); const", ""},
		{"spec Spec", "renamed Spec", ""},
		{"result", "Result", ""},
		{"Limit", "Max", "p.Limit is gone"},
		{"Nodes int", "Nodes uint", "p.Spec.Nodes was field int, and is now field uint"},
		{"Plies", "Moves", "p.Play.Plies is gone"},
		{"40", "50", "p.Limit was const untyped int = 40, and is now const untyped int = 50"},
		{"(Spec) Name", "(*Spec) Name", "p.Spec.Name was method func() (string), and is now pointer method func() (string)"},
		{"spec Spec", "spec ...Spec", "p.Play was func(p.Spec) (*struct), and is now func(...p.Spec) (*struct)"},
		{"Move()", "Move(); Stop()", "p.Bot was type interface{Move func()}, and is now type interface{Move func(); Stop func()}"},
	} {
		changed := compile("p", strings.ReplaceAll(source, change.old, change.new), onePackage{moved})
		expectFirstBroken(t, released, listAPI([]*types.Package{moved, changed}, released), change.want)
	}
}
