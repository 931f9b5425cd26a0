// Package sweep plays the same bots under several values of one setting.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"alquerque/game"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

// QuietLimit is the one setting that is a rule, and no bot's key.
const QuietLimit = "quiet-limit"

const mostValues = 50

// Options describes the same self-play under several values of one setting.
type Options struct {
	// Setting is "quiet-limit", or a key of a bot's spec such as "nodes" or an
	// external engine's "option.NAME". A key is set in the first bot that has it,
	// unless it starts with "first.", "second." or "both.".
	Setting string
	Values  []string
	// Play is the run that is varied. Its Games are played for each value, and its
	// Progress is told of all values together.
	Play selfplay.Options
	// Book, if set, replaces Play.Book with the openings under each value's rules.
	// Without either, the openings are those of a match.
	Book func(game.Rules) (*openings.Book, error)
}

// Result says where the games of each value are.
type Result struct {
	Setting string
	Points  []Point
}

// Point is one value's games.
type Point struct {
	Value string
	// Dataset is their folder.
	Dataset string
	// Subject is the index of the first bot that the setting changes.
	Subject int
}

// Run plays a dataset for each value, in folders of dir. Every value has the same
// seed, and the games that a match would play. The same call again resumes, and may add games or values.
func Run(ctx context.Context, dir string, options Options) (Result, error) {
	runs, err := options.plan()
	if err != nil {
		return Result{}, err
	}
	result := Result{Setting: options.Setting}
	for i, r := range runs {
		r.play.Progress = func(_ string, done, total int64) {
			options.Play.Progress.Report("sweep", int64(i)*total+done, int64(len(runs))*total)
		}
		point := Point{Value: r.value, Dataset: filepath.Join(dir, r.folder), Subject: r.subject}
		if _, err := selfplay.Generate(ctx, point.Dataset, r.play); err != nil {
			return Result{}, err
		}
		result.Points = append(result.Points, point)
	}
	return result, nil
}

// trial is the self-play for one value.
type trial struct {
	value, folder string
	play          selfplay.Options
	subject       int
}

var unsafeInFolderName = regexp.MustCompile(`[^a-z0-9._-]+`)

// plan checks every value before any game is played.
func (o Options) plan() (runs []trial, err error) {
	if len(o.Values) < 2 || len(o.Values) > mostValues {
		return nil, fmt.Errorf("a sweep needs from 2 to %d values, not %d (to add one, list the earlier ones too)", mostValues, len(o.Values))
	}
	if o.Play.Games < 1 {
		return nil, errors.New("a sweep needs at least one game for each value")
	}
	if len(o.Play.Bots) == 0 {
		o.Play.Bots = selfplay.DefaultBots()
	}
	for _, value := range o.Values {
		value = strings.TrimSpace(value)
		run := trial{value: value, play: o.Play, folder: unsafeInFolderName.ReplaceAllString(strings.ToLower(o.Setting+"-"+value), "_")}
		if slices.ContainsFunc(runs, func(r trial) bool { return r.folder == run.folder }) {
			return nil, fmt.Errorf("the value %q comes twice, or is too like another", value)
		}
		if err := run.apply(strings.ToLower(o.Setting)); err != nil {
			return nil, err
		}
		if run.play.Book, err = o.book(run.play.Rules); err != nil {
			return nil, err
		}
		runs = append(runs, run)
	}
	// A value at which the bots happen to be equal gets the same openings as the others.
	if slices.ContainsFunc(runs, func(r trial) bool { return r.play.Bots[0].String() != r.play.Bots[1].String() }) {
		for i := range runs {
			runs[i].play.Paired = true
		}
	}
	return runs, nil
}

func (o Options) book(rules game.Rules) (book *openings.Book, err error) {
	if book = o.Play.Book; o.Book != nil {
		book, err = o.Book(rules)
	}
	if err == nil && book == nil && !o.Play.FromStart {
		book, err = openings.Generate(openings.Options{Kind: openings.ForMatches, Seed: o.Play.Seed, Rules: rules})
	}
	if err != nil || book == nil {
		return nil, err
	}
	return book.Shuffled(o.Play.Seed), nil
}

func (r *trial) apply(setting string) (err error) {
	if setting == QuietLimit {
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
	accepted := []string{QuietLimit}
	for i, spec := range bots {
		var names []string
		for _, k := range spec.Keys() {
			names = append(names, k.Name)
		}
		external := spec.External()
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
