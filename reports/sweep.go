package reports

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/reports/internal/page"
	"alquerque/reports/internal/summary"
	"alquerque/reports/internal/tally"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

// SweepOptions describes the same self-play under several values of one setting.
type SweepOptions struct {
	// Setting is "quiet-limit", or a key of a bot's spec such as "nodes" or an
	// external engine's "option.NAME". A key is set in the first bot that has it,
	// unless it starts with "first.", "second." or "both.".
	Setting string
	Values  []string
	// Play is the run that is varied. Its Games are played for each value, and its
	// Progress is told of all values together.
	Play selfplay.Options
	// Book, if set, replaces Play.Book with the openings under each value's rules.
	Book func(game.Rules) (*openings.Book, error)
}

// SweepResult is what [Sweep] found.
type SweepResult struct {
	Result
	// Table has a row of headings, and then the figures of each value as text.
	Table [][]string
}

const (
	sweepKind        = "sweep"
	quietLimitName   = "quiet-limit"
	mostSweptValues  = 50
	sweepReportInner = "report"
)

// Sweep plays a dataset for each value, in folders of dir, and plots results,
// length and draws against the value in dir/report. Every value has the same seed.
// The same call again resumes, and may add games or values.
func Sweep(ctx context.Context, dir string, options SweepOptions) (SweepResult, error) {
	runs, err := options.plan()
	if err != nil {
		return SweepResult{}, err
	}
	out := filepath.Join(dir, sweepReportInner)
	if err := cmp.Or(page.CheckFolder(out, sweepKind), checkSameSetting(out, options.Setting)); err != nil {
		return SweepResult{}, err
	}
	numbers := sweepNumbers{Header: page.HeaderOf(sweepKind), Setting: options.Setting}
	for i, run := range runs {
		if tell := options.Play.Progress; tell != nil {
			run.play.Progress = func(done, total int64) { tell(int64(i)*total+done, int64(len(runs))*total) }
		}
		point, err := run.measure(ctx, dir)
		if err != nil {
			return SweepResult{}, err
		}
		numbers.Points = append(numbers.Points, point)
	}
	result := SweepResult{Result: resultIn(out), Table: numbers.rows()}
	result.Warnings = numbers.warnings()
	return result, page.Write(out, numbers.page(), numbers)
}

// checkSameSetting keeps a sweep from replacing the report on another setting.
func checkSameSetting(out, setting string) error {
	var earlier struct{ Setting string }
	text, _ := os.ReadFile(filepath.Join(out, page.NumbersFile))
	if json.Unmarshal(text, &earlier) == nil && !strings.EqualFold(earlier.Setting, setting) {
		return fmt.Errorf("%s holds a sweep of %s: choose another folder", filepath.Dir(out), earlier.Setting)
	}
	return nil
}

// sweepRun is the self-play for one value.
type sweepRun struct {
	value, folder string
	play          selfplay.Options
	// subject is the bot whose results are shown.
	subject int
}

var unsafeInFolderName = regexp.MustCompile(`[^a-z0-9._-]+`)

// plan checks every value before any game is played.
func (o SweepOptions) plan() (runs []sweepRun, err error) {
	if len(o.Values) < 2 || len(o.Values) > mostSweptValues {
		return nil, fmt.Errorf("a sweep needs from 2 to %d values, not %d (to add one, list the earlier ones too)", mostSweptValues, len(o.Values))
	}
	if o.Play.Games < 1 {
		return nil, errors.New("a sweep needs at least one game for each value")
	}
	if len(o.Play.Bots) == 0 {
		o.Play.Bots = selfplay.DefaultBots()
	}
	for _, value := range o.Values {
		value = strings.TrimSpace(value)
		run := sweepRun{value: value, play: o.Play, folder: unsafeInFolderName.ReplaceAllString(strings.ToLower(o.Setting+"-"+value), "_")}
		if slices.ContainsFunc(runs, func(r sweepRun) bool { return r.folder == run.folder }) {
			return nil, fmt.Errorf("the value %q comes twice, or is too like another", value)
		}
		if err := run.apply(strings.ToLower(o.Setting)); err != nil {
			return nil, err
		}
		if o.Book != nil {
			if run.play.Book, err = o.Book(run.play.Rules); err != nil {
				return nil, err
			}
		}
		runs = append(runs, run)
	}
	return runs, nil
}

func (r *sweepRun) apply(setting string) (err error) {
	if setting == quietLimitName {
		limit, err := strconv.Atoi(r.value)
		r.play.Rules.QuietLimit = limit
		if err != nil || limit < 1 || limit > game.MaxQuietLimit {
			return fmt.Errorf("the quiet limit is %q (accepted: a whole number from 1 to %d)", r.value, game.MaxQuietLimit)
		}
		return nil
	}
	key, targets, err := sweptBots(setting, r.play.Bots)
	if err != nil {
		return err
	}
	r.play.Bots, r.subject = slices.Clone(r.play.Bots), targets[0]
	for _, i := range targets {
		if r.play.Bots[i], err = r.play.Bots[i].With(key, r.value); err != nil {
			return err
		}
	}
	return nil
}

// sweptBots returns the key that a setting names, and the bots in which to set it.
func sweptBots(setting string, bots []bot.Spec) (key string, targets []int, err error) {
	if len(bots) != 2 {
		return "", nil, fmt.Errorf("a sweep needs two bots, not %d", len(bots))
	}
	prefix, key, _ := strings.Cut(setting, ".")
	switch prefix {
	case "first":
		return key, []int{0}, nil
	case "second":
		return key, []int{1}, nil
	case "both":
		return key, []int{0, 1}, nil
	}
	accepted := []string{quietLimitName}
	for i, spec := range bots {
		var names []string
		for _, k := range spec.Keys() {
			names = append(names, k.Name)
		}
		external := spec.Kind() == "ugi"
		if slices.Contains(names, setting) || external && prefix == "option" {
			return setting, []int{i}, nil
		}
		if external {
			names = append(names, "option.NAME")
		}
		accepted = append(accepted, slices.DeleteFunc(names, func(name string) bool { return slices.Contains(accepted, name) })...)
	}
	return "", nil, fmt.Errorf("neither bot has a setting %q (accepted: %s)", setting, strings.Join(accepted, ", "))
}

func (r sweepRun) measure(ctx context.Context, parent string) (sweepPoint, error) {
	dir := filepath.Join(parent, r.folder)
	if _, err := selfplay.Generate(ctx, dir, r.play); err != nil {
		return sweepPoint{}, err
	}
	d, err := datasets.Open(dir)
	if err != nil {
		return sweepPoint{}, err
	}
	ledger := tally.NewLedger(d.Len())
	collector := summary.NewCollector(d.Settings.Rules)
	if err := tally.EachPair(ctx, d, func(games []*datasets.Game) { collector.Add(ledger.Enter(games)) }); err != nil {
		return sweepPoint{}, err
	}
	s, subject := collector.Summary(), d.Settings.Bots[r.subject].Name
	point := sweepPoint{
		Value: r.value, Dataset: r.folder, Games: s.Games, Bot: subject, Opponent: d.Settings.Bots[1-r.subject].Name,
		Plies: s.Lengths.Mean, QuietDraws: s.Quiet.Drawn, Warnings: s.Warnings(),
	}
	for _, p := range s.Players {
		if p.Name == subject {
			point.Record = p.Overall
		}
	}
	return point, nil
}
