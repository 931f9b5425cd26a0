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
	sourceExtensions = []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".py", ".rb", ".lua", ".pl", ".pm", ".php", ".r", ".R", ".jl",
		".sh", ".bash", ".bat", ".cmd", ".ps1", ".dart", ".ex", ".exs", ".hs", ".rs", ".zig", ".nim", ".c", ".h", ".cc", ".cpp", ".hpp",
		".go", ".java", ".kt", ".scala", ".class", ".cs", ".swift"}
	settingsExtensions = []string{".cfg", ".conf", ".env", ".ini", ".json", ".toml", ".yaml", ".yml"}
	// dataExtensions are those that are looked for in a compiled program.
	dataExtensions = append([]string{".bin", ".book", ".csv", ".dat", ".dll", ".dylib", ".net", ".nn", ".nnue", ".npy", ".npz", ".onnx", ".pt",
		".safetensors", ".so", ".txt", ".weights"}, settingsExtensions...)
	incidentalExtensions = []string{".log", ".pyc", ".swp", ".swo", ".bak", ".orig", ".tmp", ".partial", ".pid"}
	systemFolders        = []string{"bin", "dev", "etc", "lib", "proc", "run", "sys", "usr"}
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
// a log, a cache, an editor's copy or a folder of our results.
func Incidental(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if isFolder(path) {
		return strings.HasPrefix(name, ".") || slices.Contains([]string{"__pycache__", "log", "logs"}, name) || IsResult(path)
	}
	return slices.Contains(incidentalExtensions, filepath.Ext(name)) || strings.HasSuffix(name, "~") || strings.HasPrefix(name, "#") || strings.HasSuffix(name, "log.txt") ||
		!isSource(name) && slices.Contains(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }), "log")
}

// IsResult reports whether dir is one of our datasets or reports.
func IsResult(dir string) bool {
	return holds(dir, "games-000000.parquet") || holds(dir, "manifest.json") && holds(dir, ".lock") || holds(dir, "report.json") && holds(dir, "index.html")
}

// isOutput reports whether this run writes to a file, or an earlier one did. A shell has
// just emptied the file at the end of a pipe.
func (p patterns) isOutput(path string, info fs.FileInfo) bool {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := stream.Stat(); err == nil && os.SameFile(own, info) {
			return true
		}
	}
	return info.Size() == 0 || !isSource(path) && p.ourOutput.Match(start(path, 64))
}

func isDocument(path string) bool {
	return slices.Contains([]string{".md", ".html", ".pdf", ".png", ".svg"}, strings.ToLower(filepath.Ext(path)))
}

// isPartOfABuild reports whether a file makes a program or is one, so that a finished program does not read it.
func isPartOfABuild(path string) bool {
	extension := filepath.Ext(path)
	if isSource(path) || slices.Contains([]string{".a", ".d", ".exe", ".jar", ".lock", ".mod", ".o", ".obj", ".pdb", ".sum"}, extension) ||
		slices.Contains([]string{"Makefile", "CMakeLists.txt", "Cargo.toml"}, filepath.Base(path)) {
		return true
	}
	return !slices.Contains(dataExtensions, extension) && isProgram(start(path, 4))
}

// isInstalledOrBuilt reports whether a tool fills dir, from files that are themselves watched.
func isInstalledOrBuilt(dir string) bool {
	return filepath.Base(dir) == packageFolder || holds(dir, "pyvenv.cfg") || holds(dir, "CACHEDIR.TAG") || holds(dir, "CMakeCache.txt")
}

func isSource(name string) bool { return slices.Contains(sourceExtensions, filepath.Ext(name)) }

func isProgram(head []byte) bool {
	return slices.ContainsFunc([]string{"\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func holds(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

type fileKind int

const (
	data fileKind = iota
	settings
	script
	compiled
)

// read returns as much of a file as may name others.
func read(path string) (content []byte, kind fileKind) {
	const maxSettings, maxScript, maxProgram = 64 << 10, 4 << 20, 256 << 20
	switch head := start(path, 4); {
	case isSource(path) || bytes.HasPrefix(head, []byte("#!")):
		return start(path, maxScript), script
	case slices.Contains(settingsExtensions, filepath.Ext(path)):
		return start(path, maxSettings), settings
	case isProgram(head) || filepath.Ext(path) == ".jar":
		// Our own program loads only what its arguments name, and its help is full of file names.
		// Written whole, this line of its build information would be in all that link this package.
		if content = start(path, maxProgram); !bytes.Contains(content, []byte(strings.Join([]string{"path", "alquerque/cmd/alquerque"}, "\t"))) {
			return content, compiled
		}
	}
	return nil, data
}

// start returns the first bytes of a file, or none if it cannot be read.
func start(path string, size int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, size))
	return content
}
