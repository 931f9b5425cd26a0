package openings

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"alquerque/game"
	"alquerque/internal/parallel"
	"alquerque/internal/rng"
)

// Pool is a share of all positions. The pools never overlap, whatever the seeds,
// so a match can be sure that its openings played no part in training.
type Pool uint8

const (
	// Test serves matches and tournaments. It holds 3/8 of the positions.
	Test Pool = iota
	// Training serves self-play, and holds half.
	Training
	// Selection serves the matches that steer training, and holds 1/8.
	Selection
)

func (p Pool) String() string { return [...]string{"test", "training", "selection"}[p] }

func poolOf(canonical game.Position) Pool {
	return [8]Pool{Training, Training, Training, Training, Selection, Test, Test, Test}[rng.Mix(canonical.Key())>>61]
}

// ParsePool reads what [Pool.String] writes.
func ParsePool(name string) (Pool, error) {
	for _, pool := range []Pool{Test, Training, Selection} {
		if strings.EqualFold(name, pool.String()) {
			return pool, nil
		}
	}
	return 0, fmt.Errorf("unknown pool %.40q (accepted: %v, %v, %v)", name, Test, Training, Selection)
}

// Options chooses a generated book. The zero value gives varied openings from
// the test pool.
type Options struct {
	Kind  Kind
	Pool  Pool
	Seed  uint64
	Rules game.Rules
	// Workers judge openings at once; zero means one for each core. The book does not depend on it.
	Workers int
}

// Generate returns a book of openings reached by random play from the start.
func Generate(options Options) (*Book, error) {
	options.Kind = cmp.Or(options.Kind, Varied)
	at := slices.IndexFunc(recipes, func(r recipe) bool { return r.kind == options.Kind })
	if at < 0 {
		return nil, fmt.Errorf("unknown kind of opening %.40q (accepted: %s)", options.Kind, Kinds())
	}
	if err := options.Rules.Validate(); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%s, %v pool, seed %d", options.Kind, options.Pool, options.Seed)
	round := func(n uint64) iter.Seq[Opening] { return options.round(recipes[at], n) }
	book := &Book{name: name, generated: true, round: round}
	for range book.All() {
		return book, nil
	}
	return nil, fmt.Errorf("there are no %s openings under a quiet limit of %d: give a file of openings", options.Kind, options.Rules.Limit())
}

// A book has run out when this many walks in a row find nothing new.
const maxMisses = 200_000

func (o Options) round(recipe recipe, n uint64) iter.Seq[Opening] {
	return func(yield func(Opening) bool) {
		w := walker{recipe: recipe, start: o.Rules.Start(), pool: o.Pool, random: rng.Source(rng.Derive(o.Seed, n)), seen: map[uint64]struct{}{}}
		verdicts := verdicts{workers: parallel.Workers(o.Workers)}
		defer verdicts.close()
		for w.next() {
			if verdicts.accepts(&w) {
				if !yield(Opening{w.start, slices.Clone(w.line)}) {
					return
				}
				w.restart()
			}
		}
	}
}

// walker plays at random from the start, and stops at each position that may be an opening.
type walker struct {
	recipe
	start  game.Position
	pool   Pool
	random rng.Source
	// draws counts the random numbers taken.
	draws  int
	seen   map[uint64]struct{}
	misses int

	// line leads to position. It is empty between walks.
	line, moves []game.Move
	position    game.Position
	earliest    int
}

// next goes on to the next candidate, and reports false if the book has run out.
func (w *walker) next() bool {
	for ; w.misses < maxMisses; w.misses++ {
		if len(w.line) == 0 {
			w.position, w.earliest = w.start, w.minPlies+w.draw((w.maxPlies-w.minPlies)/2+1)
			w.moves = w.start.AppendMoves(w.moves[:0])
		}
		for len(w.moves) > 0 {
			m := w.moves[w.draw(len(w.moves))]
			w.line, w.position = append(w.line, m), w.position.Play(m)
			if len(w.line) > w.maxPlies || w.position.PieceCount() < w.minPieces {
				break
			}
			w.moves = w.position.AppendMoves(w.moves[:0])
			if len(w.line) >= w.earliest && len(w.moves) > 1 && !w.moves[0].IsCapture() && w.isNew(w.position) {
				return true
			}
		}
		w.line = w.line[:0]
	}
	return false
}

func (w *walker) draw(n int) int {
	w.draws++
	return w.random.IntN(n)
}

// restart ends a walk whose candidate was accepted.
func (w *walker) restart() { w.line, w.misses = w.line[:0], 0 }

// isNew reports whether p is in the pool and has not been met before.
func (w *walker) isNew(p game.Position) bool {
	if max(p.Lead(), -p.Lead()) > w.maxLead {
		return false
	}
	canonical := p.Canonical()
	if poolOf(canonical) != w.pool {
		return false
	}
	_, seen := w.seen[canonical.Key()]
	w.seen[canonical.Key()] = struct{}{}
	return !seen
}
