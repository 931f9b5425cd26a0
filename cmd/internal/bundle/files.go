package bundle

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// entries keep their names, by which people and programs know them. Every other file is named by its
// content and reached from one of them, so a cached entry leads to the files of its own bundle only.
var entries = []string{"index.html", "alquerque.js", "ugi.js", "alquerque.d.ts", "package.json", licencesFile}

// mention matches a file's name in quotes.
var mention = regexp.MustCompile(`"(\./)?[\w-]+\.\w+"`)

// publish returns the entries and the files that they lead to, under their final names. No scripts
// may mention each other in a circle.
func publish(sources map[string][]byte) map[string][]byte {
	files, finalNames := map[string][]byte{}, map[string]string{}
	var linked func(name string) []byte
	linked = func(name string) []byte {
		if kind := path.Ext(name); kind != ".js" && kind != ".html" {
			return sources[name]
		}
		return mention.ReplaceAllFunc(sources[name], func(quoted []byte) []byte {
			other := path.Base(strings.Trim(string(quoted), `"`))
			if sources[other] == nil {
				return quoted
			}
			if finalNames[other] == "" {
				content := linked(other)
				finalNames[other] = nameByContent(other, content)
				files[finalNames[other]] = content
			}
			return []byte(strings.Replace(string(quoted), other, finalNames[other], 1))
		})
	}
	for _, name := range entries {
		files[name] = linked(name)
	}
	return files
}

// nameByContent leaves alone a name that it has made.
func nameByContent(name string, content []byte) string {
	kind, mark := path.Ext(name), "-"+hashOf(content)[:12]
	return strings.TrimSuffix(strings.TrimSuffix(name, kind), mark) + mark + kind
}

// settingsScript tells the module what to play. It spells each address as bundlers look for it.
func (s *Site) settingsScript() []byte {
	// The users' texts are escaped once more, and so publish takes none of them for a file's name.
	settings, _ := json.Marshal(s.manifest.settings) // it holds only texts and numbers
	quoted, _ := json.Marshal(string(settings))
	script := fmt.Appendf(nil, "export const settings = JSON.parse(%s);\n\nexport const weightsFiles = {\n", quoted)
	for _, name := range slices.Sorted(maps.Values(s.weightsFiles)) {
		script = fmt.Appendf(script, "  %q: new URL(\"./%[1]s\", import.meta.url),\n", name)
	}
	return append(script, "};\n"...)
}
