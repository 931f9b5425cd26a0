package ladder

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"alquerque/datasets"
	"alquerque/internal/atomicfile"
	"alquerque/internal/outdir"
	"alquerque/internal/textfile"
	"alquerque/selfplay/bot"
)

const (
	stateFile    = "ladder.json"
	stateFormat  = "alquerque-ladder"
	stateVersion = 1
	largestFile  = 1 << 20
)

// state is the content of ladder.json. Progress is not in it: the games decide each
// round's bots, so a run that replays them arrives where it stopped.
type state struct {
	Format   string   `json:"format"`
	Version  int      `json:"version"`
	Settings settings `json:"settings"`
	// Result is nil until the run ends.
	Result *Result `json:"result,omitempty"`
}

// settings holds, in words, each option that decides the games. The datasets check the bots' files.
type settings map[string]string

func (o Options) settings(along scale) (settings, error) {
	s := settings{"levels": fmt.Sprint(o.Levels), "games": fmt.Sprint(o.Games), "seed": fmt.Sprint(o.Seed), "quiet limit": fmt.Sprint(o.Rules.Limit())}
	if o.Bot.Kind() == "" {
		s["weights"], s["nodes"] = o.Weights, fmt.Sprint(o.Nodes)
	} else {
		s["bot"], s["key"], s["spacing"] = o.Bot.String(), along.Name, string(along.Spacing)
		s["range"] = along.text(0) + " to " + along.text(1)
	}
	if o.Ratings != nil {
		s["ratings"] = fmt.Sprint(o.Ratings)
	}
	if o.Anchor.Kind() != "" {
		s["anchor"] = o.Anchor.String()
	}
	if o.Book != nil {
		s["openings"] = "from a file"
	}
	_, err := along.botWith(along.Low, "trial") // a bad bot must not claim the folder
	return s, err
}

func (o Options) gamesDir(r round) string {
	if o.Dir == "" {
		return ""
	}
	return filepath.Join(o.Dir, "games", r.folder)
}

// folder is a claimed Options.Dir. A nil one keeps nothing.
type folder struct {
	dir   string
	lock  *outdir.Lock
	state state
}

func (o Options) claim(along scale) (*folder, error) {
	wanted, err := o.settings(along)
	if err != nil || o.Dir == "" {
		return nil, err
	}
	lock, err := outdir.Kind{Name: "a ladder", Marker: stateFile}.Claim(o.Dir)
	if err != nil {
		return nil, err
	}
	f := &folder{o.Dir, lock, state{Format: stateFormat, Version: stateVersion, Settings: wanted}}
	stored, err := readState(o.Dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = f.save()
	case err != nil || maps.Equal(stored.Settings, wanted):
	case stored.Result == nil && o.removeEmptyStart():
		err = f.save()
	default:
		err = fmt.Errorf("%s holds a ladder with other settings (%s): give the same ones to resume it, or choose a new folder",
			o.Dir, stored.Settings.difference(wanted))
	}
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

// removeEmptyStart clears away a run that played no game, as when its engine did not start.
func (o Options) removeEmptyStart() bool {
	for _, r := range []round{firstSurvey, placingRound(1)} {
		d, err := datasets.Open(o.gamesDir(r))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil || d.Len() > 0 || atomicfile.RemoveAll(d.Dir) != nil {
			return false
		}
	}
	return true
}

func (s settings) difference(other settings) string {
	both := maps.Clone(other)
	maps.Copy(both, s)
	var found []string
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if s[name] != other[name] {
			found = append(found, fmt.Sprintf("%s: %s, not %s", name, cmp.Or(s[name], "none"), cmp.Or(other[name], "none")))
		}
	}
	return strings.Join(found, "; ")
}

func readState(dir string) (s state, err error) {
	path := filepath.Join(dir, stateFile)
	text, err := textfile.Read(path, largestFile)
	if err == nil {
		err = textfile.DecodeJSON(path, text, stateFormat, stateVersion, &s)
	}
	return s, err
}

