package bot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"alquerque/internal/bundled"
	"alquerque/internal/record"
	"alquerque/selfplay/bot/internal/sources"
)

// Identify is [Spec.Describe] with what tells the bot from its other versions, whatever
// its name or folder; compare two with their method Same. It starts an engine or a
// user's player a few times. The only error is that of ctx: the games report a bot that fails.
func (s Spec) Identify(ctx context.Context) (record.Bot, error) {
	bots, err := IdentifyAll(ctx, s)
	return bots[0], err
}

// DescribeFiles is [Spec.Identify] without starting the bot: it lacks the answers, and
// cannot tell the files that the bot writes from those that it reads.
func (s Spec) DescribeFiles() record.Bot {
	described, files := s.Describe(), s.files()
	files.Nearby = slices.DeleteFunc(files.Nearby, isBotFile)
	described.Identity, described.Folder = s.Resolved().identity(files), files.list()
	return described
}

// IdentifyAll is [Spec.Identify] for the bots of one run. Where they share a folder,
// the files of one are no part of another, unless that names them too.
func IdentifyAll(ctx context.Context, specs ...Spec) ([]record.Bot, error) {
	bots, files, probes := make([]record.Bot, len(specs)), make([]botFiles, len(specs)), make([]probe, len(specs))
	if bundled.Engine {
		return bots, errors.ErrUnsupported
	}
	// A first start may leave a cache behind. What the later ones change is the bots' output.
	for i, s := range specs {
		probes[i] = s.answer(ctx)
	}
	before := map[string]stamp{}
	for i, s := range specs {
		files[i] = s.files()
		for _, path := range slices.Concat(files[i].Mentioned, files[i].Nearby) {
			before[path] = stampOf(path)
		}
	}
	for i, s := range specs {
		bots[i] = s.Describe()
		if s.answersAgain(ctx, probes[i]) {
			bots[i].Answers = probes[i].hash
		}
	}
	isOutput := func(path string) bool { return before[path] != stampOf(path) }
	for i, s := range specs {
		own := files[i]
		own.Mentioned = slices.DeleteFunc(slices.Clone(own.Mentioned), isOutput)
		own.Nearby = slices.DeleteFunc(own.Nearby, func(path string) bool {
			return isOutput(path) || isBotFile(path) || slices.ContainsFunc(files, func(other botFiles) bool { return other.claims(path, own) })
		})
		if s.kind != nil {
			bots[i].Identity, bots[i].Folder = s.Resolved().identity(own), own.list()
		}
	}
	return bots, ctx.Err()
}

// botFiles is what a bot is made of, apart from its weights.
type botFiles struct {
	// interpreter stands for a program that is no part of the bot, such as node, or is not on this machine.
	interpreter string
	// named come in the order of the spec, which may call them anything.
	named []string
	sources.Files
}

func (s Spec) files() (f botFiles) {
	f.named = append(engineFiles(s), s.namedFiles()...)
	if !s.External() {
		return f
	}
	program, err := findProgram(s)
	if f.interpreter = sources.Interpreter(program); err != nil {
		f.interpreter = s.Value("cmd")
	} else if f.interpreter != "" {
		f.named = slices.DeleteFunc(f.named, func(path string) bool { return path == inFolder(s.Value("dir"), program) })
	}
	ignored := s.paths(ignoreKey.Name)
	p := sources.Program{Dir: inFolder(s.Value("dir"), "."), Named: f.named, Ignored: func(path string) bool { return sources.Within(path, ignored...) }}
	if f.interpreter != "" {
		p.Words = s.values("arg")
	}
	f.Files = sources.Find(p)
	return f
}

// claims reports whether a file that only lies near another bot is a part of this one.
func (f botFiles) claims(path string, other botFiles) bool {
	return slices.Contains(f.named, path) || slices.Contains(f.Mentioned, path) ||
		len(f.Folders) > 0 && sources.Within(path, f.Folders[0]) && !sources.Within(other.Folders[0], f.Folders[0])
}

func isBotFile(path string) bool {
	if !strings.EqualFold(filepath.Ext(path), ".toml") {
		return false
	}
	_, err := load(path)
	return err == nil
}

// list hashes the files one by one, under their paths from the script's folder.
func (f botFiles) list() (list record.Folder) {
	if len(f.Folders) == 0 {
		return list
	}
	// A folder as full as a home folder is not worth reading, so there a large file counts by its date.
	const full, large = 512 << 20, 64 << 10
	var total int64
	for _, path := range f.Nearby {
		total += stampOf(path).size
	}
	var files []record.File
	for i, path := range slices.Concat(f.Mentioned, f.Nearby) {
		name, _ := filepath.Rel(f.Folders[0], path)
		if stamp := stampOf(path); total > full && stamp.size > large && i >= len(f.Mentioned) {
			files = append(files, record.File{Name: filepath.ToSlash(name), Content: fmt.Append(nil, stamp.size, stamp.written.Unix())})
		} else {
			files = append(files, record.File{Name: filepath.ToSlash(name), Content: hashFile(path)})
		}
	}
	return record.NewFolder(files)
}

// stamp changes when a file is written.
type stamp struct {
	size    int64
	written time.Time
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime()}
}

// identity hashes the bot's settings and the content of the files that they lead to, but no path.
func (s Spec) identity(files botFiles) string {
	hash := sha256.New()
	fmt.Fprintln(hash, s.kind.fullName(), files.interpreter)
	for _, set := range s.withRecordedKeys().settings {
		switch key, _ := s.kind.key(set.key); {
		case slices.Contains([]string{nameKey.Name, weightsKey.Name, "cmd", fileKey.Name, ignoreKey.Name}, key.Name):
		case key.Type == Path && !slices.Contains(key.Choices, set.value):
			if key.Name != s.kind.folderKey {
				fmt.Fprintln(hash, key.Name)
			}
		case s.External() && set.mayNameFiles():
			fmt.Fprintf(hash, "%q %q\n", strings.ToLower(set.key), s.withoutPaths(set.value, files.named))
		case set.value != key.Default || key.recorded:
			fmt.Fprintf(hash, "%q %q\n", set.key, set.value)
		}
	}
	if w := s.Weights(); w != nil {
		fmt.Fprintln(hash, w.Hash())
	}
	for _, path := range files.named {
		hash.Write(hashFile(path))
	}
	found := map[string]bool{}
	for _, path := range files.Mentioned {
		found[fmt.Sprintf("%q %x\n", filepath.Base(path), hashFile(path))] = true
	}
	for _, line := range slices.Sorted(maps.Keys(found)) {
		io.WriteString(hash, line)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// withoutPaths replaces each name of one of the files, or of a folder of them, by that file's place in the list.
func (s Spec) withoutPaths(text string, files []string) string {
	names := possibleNames(text)
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, name := range names {
		path := filepath.Clean(inFolder(s.Value("dir"), name))
		if at := slices.IndexFunc(files, func(file string) bool { return sources.Within(file, path) }); at >= 0 && name != "" {
			text = strings.Replace(text, name, "\x00"+strings.Repeat("\x01", at), 1)
		}
	}
	return text
}
