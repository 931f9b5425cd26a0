package datasets_test

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/record"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

const (
	firstPart = "games-000000.parquet"
	// writerVariable makes the test binary write to the dataset that it names until it is killed.
	writerVariable = "ALQUERQUE_TEST_WRITER"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(writerVariable); dir != "" {
		fmt.Println(writeForever(dir))
		os.Exit(1)
	}
	m.Run()
}

// writeForever prints the number of games after each save.
func writeForever(dir string) error {
	w, err := datasets.Append(dir, settings)
	for err == nil {
		if err = errors.Join(w.Write(testgames.Random(game.Rules{}, int64(w.Len()))), w.Flush()); err == nil {
			fmt.Println(w.Len())
		}
	}
	return err
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func readError(dir string) error {
	d, err := datasets.Open(dir)
	if err != nil {
		return err
	}
	for _, err := range d.Games() {
		if err != nil {
			return err
		}
	}
	return nil
}

func appendError(dir string, s datasets.Settings) error {
	w, err := datasets.Append(dir, s)
	if err != nil {
		return err
	}
	return w.Close()
}

func edit(t *testing.T, path string, change func(string) string) {
	t.Helper()
	content, err := os.ReadFile(path)
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(path, []byte(change(string(content))), 0o666))
}

func TestKilledWriterLosesNoSavedGame(t *testing.T) {
	dir := t.TempDir()
	rounds := 12
	if testing.Short() {
		rounds = 3
	}
	for round := range rounds {
		writer := exec.Command(os.Args[0])
		writer.Env = append(os.Environ(), writerVariable+"="+dir)
		out, err := writer.StdoutPipe()
		testkit.Check(t, err)
		testkit.Check(t, writer.Start())
		saved := 0
		_, err = fmt.Fscanln(bufio.NewReader(out), &saved)
		if err == nil {
			wantError(t, appendError(dir, settings), "another run is writing")
		}
		time.Sleep(time.Duration(round) * 700 * time.Microsecond) // to kill at another step each time
		testkit.Check(t, errors.Join(err, writer.Process.Kill()))
		_ = writer.Wait()
		games := testgames.Load(t, dir)
		testgames.Same(t, games, testgames.Many(max(saved, len(games))))
	}
}

// A writer dies between announcing a file and putting it in place.
func TestAnnouncedFileThatNeverCame(t *testing.T) {
	for _, before := range []int{0, 3} {
		dir := testgames.Store(t, settings, testgames.Many(before))
		old, _ := os.ReadFile(filepath.Join(dir, firstPart))
		w, err := datasets.Append(dir, settings)
		testkit.Check(t, err)
		testkit.Check(t, errors.Join(w.Write(testgames.Many(4)[3]), w.Flush()))
		crashed := t.TempDir()
		manifest, err := os.ReadFile(filepath.Join(dir, "manifest.json"))
		testkit.Check(t, errors.Join(err, w.Close(), os.WriteFile(filepath.Join(crashed, "manifest.json"), manifest, 0o666)))
		if old != nil {
			testkit.Check(t, os.WriteFile(filepath.Join(crashed, firstPart), old, 0o666))
		}
		testgames.Same(t, testgames.Load(t, crashed), testgames.Many(before))
		testgames.Extend(t, crashed, settings, testgames.Many(6)[before:])
		testgames.Same(t, testgames.Load(t, crashed), testgames.Many(6))
	}
}

func TestFailedSaveIsReportedAndDamagesNothing(t *testing.T) {
	games := testgames.Many(3)
	dir := testgames.Store(t, settings, games[:1])
	w, err := datasets.Append(dir, settings)
	testkit.Check(t, err)
	part, aside := filepath.Join(dir, firstPart), filepath.Join(t.TempDir(), "aside")
	testkit.Check(t, errors.Join(os.Rename(part, aside), os.Mkdir(part, 0o777), w.Write(games[1])))
	for _, err := range []error{w.Flush(), w.Write(games[2]), w.Close()} {
		wantError(t, err, "cannot write "+part)
	}
	testkit.Check(t, errors.Join(os.Remove(part), os.Rename(aside, part)))
	testgames.Same(t, testgames.Load(t, dir), games[:1])
}

func TestSlowGamesAreSavedUnasked(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	w, err := datasets.Append(dir, settings)
	testkit.Check(t, err)
	defer w.Close()
	testkit.Check(t, w.Write(testgames.Many(1)[0]))
	for deadline := time.Now().Add(time.Minute); len(testgames.Load(t, dir)) == 0; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the game was never saved")
		}
	}
}

func TestReadingWhileWriting(t *testing.T) {
	t.Parallel()
	games, dir := testgames.Many(40), t.TempDir()
	w, err := datasets.Append(dir, settings)
	testkit.Check(t, err)
	var writing sync.WaitGroup
	defer writing.Wait()
	writing.Go(func() {
		defer w.Close()
		for _, g := range games {
			if err := errors.Join(w.Write(g), w.Flush()); err != nil {
				t.Error(err)
			}
		}
	})
	for seen := 0; seen < len(games) && !t.Failed(); {
		got := testgames.Load(t, dir)
		seen = max(seen, len(got))
		testgames.Same(t, got, games[:seen])
	}
}

