package bot

import (
	"cmp"
	"context"
	"crypto/sha256"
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
	if s.kind == nil || bundled.Engine {
		return s.Describe(), nil
	}
	var answers string
	var files botFiles
	if s.Kind() != externalKind && !s.runsUsersCode() {
		files = s.files()
	} else {
		// A first start may leave a cache behind. What the later ones change is the bot's output.
		first := s.answer(ctx)
		files = s.files()
		before := stamps(files.found)
		if s.answersAgain(ctx, first) {
			answers = first.hash
		}
		after := stamps(files.found)
		files.found = slices.DeleteFunc(files.found, func(path string) bool { return before[path] != after[path] })
	}
	described := s.Describe()
	described.Identity, described.Answers = s.Resolved().identity(files), answers
	return described, ctx.Err()
}

// botFiles is what a bot is made of, apart from its weights.
type botFiles struct {
	// interpreter stands for a program that is no part of the bot, such as node.
	interpreter string
	// named come in the order of the spec, which may call them anything, and found
	// are those that they lead to.
	named, found []string
}

func (s Spec) files() (f botFiles) {
	f.named = append(engineFiles(s), s.namedFiles()...)
	program, err := findProgram(s)
	if s.Kind() != externalKind || err != nil {
		return f
	}
	if f.interpreter = sources.Interpreter(program); f.interpreter != "" {
		f.named = slices.DeleteFunc(f.named, func(path string) bool { return path == inFolder(s.Value("dir"), program) })
	}
	ignored := s.paths(ignoreKey.Name)
	p := sources.Program{Dir: inFolder(s.Value("dir"), "."), Named: f.named, Ignored: func(path string) bool { return within(path, ignored...) }}
	for _, set := range s.settings {
		if f.interpreter != "" && set.mayNameFiles() {
			p.Words = append(p.Words, s.withoutPaths(set.value, f.named))
		}
	}
	f.found = sources.Find(p)
	return f
}

// stamp changes when a file is written.
type stamp struct {
	size    int64
	written time.Time
}

func stamps(paths []string) map[string]stamp {
	stamps := map[string]stamp{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamps[path] = stamp{info.Size(), info.ModTime()}
		}
	}
	return stamps
}

// identity hashes the bot's settings and the content of its files, but no path.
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
		case s.Kind() == externalKind && set.mayNameFiles():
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
	for _, path := range files.found {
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
		if at := slices.IndexFunc(files, func(file string) bool { return within(file, path) }); at >= 0 && name != "" {
			text = strings.Replace(text, name, "\x00"+strings.Repeat("\x01", at), 1)
		}
	}
	return text
}
