package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"alquerque/game"
	"alquerque/internal/outdir"
	"alquerque/internal/progress"
	"alquerque/internal/usercache"
)

// BuildOptions says which tables to build. The zero value gives the default set
// of the standard game.
type BuildOptions struct {
	// Pieces is the most pieces of both sides together; zero means DefaultTablePieces.
	Pieces int
	Rules  game.Rules
	// Workers is the number of threads; zero means one for each processor.
	Workers int
	// Progress, if set, is told the bytes built and the bytes that were missing,
	// first before any work. If nothing is missing, it is told only of a wait for another build.
	Progress progress.Func
}

// BuildTables builds the tables that dir lacks, so a build that was interrupted
// goes on after its last whole file. It needs as much memory as the largest
// file, and waits for any other build in dir.
func BuildTables(ctx context.Context, dir string, options BuildOptions) (err error) {
	pieces := cmp.Or(options.Pieces, DefaultTablePieces)
	if pieces < MinTablePieces || pieces > MaxTablePieces {
		return fmt.Errorf("tables of %d pieces are out of range (accepted: %d to %d)", pieces, MinTablePieces, MaxTablePieces)
	}
	if err := options.Rules.Validate(); err != nil {
		return err
	}
	lock, err := outdir.WaitLock(ctx, dir, func() { options.Progress.Report(progress.WaitingForTables, 0, 0) })
	if err != nil {
		return err
	}
	defer lock.Close()
	t := newTables(options.Rules, pieces)
	defer func() { err = errors.Join(err, t.Close()) }()
	var missing []material
	var done, total int64
	for _, m := range filesUpTo(MaxTablePieces) {
		if m.existsIn(dir) {
			if err := t.mapFile(dir, m); err != nil {
				return err
			}
		} else if m.mover+m.other <= pieces {
			missing = append(missing, m)
			total += m.entries()
		}
	}
	solved := func(entries int64) {
		done += entries
		options.Progress.Report("building tables", done, total)
	}
	for _, m := range missing {
		solved(0)
		scores := make([]byte, m.entries())
		t.set.install(m, scores)
		if err := solveFile(ctx, &t.set, m, t.rules, options.Workers, solved); err != nil {
			return err
		}
		if err := writeTable(dir, m, t.rules, scores); err != nil {
			return err
		}
		if err := t.mapFile(dir, m); err != nil {
			return err
		}
		if m.entries() > 64<<20 {
			debug.FreeOSMemory() // or two large files would be held at once
		}
	}
	return nil
}

// LoadTables opens the tables in dir under options.Rules. If dir is empty, it
// opens those in [DefaultTablesDir], and first builds what they lack.
func LoadTables(ctx context.Context, dir string, options BuildOptions) (*Tables, error) {
	if dir != "" {
		return OpenTables(dir, options.Rules)
	}
	dir, err := DefaultTablesDir(options.Rules)
	if err != nil {
		return nil, err
	}
	if completePieces(dir) < cmp.Or(options.Pieces, DefaultTablePieces) {
		if err := BuildTables(ctx, dir, options); err != nil {
			return nil, err
		}
	}
	return OpenTables(dir, options.Rules)
}

// DefaultTablesDir returns the folder for these rules' tables in the user's
// cache, or under $ALQUERQUE_CACHE if that is set.
func DefaultTablesDir(rules game.Rules) (string, error) {
	return usercache.Path(fmt.Sprintf("tables-%d", rules.Limit()))
}