func TestDamageIsNamed(t *testing.T) {
	intact := testgames.Store(t, settings, testgames.Brief(8200))
	flip := func(s string) string { return s[:99] + string([]byte{s[99] ^ 1}) + s[100:] }
	replace := func(old, new string) func(string) string {
		return func(s string) string { return strings.Replace(s, old, new, 1) }
	}
	for _, c := range []struct {
		file   string
		change func(string) string
		want   string
	}{
		{firstPart, flip, firstPart + " is damaged"},
		{"games-000001.parquet", func(s string) string { return s[:len(s)/2] }, "games-000001.parquet is damaged"},
		{firstPart, nil, firstPart + " is missing"},
		{"copy.parquet", nil, "copy.parquet is not listed"},
		{"manifest.json", nil, "manifest.json"},
		{"manifest.json", func(s string) string { return s[:50] }, "not valid JSON"},
		{"manifest.json", replace(`"version": `, `"version": 9`), "upgrade alquerque"},
		{"manifest.json", replace(firstPart, "../"+firstPart), "manifest.json is damaged"},
		{"manifest.json", replace(`"games": 8,`, `"games": 9,`), "it has 8 games, but manifest.json lists 9"},
		{"manifest.json", replace(`"games": 8192,`, `"games": 200000000000,`), "it lists 200000000000 games for"},
	} {
		dir := t.TempDir()
		testkit.Check(t, os.CopyFS(dir, os.DirFS(intact)))
		if path := filepath.Join(dir, c.file); c.change != nil {
			edit(t, path, c.change)
		} else if os.Remove(path) != nil {
			testkit.Check(t, os.WriteFile(path, nil, 0o666))
		}
		wantError(t, readError(dir), c.want)
		wantError(t, appendError(dir, settings), c.want)
	}
}

func TestRefusals(t *testing.T) {
	games := testgames.Many(2)
	dir := testgames.Store(t, settings, games)
	other := settings
	other.Seed, other.Rules.QuietLimit = 2, 30
	wantError(t, appendError(dir, other), "the quiet limit is 40, not 30; the seed is 1, not 2")
	other = settings
	other.Bots = []datasets.Bot{settings.Bots[0], {Name: "two", Spec: "random", Weights: "ab"}}
	wantError(t, appendError(dir, other), "the weights of bot 2 (random) are different")
	wantError(t, appendError(filepath.Dir(dir), settings), "cannot be used for a dataset")

	w, err := datasets.Append(dir, settings)
	testkit.Check(t, err)
	wantError(t, w.Write(games[1]), "ids must ascend")
	wantError(t, w.Write(testgames.Random(game.Rules{QuietLimit: 5}, 2)), "its quiet limit is 5")
	testkit.Check(t, w.Close())
	wantError(t, w.Write(testgames.Random(game.Rules{}, 2)), "closed")

	if _, err := datasets.Open(filepath.Dir(dir)); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "did you mean") {
		t.Errorf("got %v", err)
	}
	_, err = datasets.OpenAll(dir, dir+"/.")
	wantError(t, err, "count twice")
	_, err = datasets.OpenAll(dir, testgames.Store(t, datasets.Settings{Rules: game.Rules{QuietLimit: 5}}, nil))
	wantError(t, err, "different rules")
}

// A field that Append did not compare would let unlike games into one dataset.
func TestChangedBotIsRefusedWithTheCause(t *testing.T) {
	with := func(identity, answers, table string) datasets.Settings {
		folder := record.NewFolder([]record.File{{Name: "lib/table", Content: []byte(table)}})
		return datasets.Settings{Bots: []datasets.Bot{{Name: "a", Spec: "ugi:cmd=a", Files: "f", Identity: identity, Answers: answers, Folder: folder}}}
	}
	dir := testgames.Store(t, with("1", "1", "1"), testgames.Many(1))
	testkit.Check(t, appendError(dir, with("1", "", "1")))
	for cause, changed := range map[string]datasets.Settings{
		"the program or files": with("2", "1", "1"), "plays differently": with("1", "2", "1"), "lib/table has changed": with("1", "1", "2"),
	} {
		if err := appendError(dir, changed); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestEverySettingIsCompared(t *testing.T) {
	dir := testgames.Store(t, settings, testgames.Many(1))
	changed := settings
	changed.Bots = slices.Clone(settings.Bots)
	for _, value := range []reflect.Value{reflect.ValueOf(&changed).Elem(), reflect.ValueOf(&changed.Bots[0]).Elem()} {
		for field, v := range value.Fields() {
			if v.Kind() == reflect.String && field.Name != "Identity" && field.Name != "Answers" { // a stored bot may lack these
				before := v.String()
				if v.SetString("changed"); appendError(dir, changed) == nil {
					t.Errorf("another %s is accepted", field.Name)
				}
				v.SetString(before)
			}
		}
	}
}
