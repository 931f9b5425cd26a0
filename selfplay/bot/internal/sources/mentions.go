package sources

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// patterns find the names of files in code. They suit no language exactly.
type patterns struct {
	comment, path, text, statement, module, computedName, listing *regexp.Regexp
	// ourOutput is how a protocol log begins, and our results that no bot plays by.
	ourOutput *regexp.Regexp
}

func newPatterns() patterns {
	return patterns{
		comment:      regexp.MustCompile(`(?m)^\W?[ \t]*(//|#[ !]|/?\*+ |-- ).*`),
		path:         regexp.MustCompile(`[\pL\pN\pM_@-]*([./]+[\pL\pN\pM_@-]+)+`),
		text:         regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'|` + "`[^`\n]*`"),
		statement:    regexp.MustCompile(`(?m)^\s*(from|import|use|using) [^"'\n]*$`),
		module:       regexp.MustCompile(`\w+(\.\w+)*`),
		computedName: regexp.MustCompile(`(?:["'*}]|%\w)(\.\w+)["'` + "`]"),
		listing:      regexp.MustCompile(`(?i)\b(read_?dir(sync)?|listdir|scandir|iterdir|iter_modules)\(`),
		ourOutput:    regexp.MustCompile(`^(\d\d:\d\d:\d\d\.\d{6} game |\{\s*"format": ?"alquerque-(check|compare|grade|match|suite|tune))`),
	}
}

// followText takes the files and folders that the text of a file names.
func (f *finder) followText(text, path string, kind fileKind) {
	text = f.comment.ReplaceAllString(text, "")
	dir, own := filepath.Dir(path), filepath.Ext(path)
	// The working folder comes last, because it may hold another version of the same bot.
	places := []string{dir, filepath.Join(dir, packageFolder), f.Dir}
	for _, name := range f.path.FindAllString(text, -1) {
		f.resolve(name, places, own, ".json")
	}
	if kind != script {
		return
	}
	for _, quoted := range f.text.FindAllString(text, -1) {
		f.resolve(quoted[1:len(quoted)-1], places)
	}
	if strings.Contains(text, "sys.path") || strings.Contains(text, "from ..") {
		places = append(places, filepath.Dir(dir))
	}
	for _, statement := range f.statement.FindAllString(text, -1) {
		for _, module := range f.module.FindAllString(statement, -1) {
			f.resolve(strings.ReplaceAll(module, ".", "/"), places, own)
		}
	}
	// A program that computes names may load a file that was not there before.
	var extensions []string
	for _, match := range f.computedName.FindAllStringSubmatch(text, -1) {
		extensions = append(extensions, match[1])
	}
	if f.listing.MatchString(text) && len(extensions) == 0 {
		extensions = []string{own}
	}
	if len(extensions) == 0 {
		return
	}
	for _, near := range f.walk(dir) {
		if filepath.Dir(near) == dir && slices.Contains(extensions, filepath.Ext(near)) {
			f.take(near)
		}
	}
}

// resolve takes the file or folder of a name, from the first of the places that has
// one. The name may lack one of the extensions.
func (f *finder) resolve(name string, places []string, extensions ...string) {
	if top, _, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/"); filepath.IsAbs(name) {
		if slices.Contains(systemFolders, top) {
			return
		}
		places = []string{""}
	}
	for _, place := range places {
		path := filepath.Join(place, name)
		// A plain word that is also a file's name is most likely just a word.
		if strings.ContainsAny(name, "./") && f.take(path) ||
			slices.ContainsFunc(extensions, func(extension string) bool { return extension != "" && f.take(path+extension) }) {
			return
		}
		if isFolder(path) {
			f.takeFolder(path, place)
			return
		}
	}
}

// takeFolder takes all of a folder, unless it holds far more than a part of the program.
func (f *finder) takeFolder(dir, from string) {
	home, _ := os.UserHomeDir()
	general := slices.Concat(f.Folders, []string{from, f.Dir, home, os.TempDir()})
	if f.taken[dir] || Incidental(dir) || f.Ignored(dir) || isInstalledOrBuilt(dir) ||
		slices.ContainsFunc(general, func(folder string) bool { return Within(folder, dir) }) {
		return
	}
	f.taken[dir] = true
	for _, path := range f.walk(dir) {
		if !isDocument(path) {
			f.take(path)
		}
	}
}
