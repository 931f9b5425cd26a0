package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"alquerque/game"
	"alquerque/internal/atomicfile"
	"alquerque/internal/parallel"
	"alquerque/internal/progress"
)

// bookTablePieces is the size of the tables that [BuildBook] needs.
const bookTablePieces = 8

// BookOptions says how [BuildBook] works. Nothing in it changes the file.
type BookOptions struct {
	// Tables must have at least eight pieces.
	Tables *Tables
	// Cache, if set, lets an interrupted build resume.
	Cache *Cache
	// Workers is the number of threads; zero means one for each core.
	Workers int
	// Progress, if set, is told how far each stage has come, one call at a time.
	Progress progress.Func
}

// BuildBook proves the contents of [OpeningBook] from scratch, which takes some
// minutes, and saves them. It refuses to replace a file that is not a book.
func BuildBook(ctx context.Context, path string, options BookOptions) error {
	if !mayReplace(path, bookMagic) {
		return fmt.Errorf("%s exists and is not an opening book: remove it or choose another name", path)
	}
	content, err := buildBook(ctx, bookHeader{start: game.Start(), plies: 9, tablePieces: bookTablePieces}, options)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, content)
}

func buildBook(ctx context.Context, header bookHeader, options BookOptions) ([]byte, error) {
	if options.Tables.Pieces() < header.tablePieces || options.Tables.rules != header.start.Rules() {
		return nil, fmt.Errorf(`the book needs %d-piece tables: build them with "alquerque tables build --pieces %[1]d"`, header.tablePieces)
	}
	b := &Book{bookHeader: header, opening: map[uint64]knowledge{}}
	positions, rim := positionsWithin(b.start, b.plies)
	values, err := proveOpening(ctx, positions, rim, options)
	if err != nil {
		return nil, err
	}
	var out bitWriter
	for _, p := range positions {
		b.learn(p, values[p])
		out.write(int(values[p]), valueBits)
	}
	// Which moves a proof finds depends on the tables and the memory, so both are fixed.
	tables := *options.Tables
	tables.pieces = b.tablePieces
	source := &provingPlanner{Prover: NewProver(&tables, DefaultMemory), strategy: strategy{}, out: &out}
	source.begin(ctx, b.start, Limits{})
	source.strategy.fill(b, source)
	if source.refuted != nil || source.spent() {
		return nil, cmp.Or(ctx.Err(), source.refuted, errors.New("the prover ran out of memory"))
	}
	b.boards = len(source.strategy)
	return b.file(out.data), nil
}

// proveOpening proves the positions from rim on. The values of the nearer ones follow from their moves.
func proveOpening(ctx context.Context, positions []game.Position, rim int, options BookOptions) (map[game.Position]Value, error) {
	values, far := map[game.Position]Value{}, positions[rim:]
	oracle := OracleOptions{Tables: options.Tables, Cache: options.Cache, Workers: options.Workers, NoBook: true}
	prove := func(ctx context.Context, o *Oracle, p game.Position) Value { return o.Value(ctx, p) }
	for value, err := range Map(ctx, oracle, parallel.Jobs(slices.Values(far)), prove) {
		if err != nil {
			return nil, err
		}
		p := far[len(values)]
		if value == Unknown {
			return nil, fmt.Errorf("the prover ran out of memory on %v: use fewer workers", p)
		}
		values[p] = value
		options.Progress.Report("positions", int64(len(values)), int64(len(far)))
	}
	var derive func(game.Position) Value
	derive = func(p game.Position) Value {
		if values[p] == Unknown {
			best := valueAtEnd(p)
			for _, m := range p.Moves() {
				best = max(best, derive(p.Play(m).Canonical()).Opposite())
			}
			values[p] = best
		}
		return values[p]
	}
	derive(positions[0])
	return values, nil
}

// provingPlanner proves a strategy's plans, and writes them down.
type provingPlanner struct {
	*Prover
	strategy strategy
	out      *bitWriter
	refuted  error
}

func winnersQuestion(p game.Position, value Value) question {
	if value == Win {
		return question{p, p.Side()}
	}
	return question{p, p.Side().Opponent()}
}

func (pp *provingPlanner) steps(p game.Position, value Value) int {
	for nodes := int64(firstTurn); !pp.spent(); nodes *= 2 {
		if s := pp.takeTurn(winnersQuestion(p, value), nodes); s.won() {
			pp.out.writeSteps(int(s.bound))
			return int(s.bound)
		} else if s.held() {
			pp.refuted = fmt.Errorf("%v is not a %v, as the cache says: delete the cache", p, value)
			break
		}
	}
	return 0
}

func (pp *provingPlanner) move(p game.Position, value Value, moves []game.Move) (chosen int) {
	if value == Loss {
		m, _ := pp.keep(p, Loss)
		chosen = slices.Index(moves, m)
	} else if options := pp.suitable(winnersQuestion(p, value)); len(options) > 0 {
		chosen = slices.MinFunc(options, func(a, b child) int { return pp.cost(a) - pp.cost(b) }).move
	}
	pp.out.write(chosen, moveBits(moves))
	return chosen
}

// cost grows with the boards that a winning move is likely to add to the strategy.
func (pp *provingPlanner) cost(c child) int {
	if _, known := pp.known(c.question); known || pp.strategy.planFor(c.Position).value != Unknown {
		return -1
	}
	return pp.memory.workOn(c.key)
}
