package solver

import (
	"context"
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
	// Oracle gives the tables, limits and memory. Its cache and workers are not used.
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
	if !mayReplace(path) {
		return Certified{}, fmt.Errorf("%s exists and is not a certificate: remove it or choose another name", path)
	}
	// One oracle searches for every value, so that its memory holds the whole proof.
	options.Oracle.Cache = nil
	oracle := NewOracle(options.Oracle)
	var proved []game.Position
	for _, p := range positions {
		answer := oracle.Answer(ctx, p, options.Moves)
		err := ctx.Err()
		if err == nil && options.Answered != nil {
			err = options.Answered(answer)
		}
		if err != nil {
			return Certified{}, err
		}
		proved = append(proved, answer.proved()...)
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

// mayReplace reports whether path is free, empty, or holds a certificate.
func mayReplace(path string) bool {
	file, err := textfile.Open(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	const magic = "alquerque-proof"
	head, err := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return err == nil && (len(head) == 0 || string(head) == magic)
}
