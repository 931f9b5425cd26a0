package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

// keyListing is a set of lines such as "match --json .elo.low: number".
type keyListing map[string]bool

// add lists the keys of one JSON value, or of several in a row.
func (l keyListing) add(t *testing.T, source string, text []byte) {
	t.Helper()
	for decoder := json.NewDecoder(bytes.NewReader(text)); decoder.More(); {
		var value any
		if err := decoder.Decode(&value); err != nil {
			t.Fatalf("%s: %v in %.200s", source, err, text)
		}
		l.addValue(source+" ", value)
	}
}

var moveOrPoint = regexp.MustCompile(`^[a-e][1-5]([-x][a-e][1-5])*$`)

func (l keyListing) addValue(key string, value any) {
	l[strings.TrimSpace(key)] = true // all that a null or an empty list promises
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			name = "." + moveOrPoint.ReplaceAllString(name, "*")
			l.addValue(strings.TrimSuffix(key, name+"[]")+name, member) // a tree's levels count as one
		}
	case []any:
		for _, item := range value {
			l.addValue(key+"[]", item)
		}
	case string:
		if strings.HasSuffix(key, " .format") {
			l[key+": "+value] = true
		} else {
			l[key+": string"] = true
		}
	case float64:
		l[key+": number"] = true
	case bool:
		l[key+": boolean"] = true
	}
}

// addFiles lists the JSON files in a folder, and the keys of each format.
func (l keyListing) addFiles(f userFolder) {
	for _, file := range f.files(".json", ".jsonl") {
		var header struct{ Format string }
		content := f.read(file)
		testkit.Check(f.t, json.NewDecoder(bytes.NewReader(content)).Decode(&header))
		format := cmp.Or(header.Format, file)
		l["file "+file+": "+format] = true
		l.add(f.t, format, content)
	}
}

func (l keyListing) lines() []string { return slices.Sorted(maps.Keys(l)) }

// shortest leaves out the lines that others imply.
func (l keyListing) shortest() []string {
	needed := maps.Clone(l)
	for line := range l {
		for i, char := range line {
			if strings.ContainsRune(" .[:", char) {
				delete(needed, line[:i])
			}
		}
	}
	return needed.lines()
}

func TestReleasedJSONKeys(t *testing.T) {
	t.Parallel()
	f, today := newUserFolder(t), keyListing{}
	for _, line := range releasedLines(t, "inputs/tour.txt") {
		out, _ := f.run(line)
		if words := strings.Fields(line); slices.Contains(words, "--json") {
			today.add(t, words[0]+" --json", out)
			if words[0] == "solve" && slices.Contains(words, "--moves") {
				f.write("solved.txt", out)
			}
		}
	}
	today.addFiles(f)
	checkPromises(t, "json.txt", today.lines())
	recordPromises(t, "json.txt", today.shortest())
	if *recordRelease != "" && !t.Failed() {
		recordSamples(f)
	}
	for _, release := range releases(t) {
		stored := keyListing{}
		stored.addFiles(samplesOf(t, release))
		for _, broken := range brokenPromises(stored.shortest(), today.lines()) {
			t.Errorf("samples of %s: %s", release, broken)
		}
	}
}

// sampled names what is kept of the tour. The other formats have samples in their packages.
var sampled = []string{"grade", "sweep", "tournament", "tune", "levels", "match", "small-report",
	"shard-1", "shard-2", "train/report", "book.txt", "solved.txt"}

// releases returns the names of the releases that left samples.
func releases(t *testing.T) (names []string) {
	folders, _ := filepath.Glob(filepath.Join(releasedDir, "*", "samples"))
	for _, folder := range folders {
		names = append(names, filepath.Base(filepath.Dir(folder)))
	}
	if names == nil {
		t.Fatalf("%s holds no samples", releasedDir)
	}
	return names
}

func samplesOf(t *testing.T, release string) userFolder {
	return userFolder{t, filepath.Join(releasedDir, release, "samples")}
}

// recordSamples packs the pages, which are large, and kept as they mark a folder as a report.
func recordSamples(tour userFolder) {
	samples, pages := samplesOf(tour.t, *recordRelease), userFolder{tour.t, tour.t.TempDir()}
	for _, file := range tour.files(".json", ".parquet", ".toml", ".txt", ".html") {
		switch {
		case !slices.ContainsFunc(sampled, func(name string) bool { return strings.HasPrefix(file+"/", name+"/") }):
		case filepath.Ext(file) == ".html":
			pages.write(file, tour.read(file))
		default:
			samples.write(file, tour.read(file))
		}
	}
	samples.write("pages.zip", pages.zipped())
}

func TestReleasedSamplesOpen(t *testing.T) {
	if *recordRelease != "" {
		t.Skip("the samples are being written")
	}
	t.Parallel()
	for _, release := range releases(t) {
		f := newUserFolder(t)
		testkit.Check(t, os.CopyFS(f.dir, os.DirFS(samplesOf(t, release).dir)))
		f.unzip(filepath.Join(f.dir, "pages.zip"))
		for _, line := range releasedLines(t, "inputs/reopen.txt") {
			line, want, _ := strings.Cut(line, " => ")
			if out, _ := f.run(line); !bytes.Contains(out, []byte(want)) {
				t.Errorf("with the samples of %s, alquerque %s does not print %s:\n%s", release, line, want, out)
			}
		}
	}
}

func TestGuardOfJSONKeysCanFail(t *testing.T) {
	list := func(text string) keyListing {
		l := keyListing{}
		l.add(t, "out", []byte(text))
		return l
	}
	const text = `{"format":"a","bots":[{"elo":1}],"moves":{"c2-c3":true},"notes":[],"high":null}`
	for _, change := range []struct{ old, new, want string }{
		{`"elo":1`, `"elo":2,"new":{}`, ""},
		{`c2-c3`, `b4xd2`, ""},
		{`null`, `3`, ""},
		{`[],`, `["a"],`, ""},
		{`"elo"`, `"rating"`, "out .bots[].elo is gone"},
		{`[{"elo":1}]`, `{"elo":1}`, "out .bots[].elo is gone"},
		{`"notes":[],`, ``, "out .notes is gone"},
		{`1`, `"1"`, "out .bots[].elo was number, and is now string"},
		{`1`, `null`, "out .bots[].elo was number, and is now empty"},
		{`"a"`, `"b"`, "out .format was a, and is now b"},
	} {
		expectFirstBroken(t, list(text).shortest(), list(strings.Replace(text, change.old, change.new, 1)).lines(), change.want)
	}
}
