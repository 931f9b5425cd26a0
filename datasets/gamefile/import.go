package gamefile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/internal/tablefile"
)

// ImportOptions says how files become a dataset.
type ImportOptions struct {
	ReadOptions
	// SkipInvalid imports the valid games even if others are not.
	SkipInvalid bool
	// Anonymity, if set, hides people as [datasets.Set.Anonymize] does.
	Anonymity *datasets.Anonymity
	// Invalid, if set, is told of each invalid game.
	Invalid func(*InvalidGame)
	// Progress, if set, is told how many games have been read.
	Progress progress.Func
}

// Imported counts what [Import] found.
type Imported struct {
	Games   int `json:"games"`
	Skipped int `json:"skipped"`
	// Repeats counts the records that are left out because another has the same game_uuid.
	Repeats int `json:"repeats,omitempty"`
	// Resigned, Agreed and Unfinished count those of Games that the board did not end.
	Resigned   int `json:"resigned"`
	Agreed     int `json:"agreed"`
	Unfinished int `json:"unfinished"`
	// WhiteFirst counts the games whose FEN is the start position with White to move.
	WhiteFirst int `json:"white_first"`
	// WhiteNamedFirst counts the games that name White before Black and were not written
	// by [ExportSet]. That is usual where White moves first: see [ReadOptions].
	WhiteNamedFirst int `json:"white_named_first,omitempty"`
	// Tags names the tags that were kept.
	Tags []string `json:"tags,omitempty"`
}

// ErrInvalidGames is why [Import] imports nothing without SkipInvalid.
var ErrInvalidGames = errors.New("nothing was imported")

// Import makes a new dataset of the games in files and folders, where "-" is standard input.
// After an error there is no dataset. All games must have the same quiet limit.
func Import(ctx context.Context, paths []string, dir string, options ImportOptions) (Imported, error) {
	files, err := filesOf(paths)
	if err != nil {
		return Imported{}, err
	}
	im := importer{ctx: ctx, options: options, limit: options.Rules.QuietLimit, repeats: newRepeats()}
	games := func(yield func(*datasets.Game, error) bool) {
		im.yield = yield
		for _, file := range files {
			im.read(file)
			if im.stopped {
				return
			}
		}
		for g := range im.repeats.unfinished() {
			if im.keep(g); im.stopped {
				return
			}
		}
		im.Repeats = im.repeats.dropped
		if options.SkipInvalid && im.reversed > im.confirmed {
			yield(nil, fmt.Errorf("nothing was imported: in %d of the %d games that the board decides, the other player is given as the winner, "+
				"so the other games' results cannot be trusted either", im.reversed, im.reversed+im.confirmed))
		} else if total := im.Games + im.Skipped; im.Skipped > 0 && (!options.SkipInvalid || im.Games == 0) {
			yield(nil, fmt.Errorf("%w: invalid games: %d of %d", ErrInvalidGames, im.Skipped, total))
		}
	}
	if options.Anonymity != nil {
		games = options.Anonymity.Games(games)
	}
	spellings := spellings{}
	err = datasets.Create(dir, datasets.Settings{Kind: "import"}, func(yield func(*datasets.Game, error) bool) {
		for g, err := range games {
			if err == nil {
				spellings.unify(g.Tags)
			}
			if !yield(g, err) {
				return
			}
		}
	})
	for _, key := range slices.Sorted(maps.Keys(spellings)) {
		im.Tags = append(im.Tags, spellings[key])
	}
	return im.Imported, err
}

// input is a file to import. One that lies in a folder may be an empty share of a table.
type input struct {
	path     string
	inFolder bool
}

func filesOf(paths []string) (inputs []input, err error) {
	seen := map[int64][]os.FileInfo{} // by size
	for _, path := range paths {
		if _, err := datasets.Open(path); err == nil {
			return nil, fmt.Errorf("%s is a dataset already, which commands read as it is", path)
		}
		files, err := tablefile.Files(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			inputs = append(inputs, input{file, file != path})
			info, err := os.Stat(file)
			if err != nil {
				continue // Reading will say why.
			}
			if slices.ContainsFunc(seen[info.Size()], func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
				return nil, fmt.Errorf("%s is named twice: its games would count twice", file)
			}
			seen[info.Size()] = append(seen[info.Size()], info)
		}
	}
	return inputs, nil
}

type importer struct {
	Imported
	ctx     context.Context
	options ImportOptions
	yield   func(*datasets.Game, error) bool
	repeats *repeats
	// numbers is for games as they are read, and kept for the order in which they are stored.
	numbers, kept numbering
	limit         int
	stopped       bool
	// Of the stated winners of games that the board decides, some are right and some are the losers.
	confirmed, reversed int
}

func (im *importer) read(file input) {
	s := source{name: file.path, mayBeEmpty: file.inFolder, options: im.options.ReadOptions, yield: im.take, admit: im.admit, numbers: im.numbers}
	s.numbers.waiting = false // A pair does not span two files.
	if file.path == "-" {
		s.name = "standard input"
		s.read(os.Stdin)
	} else {
		s.readFile()
	}
	im.numbers = s.numbers
}

func (im *importer) admit(d *draft, g *datasets.Game) error {
	limit := g.Start.Rules().Limit()
	im.limit = cmp.Or(im.limit, limit)
	if limit != im.limit {
		return fmt.Errorf("its quiet limit is %d, but the dataset's is %d: import it into another", limit, im.limit)
	}
	if d.confirmed {
		im.confirmed++
	}
	if d.whiteNamedFirst && !d.isExported() {
		im.WhiteNamedFirst++
	}
	return nil
}

// hopelessGames invalid games, with few valid ones, end an import that will store nothing anyway.
const hopelessGames = 1000

func (im *importer) take(g *datasets.Game, err error) bool {
	err = cmp.Or(im.ctx.Err(), err)
	switch invalid, isInvalid := errors.AsType[*InvalidGame](err); {
	case isInvalid:
		im.Skipped++
		if _, is := errors.AsType[reversedResult](err); is {
			im.reversed++
		}
		if im.options.Invalid != nil {
			im.options.Invalid(invalid)
		}
		if !im.options.SkipInvalid && im.Skipped >= max(hopelessGames, 10*im.Games) {
			im.yield(nil, fmt.Errorf("%w: reading stopped at %s:%d, with invalid games: %d of %d",
				ErrInvalidGames, invalid.File, invalid.Line, im.Skipped, im.Games+im.Skipped))
			im.stopped = true
		}
	case err != nil:
		im.yield(nil, err)
		im.stopped = true
	case im.repeats.passes(g):
		im.keep(g)
	}
	im.options.Progress.Report("importing", int64(im.Games+im.Skipped), 0)
	return !im.stopped
}

func (im *importer) keep(g *datasets.Game) {
	im.count(g)
	if im.Skipped == 0 || im.options.SkipInvalid {
		im.kept.assign(g)
		im.stopped = !im.yield(g, nil)
	}
}

func (n *Imported) count(g *datasets.Game) {
	n.Games++
	switch {
	case g.Ending == datasets.Resignation:
		n.Resigned++
	case g.Ending == datasets.Agreement:
		n.Agreed++
	case g.Result == game.Unfinished:
		n.Unfinished++
	}
	if g.Start == whiteToMove(g.Start.Rules().Start()) {
		n.WhiteFirst++
	}
}
