package verify

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"alquerque/game"
	"alquerque/internal/textfile"
	"alquerque/internal/version"
	"alquerque/solver"
)

const (
	magic         = "alquerque-proof"
	formatVersion = 1
	maxLineLength = 1 << 10
)

// certificate is a proof as read from a file, not yet checked.
type certificate struct {
	name        string
	rules       game.Rules
	tablePieces int // the size of the tables that the proof rests on
	claims      []Claim
	facts       []fact
	lines       int32
	checksumOK  bool
}

// parse reads a certificate. Once the first line has shown it to be one, whatever
// is wrong with it is a flaw.
func parse(name string, text io.Reader) (*certificate, error) {
	c, digest, count := &certificate{name: name}, sha256.New(), 0
	err := textfile.EachLine(name, text, maxLineLength, func(number int, line string) error {
		fields := strings.Fields(strings.ToLower(line))
		c.lines = int32(number)
		count++
		switch {
		case count == 1:
			if err := checkVersion(fields); err != nil {
				return err
			}
		case c.checksumOK:
			return flaw("there is more after the checksum")
		case fields[0] == "sha256":
			c.checksumOK = slices.Equal(fields[1:], []string{fmt.Sprintf("%x", digest.Sum(nil))})
		default:
			if err := c.add(count, fields); err != nil {
				return flaw(err.Error())
			}
		}
		io.WriteString(digest, strings.Join(fields, " ")+"\n")
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case count == 0:
		return nil, fmt.Errorf("%s: the file is empty", name)
	case len(c.claims) == 0:
		return nil, c.flawAt(c.lines, "the certificate claims no value")
	}
	return c, nil
}

func checkVersion(fields []string) error {
	n, err := setting(fields, magic, 1, 1<<30)
	if err != nil {
		return errors.New(`this is not a certificate: one starts with "alquerque-proof 1"`)
	} else if n > formatVersion {
		return version.FormatTooNew(int64(n), formatVersion)
	}
	return nil
}

func setting(fields []string, name string, least, most int) (int, error) {
	if len(fields) == 2 && fields[0] == name {
		if n, err := strconv.Atoi(fields[1]); err == nil && least <= n && n <= most {
			return n, nil
		}
	}
	return 0, fmt.Errorf("expected %q and a number from %d to %d", name, least, most)
}

// add takes in the nth line that is not blank.
func (c *certificate) add(nth int, fields []string) (err error) {
	const fenFields = 3
	switch nth {
	case 2:
		c.rules.QuietLimit, err = setting(fields, "quiet-limit", 1, game.MaxQuietLimit)
		return err
	case 3:
		c.tablePieces, err = setting(fields, "table-pieces", 0, solver.MaxTablePieces)
		return err
	}
	k := slices.Index(kindNames[:], fields[0])
	wanted := 1 + fenFields
	if k < 0 && fields[0] != "value" {
		return fmt.Errorf("unknown statement %.40q (accepted: value, %s)", fields[0], strings.Join(kindNames[:], ", "))
	} else if k < 0 || kind(k).hasMove() {
		wanted++
	}
	if len(fields) != wanted {
		return fmt.Errorf("a %q line has %d fields, not %d", fields[0], wanted, len(fields))
	}
	p, err := c.rules.ParseFEN(strings.Join(fields[1:1+fenFields], " "))
	if err != nil {
		return err
	}
	last := []byte(fields[wanted-1])
	if k < 0 {
		var value solver.Value
		if value.UnmarshalText(last) != nil || value == solver.Unknown {
			return fmt.Errorf("%.40q is not a value (accepted: win, draw, loss)", last)
		}
		c.claims = append(c.claims, Claim{p, value, c.lines})
		return nil
	}
	f := fact{position: p, kind: kind(k), line: c.lines}
	if f.kind.hasMove() {
		err = f.move.UnmarshalText(last)
	}
	c.facts = append(c.facts, f)
	return err
}