func (f *folder) save() error { return atomicfile.WriteJSON(filepath.Join(f.dir, stateFile), f.state) }

func (f *folder) close() {
	if f != nil {
		f.lock.Close()
	}
}

// finish writes the bot files and the result.
func (f *folder) finish(result *Result) error {
	if f == nil {
		return nil
	}
	for _, level := range result.Levels {
		path := level.file(f.dir)
		edited, err := saveUnlessEdited(level.Bot, path)
		if err != nil {
			return err
		}
		if edited {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s has been edited, and is left as it is. Delete it to get the measured bot back.", path))
		}
	}
	f.state.Result = result
	return f.save()
}

func saveUnlessEdited(spec bot.Spec, path string) (edited bool, err error) {
	found, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, spec.Save(path)
	} else if err != nil {
		return false, err
	}
	// A bot file's paths depend on its folder, so the copy to compare with is written beside it.
	fresh := filepath.Join(filepath.Dir(path), ".level.toml")
	defer atomicfile.Remove(fresh)
	if err := spec.Save(fresh); err != nil {
		return false, err
	}
	wanted, err := os.ReadFile(fresh)
	return !bytes.Equal(found, wanted), err
}

// Load reads the ladder in a folder that "alquerque levels" or [Calibrate] wrote, or
// in its ladder.json or report.json. A level has no Bot if its files are gone.
func Load(path string) (result *Result, err error) {
	switch {
	case filepath.Base(path) == stateFile:
		return Load(filepath.Dir(path))
	case filepath.Ext(path) == ".json":
		result, err = loadReport(path)
	default:
		result, err = loadFolder(path)
	}
	if err != nil {
		return nil, err
	}
	if err := result.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, level := range result.Levels {
		result.Levels[i].Bot = level.findBot(path)
	}
	return result, nil
}

func (l Level) file(dir string) string {
	return filepath.Join(dir, fmt.Sprintf("level-%02d.toml", l.Level))
}

// findBot returns the measured bot, or the zero Spec. The path of the weights in Spec holds only
// where the ladder was made, and the bot's file may have been edited, so each supplies a part.
func (l Level) findBot(dir string) bot.Spec {
	if spec, err := bot.Parse(l.Spec); err == nil {
		return spec
	}
	saved, savedErr := bot.Parse(l.file(dir))
	spec, err := bot.Parse(weightsSetting.ReplaceAllString(l.Spec, "${1}weights=plain"))
	if err != nil || savedErr != nil {
		return bot.Spec{}
	}
	spec, _ = spec.WithWeights(saved.Weights()) // the zero Spec, if it takes none
	return spec
}

var weightsSetting = regexp.MustCompile(`([:,])weights=(("[^"]*")+|[^,]*)`)

func loadFolder(dir string) (*Result, error) {
	s, err := readState(dir)
	if err == nil && s.Result == nil {
		return nil, fmt.Errorf("%s holds a ladder that is not finished: give its levels command again", dir)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return s.Result, err
	}
	// A folder without ladder.json has its ratings only in its report.
	result, err := loadReport(filepath.Join(dir, "report", "report.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no ladder: name the folder that \"alquerque levels\" wrote", dir)
	}
	return result, err
}

func loadReport(path string) (*Result, error) {
	var report struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
		Result
	}
	text, err := textfile.Read(path, largestFile)
	if err == nil {
		err = textfile.DecodeJSON(path, text, "alquerque-levels", 1, &report)
	}
	return &report.Result, err
}

// check refuses a ladder that people cannot be rated on.
func (r *Result) check() error {
	if len(r.Levels) < MinLevels || len(r.Levels) > 100 {
		return fmt.Errorf("a ladder has %d to 100 levels, not %d", MinLevels, len(r.Levels))
	}
	for i, l := range r.Levels {
		if l.Level != i+1 || !(math.Abs(l.Elo) <= 1e5) {
			return fmt.Errorf("entry %d of the ladder is not level %[1]d with a rating", i+1)
		}
	}
	return nil
}
