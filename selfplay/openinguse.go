package selfplay

import (
	"fmt"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/rng"
)

// OpeningUse says how far a run's openings went.
type OpeningUse struct {
	// Openings is the number of different openings played.
	Openings int `json:"openings"`
	// Reused is set if the openings ran out and were played again, which is done
	// only for bots that may play differently the second time.
	Reused bool `json:"openings_reused"`
	// RepeatedPairs is the number of pairs that repeated an earlier one move for
	// move. They count like any other: leaving them out would select by outcome.
	RepeatedPairs int64 `json:"repeated_pairs"`
	// RanOut is set if the run ended because the openings had no more to tell.
	RanOut bool `json:"openings_ran_out"`
}

func (u OpeningUse) warnings() []string {
	openings := format.Plural(u.Openings, "opening")
	var lines []string
	if u.RanOut {
		lines = append(lines, fmt.Sprintf("The openings ran out: more games from the same %s would add next to no evidence.", openings))
	}
	if u.Reused {
		repeats := ""
		if u.RepeatedPairs > 0 {
			repeats = fmt.Sprintf(", and %s repeated an earlier pair move for move", format.Plural(u.RepeatedPairs, "pair"))
		}
		lines = append(lines, fmt.Sprintf("After %s the book was used again%s. Every pair counts, but only the openings are "+
			"independent samples: a larger book gives a surer result.", openings, repeats))
	}
	return lines
}

// openingLog keeps an [OpeningUse] up to date.
type openingLog struct {
	OpeningUse
	starts map[game.Position]bool
	met    map[pairingStart]bool
	played map[uint64]bool
	// reuses counts the pairs on an opening that their bots had played before.
	reuses, repeatsToGiveUp int64
}

type pairingStart struct {
	pairing [2]int
	start   game.Position
}

func newOpeningLog(pairings int) openingLog {
	return openingLog{
		starts: map[game.Position]bool{}, met: map[pairingStart]bool{}, played: map[uint64]bool{},
		repeatsToGiveUp: int64(max(100, 16*pairings)),
	}
}

func (l *openingLog) note(pair Pair, pairing [2]int) {
	start := pair.Opening().Position()
	if l.met[pairingStart{pairing, start}] {
		l.reuses++
	}
	hash := rng.Derive(datasets.PairHash(pair[:]...), uint64(pair[0].OpeningPlies))
	if l.played[hash] {
		l.RepeatedPairs++
	}
	l.starts[start], l.met[pairingStart{pairing, start}], l.played[hash] = true, true, true
	l.Openings, l.Reused = len(l.starts), l.reuses > 0
}

// onlyRepeats reports whether the bots have shown that they always play an opening
// the same way. Once they have varied, no run of repeats ends a series, since that
// would be a stop that depends on the results.
func (l *openingLog) onlyRepeats() bool {
	return l.reuses >= l.repeatsToGiveUp && l.RepeatedPairs == l.reuses
}
