package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"alquerque/internal/format"
	"alquerque/internal/testkit"
)

// manual returns the text of each page by its path.
func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		testkit.Check(t, err)
		pages[filepath.Clean(path)] = string(text)
	}
	return pages
}

func TestManualUsesRealCommandsAndFlags(t *testing.T) {
	lines, flags := regexp.MustCompile("(?m)(?:^|^\\$ |`)alquerque ([a-z][^`#|\\n]*)"), regexp.MustCompile(` --([a-z-]+)`)
	for path, text := range manual(t) {
		for _, line := range lines.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", ""), -1) {
			words := strings.Fields(line[1])
			if words[0] == "help" || words[0] == `table\n` { // not a command, but how a table file begins
				continue
			}
			command, _, err := root.Find(words)
			if err != nil {
				t.Errorf("%s: %v", path, err)
				continue
			}
			for _, flag := range flags.FindAllStringSubmatch(line[1], -1) {
				if command.Flags().Lookup(flag[1]) == nil && flag[1] != "help" {
					t.Errorf("%s: %s has no --%s", path, command.CommandPath(), flag[1])
				}
			}
		}
	}
}

func TestManualHasNoDeadLinks(t *testing.T) {
	links, headings := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	pages := manual(t)
	for path, text := range pages {
		for _, link := range links.FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			_, err := os.Stat(target)
			found := link[2] == ""
			for _, heading := range headings.FindAllStringSubmatch(pages[target], -1) {
				found = found || format.Anchor(heading[1]) == link[2]
			}
			if err != nil || !found {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
}
