package solver

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"alquerque/game"
	"alquerque/internal/atomicfile"
	"alquerque/internal/textfile"
)

// CertifyOptions says what [Certify] proves, and how.
type CertifyOptions struct {
	// Oracle gives the tables, limits and memory. Its cache, its workers and the opening book are not used.
	Oracle OracleOptions
	// Moves also proves the value of each move.
	Moves bool
	// Answered, if set, is given each answer in turn. Its error ends the work.
	Answered func(Answer) error
}

// Certified counts what a certificate holds.
type Certified struct{ Values, Facts int }

// Certify solves positions and saves a certificate of every value that it proved,
// which package verify checks. If it proved none, it writes no file. It refuses to
// replace a file that is not a certificate.
func Certify(ctx context.Context, path string, positions []game.Position, options CertifyOptions) (Certified, error) {
	if !mayReplace(path, "alquerque-proof") {
		return Certified{}, fmt.Errorf("%s exists and is not a certificate: remove it or choose another name", path)
	}
	// One oracle searches for every value, so that its memory holds the whole proof.
	options.Oracle.Cache, options.Oracle.NoBook = nil, true
	oracle := NewOracle(options.Oracle)
	var proved []game.Position
	for _, p := range positions {
		answer := oracle.answer(ctx, p, options.Moves)
		err := ctx.Err()
		if err == nil && options.Answered != nil {
			err = options.Answered(answer)
		}
		if err != nil {
			return Certified{}, err
		}
		if answer.Value != Unknown {
			proved = append(proved, p)
		}
		for _, m := range p.Moves() {
			if answer.Moves[m] != Unknown {
				proved = append(proved, p.Play(m))
			}
		}
	}
	if len(proved) == 0 {
		return Certified{}, nil
	}
	certified := Certified{Values: len(proved)}
	err := atomicfile.WriteFrom(path, func(w io.Writer) (err error) {
		certified.Facts, err = oracle.prover.WriteProof(ctx, w, proved, options.Oracle.Limits)
		return err
	})
	if err != nil {
		return Certified{}, err
	}
	return certified, nil
}

// mayReplace reports whether path is free, empty, or holds a file that starts with magic.
func mayReplace(path, magic string) bool {
	file, err := textfile.Open(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return err == nil && (len(head) == 0 || string(head) == magic)
}

// WriteProof writes a certificate of the values of some positions, which
// "alquerque verify" checks, and returns the number of facts in it. It is quick
// for positions that pr has just solved; what pr lacks it proves within the
// limits, which apply to each position. docs/reference/solving.md gives the format.
func (pr *Prover) WriteProof(ctx context.Context, w io.Writer, positions []game.Position, limits Limits) (facts int, err error) {
	if len(positions) == 0 {
		return 0, errors.New("a certificate needs a position")
	}
	digest := sha256.New()
	c := certificate{Prover: pr, out: bufio.NewWriter(io.MultiWriter(w, digest)), stated: map[uint64]stated{}}
	for i, p := range positions {
		if p.Rules() != positions[0].Rules() {
			return 0, errors.New("the positions of a certificate must have the same quiet limit")
		}
		pr.begin(ctx, p, limits)
		if i == 0 {
			fmt.Fprintf(c.out, "alquerque-proof 1\nquiet-limit %d\ntable-pieces %d\n", pr.rules.Limit(), pr.tablePieces)
		}
		if !c.claim(p) {
			return 0, errors.Join(ctx.Err(), fmt.Errorf("no certificate for %v: the prover ran out of %s", p, pr.call.spent))
		}
	}
	if err := c.out.Flush(); err != nil {
		return 0, err
	}
	_, err = fmt.Fprintf(w, "sha256 %x\n", digest.Sum(nil))
	return c.facts, err
}

// certificate is a proof being written.
type certificate struct {
	*Prover
	out     *bufio.Writer
	stated  map[uint64]stated
	pending []goal
	facts   int
}

// stated holds the bounds, as in a status, of the facts written about a
// question. The bound of a win is stored plus one, so that zero means none.
type stated struct{ afterWinsFrom, holdsTo uint8 }

// goal is a question whose answer is known to be true and must be shown.
type goal struct {
	question
	won bool
}

func (c *certificate) claim(p game.Position) bool {
	value := c.value(p)
	if value == Unknown {
		return false
	}
	fmt.Fprintf(c.out, "value %v %v\n", p, value)
	if value != Loss {
		c.require(goal{question{p, p.Side()}, value == Win})
	}
	if value != Win {
		c.require(goal{question{p, p.Side().Opponent()}, value == Loss})
	}
	// Breadth first, a board is met with its most steps left, which covers the later visits.
	for len(c.pending) > 0 {
		g := c.pending[0]
		c.pending = c.pending[1:]
		if !c.show(g) {
			return false
		}
	}
	return true
}

func (c *certificate) covers(g goal) bool {
	if _, ok := c.known(g.question); ok {
		return true
	}
	s := c.stated[g.key()]
	if g.won {
		return s.afterWinsFrom != 0 && g.StepsLeft() >= int(s.afterWinsFrom)-1
	}
	return g.StepsLeft() < int(s.holdsTo)
}

// require queues the strongest known form of a goal that no fact covers yet.
func (c *certificate) require(g goal) {
	if c.covers(g) {
		return
	}
	key, limit, left := g.key(), c.rules.Limit(), g.StepsLeft()
	proved, s := c.look(g.question, key), c.stated[key]
	if g.won {
		if proved.won() {
			left = int(proved.bound)
		}
		s.afterWinsFrom = uint8(left + 1)
	} else {
		if proved.held() {
			left = min(int(proved.bound)-1, limit)
		}
		s.holdsTo = uint8(left + 1)
	}
	c.stated[key], g.Position = s, g.WithQuiet(limit-left)
	c.pending = append(c.pending, g)
}

// show writes the fact for a goal and requires what the fact rests on.
func (c *certificate) show(g goal) bool {
	c.facts++
	moves := g.Moves()
	if g.won != g.attacking() {
		kind := "no-win"
		if g.won {
			kind = "loss"
		}
		fmt.Fprintln(c.out, kind, g.Position)
		for _, m := range moves {
			c.require(goal{g.after(m), g.won})
		}
		return !c.spent()
	}
	options := c.suitable(g.question)
	if len(options) == 0 {
		return false
	}
	best, kind := c.cheapest(options, g.won), "no-loss"
	if g.won {
		kind = "win"
	}
	fmt.Fprintln(c.out, kind, g.Position, moves[best.move])
	c.require(goal{best.question, g.won})
	return true
}

// cheapest returns the option that is likely to add the fewest facts.
func (c *certificate) cheapest(options []child, won bool) (best child) {
	least := never
	for _, option := range options {
		if c.covers(goal{option.question, won}) {
			return option
		}
		if work := c.memory.workOn(option.key); work < least {
			best, least = option, work
		}
	}
	return best
}
