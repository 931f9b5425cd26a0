package sources

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

const packageFolder = "node_modules"

var (
	// languages groups the extensions of files that import each other without writing them.
	languages = [][]string{
		{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".node"}, {".py", ".so", ".pyd"}, {".rb"}, {".lua"}, {".pl", ".pm"}, {".php"},
		{".r", ".R"}, {".jl"}, {".sh", ".bash"}, {".bat", ".cmd", ".ps1"}, {".dart"}, {".ex", ".exs"}, {".hs"}, {".rs"}, {".zig"}, {".nim"},
		{".c", ".h", ".cc", ".cpp", ".hpp"}, {".go"}, {".java", ".kt", ".scala"}, {".class"}, {".cs"}, {".swift"},
	}
	// In these languages a file uses its neighbours without importing them.
	sharedScope = []string{".go", ".java", ".kt", ".scala", ".cs", ".swift"}
	// entryPoints are loaded by importing their folder.
	entryPoints  = []string{"index", "__init__", "__main__", "init", "mod"}
	projectFiles = []string{"package.json", "go.mod", "Cargo.toml", "pyproject.toml", "deno.json", "Makefile", "pom.xml", "build.gradle", "build.gradle.kts"}
	builtFolders = []string{packageFolder, "target", "obj", "venv"}
	// dataExtensions are those that are looked for in a compiled program.
	dataExtensions = []string{".bin", ".book", ".cfg", ".conf", ".csv", ".dat", ".dll", ".dylib", ".ini", ".json", ".net", ".nn", ".nnue",
		".npy", ".npz", ".onnx", ".pt", ".safetensors", ".so", ".toml", ".txt", ".weights", ".yaml", ".yml"}
	incidentalExtensions = []string{".log", ".md", ".html", ".png", ".svg", ".pyc", ".swp", ".swo", ".bak", ".orig", ".tmp", ".partial", ".lock", ".pid"}
	interpreters         = []string{"node", "nodejs", "deno", "bun", "tsx", "ts-node", "npm", "npx", "yarn", "pnpm", "python", "py", "pypy", "uv", "poetry",
		"ruby", "perl", "php", "lua", "luajit", "rscript", "julia", "java", "dotnet", "go", "cargo", "make", "sh", "bash", "zsh", "env", "pwsh"}
)

// Interpreter returns the plain name of a program that only runs other people's code, or "".
func Interpreter(program string) string {
	name := strings.TrimRight(strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe"), "0123456789.")
	if !slices.Contains(interpreters, name) {
		return ""
	}
	return name
}

// Incidental reports whether path is of a kind that changes while a bot does not:
// a log, a cache, an editor's copy, a dataset or a report.
func Incidental(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if isFolder(path) {
		return strings.HasPrefix(name, ".") || slices.Contains([]string{"__pycache__", "cache", "log", "logs", "tmp"}, name) || IsResult(path)
	}
	return slices.Contains(incidentalExtensions, filepath.Ext(name)) || strings.HasSuffix(name, "~") || strings.HasPrefix(name, "#") ||
		!isSource(name) && slices.Contains(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }), "log")
}

// IsResult reports whether dir is one of our datasets or reports.
func IsResult(dir string) bool {
	holds := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	return holds("games-000000.parquet") || holds("manifest.json") && holds(".lock") || holds("report.json") && holds("index.html")
}

func language(extension string) int {
	return slices.IndexFunc(languages, func(extensions []string) bool { return slices.Contains(extensions, extension) })
}

func isSource(name string) bool { return language(filepath.Ext(name)) >= 0 }

func isProjectFile(name string) bool {
	return slices.Contains(projectFiles, name) || filepath.Ext(name) == ".csproj"
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

type fileKind int

const (
	data fileKind = iota
	script
	compiled
)

// read returns as much of a file as may name others.
func read(path string) (content []byte, kind fileKind) {
	const sample, maxSettings, maxScript, maxProgram = 4 << 10, 64 << 10, 4 << 20, 256 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, data
	}
	defer file.Close()
	upTo := func(size int64) []byte {
		content, _ := io.ReadAll(io.NewSectionReader(file, 0, size)) // what cannot be read names nothing
		return content
	}
	head := upTo(sample)
	startsWith := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	isText := !bytes.Contains(head, []byte{0})
	switch {
	case isText && (isSource(path) || startsWith("#!")), filepath.Ext(path) == ".class":
		return upTo(maxScript), script
	case isText:
		return upTo(maxSettings), data
	case slices.ContainsFunc([]string{"\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, startsWith) && !isSource(path):
		if content = upTo(maxProgram); !isOurProgram(content) {
			return content, compiled
		}
	}
	return nil, data
}

// isOurProgram knows alquerque by its build information. It loads only what its
// arguments name, and its help is full of examples of file names.
func isOurProgram(program []byte) bool {
	// Written whole, the line would be in every program that links this package.
	return bytes.Contains(program, []byte(strings.Join([]string{"path", "alquerque/cmd/alquerque"}, "\t")))
}

// namesIn returns those of the names, all with one extension, that occur in a program.
func namesIn(program []byte, names []string, extension string) (found []string) {
	for end := 0; ; {
		at := bytes.Index(program[end:], []byte(extension))
		if at < 0 {
			return found
		}
		end += at + len(extension)
		for _, name := range names {
			if bytes.HasSuffix(program[:end], []byte(filepath.ToSlash(name))) {
				found = append(found, name)
			}
		}
	}
}
