package sources

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// mentions is what a program's files say of other files. The patterns suit no language
// exactly. They rather take a file too many, which at worst refuses a resume.
type mentions struct {
	// words holds every run of the characters of a file's name, and texts every string.
	words, texts map[string]bool
	// steps are the elements of paths, and imports the words of import statements.
	steps, imports map[string]bool
	// anyWith holds the extensions of files whose names the program computes.
	anyWith map[string]bool
	// languages holds those of the scripts read, as indexes.
	languages    map[int]bool
	listsFolders bool

	comment, word, text, step, statement, computedImport, computedName, listing, outward *regexp.Regexp
}

func newMentions() mentions {
	const quote, letter = "[\"'`]", `[\pL\pN\pM_$@-]`
	return mentions{
		words: map[string]bool{}, texts: map[string]bool{}, steps: map[string]bool{}, imports: map[string]bool{},
		anyWith: map[string]bool{}, languages: map[int]bool{},

		comment:        regexp.MustCompile(`(?m)^\W?[ \t]*(//|#[ !]|/?\*+ |-- ).*`),
		word:           regexp.MustCompile(`\.?` + letter + `+(\.` + letter + `+)*`),
		text:           regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'|` + "`[^`\n]*`"),
		step:           regexp.MustCompile(`[\pL\pN\pM_$@.-]*([/\\]+[\pL\pN\pM_$@.-]+)+`),
		statement:      regexp.MustCompile(`(?m)^\s*(from|use|using|mod|pub mod) \S+|\b(import|require|require_relative|import_module|__import__|include|dofile)\b(\s*\([^)]*\)|[^;\n]*)`),
		computedImport: regexp.MustCompile(`\b(require|import|import_module|__import__)\(\s*([^"'\s]|["'][^"']*["']\s*[+%.])`),
		computedName:   regexp.MustCompile(`(?:["'*}]|%\w)(\.\w+)` + quote),
		listing:        regexp.MustCompile(`(?i)\b(read_?dir(sync)?|listdir|scandir|iterdir|r?glob(sync)?|os\.walk|iter_modules|listfiles)\(`),
		outward:        regexp.MustCompile(`(?:^|[\s="'` + "`" + `])((?:\.\.|/[\pL\pN_.-]+)(?:/[\pL\pN\pM_$@.-]+)*)`),
	}
}

// readArgument notes a word of the command, such as the module in "python -m bots.mine".
func (m *mentions) readArgument(text string) {
	for _, word := range m.word.FindAllString(text, -1) {
		for part := range strings.SplitSeq(word, ".") {
			m.imports[part] = m.imports[part] || !isSource(word)
		}
	}
}

// readText notes the names in a file, and returns the paths that lead out of its folder.
func (m *mentions) readText(text, extension string, isScript bool) (outward []string) {
	text = m.comment.ReplaceAllString(text, "")
	for _, word := range m.word.FindAllString(text, -1) {
		m.words[word] = true
		if extension == ".class" {
			m.imports[word] = true
		}
	}
	for _, quoted := range m.text.FindAllString(text, -1) {
		m.texts[filepath.Base(quoted[1:len(quoted)-1])] = true
	}
	for _, path := range m.step.FindAllString(text, -1) {
		for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '\\' }) {
			m.steps[step] = true
		}
	}
	if isScript {
		m.readCode(text, extension)
	}
	for _, match := range m.outward.FindAllStringSubmatch(text, -1) {
		if top, _, _ := strings.Cut(match[1][1:], "/"); !slices.Contains([]string{"bin", "dev", "etc", "lib", "proc", "sys", "usr"}, top) {
			outward = append(outward, match[1])
		}
	}
	if isScript && (strings.Contains(text, "from ..") || strings.Contains(text, ".parent") && strings.Contains(text, "__file__")) {
		outward = append(outward, "..")
	}
	return outward
}

func (m *mentions) readCode(text, extension string) {
	own := language(extension)
	m.languages[own] = true
	for _, statement := range m.statement.FindAllString(text, -1) {
		for _, word := range m.word.FindAllString(statement, -1) {
			for part := range strings.SplitSeq(word, ".") {
				m.imports[part] = true
			}
		}
	}
	for _, match := range m.computedName.FindAllStringSubmatch(text, -1) {
		m.anyWith[match[1]] = true
	}
	lists := m.listing.MatchString(text)
	m.listsFolders = m.listsFolders || lists
	if own >= 0 && (lists || m.computedImport.MatchString(text) || slices.Contains(sharedScope, extension)) {
		m.anyWith[extension] = true
	}
}

func (m *mentions) namesFolder(name string) bool {
	return m.steps[name] || m.texts[name] || m.imports[name]
}

func (m *mentions) namesFile(name string) bool {
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	switch own := language(extension); {
	case extension == "":
		return m.steps[name] || m.texts[name]
	case m.words[name] || m.texts[name]:
		return true
	case own >= 0:
		stem, _, _ = strings.Cut(stem, ".cpython")
		// A script without an extension may be in any language, and so may a command without a script.
		return (m.imports[stem] || m.steps[stem]) && (m.languages[own] || m.languages[-1] || len(m.languages) == 0)
	}
	return extension == ".json" && m.steps[stem] && m.imports[stem] // as require("./weights") loads it
}

// mayLoad reports whether the program may compute this name.
func (m *mentions) mayLoad(name string) bool {
	return m.anyWith[filepath.Ext(name)] && !strings.HasPrefix(name, ".")
}
