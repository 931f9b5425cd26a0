package selfplay

import (
	"fmt"
	"os"

	"alquerque/datasets"
	"alquerque/internal/format"
	"alquerque/selfplay/bot"
	"alquerque/stats"
)

// uncheckedFiles warns of stored games that are older than the check of the files
// that bots name. It also reports whether an engine's file was written after them.
func uncheckedFiles(dir string, bots []bot.Spec) (warnings []string, newer bool) {
	if dir == "" {
		return nil, false
	}
	stored, err := datasets.Open(dir)
	if err != nil || stored.Unchecked.Games == 0 {
		return nil, false // the run reports a folder that cannot be read
	}
	games := format.Plural(stored.Unchecked.Games, "game")
	for _, spec := range bots {
		paths := spec.NamedFiles()
		if len(paths) == 0 {
			continue
		}
		warning := fmt.Sprintf("An earlier version stored %s without a hash of the files that %s names, such as %s. If those have changed, this result is wrong: use a new folder.",
			games, spec.Name(), paths[0])
		for _, path := range paths {
			// Tables that are built again are the same tables.
			if info, err := os.Stat(path); err == nil && info.ModTime().After(stored.Unchecked.Saved) && spec.Value("tables") == "" {
				warning = fmt.Sprintf("%s, which %s names, is newer than the %s that an earlier version stored without its hash. They may be another bot's games, and cannot give a pass: use a new folder.",
					path, spec.Name(), games)
				newer = true
				break
			}
		}
		warnings = append(warnings, warning)
	}
	return warnings, newer
}

// doubtStoredGames withholds a pass that may have been earned with other files.
func (r *MatchResult) doubtStoredGames(dir string, bots []bot.Spec) {
	warnings, newer := uncheckedFiles(dir, bots)
	r.Warnings = append(r.Warnings, warnings...)
	if newer && r.Verdict == stats.Pass {
		r.Verdict, r.Obstacle = stats.Undecided, NewerFiles
	}
}
