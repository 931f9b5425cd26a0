package verify

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"alquerque/game"
	"alquerque/internal/textfile"
	"alquerque/solver"
)

const (
	magic       = "alquerque-proof"
	version     = 1
	longestLine = 1 << 10
)

// Certificate is a proof as read from a file, not yet checked.
type Certificate struct {
	Rules game.Rules
	// TablePieces is the size of the tables that the proof rests on.
	TablePieces int
	Claims      []Claim

	name   string
	lines  int32
	facts  []fact
	sealed bool
}

// Claim is a value that a certificate sets out to prove.
type Claim struct {
	Position game.Position `json:"fen"`
	Value    solver.Value  `json:"value"`
	line     int32
}

// Facts returns the number of statements that back the claims.
func (c *Certificate) Facts() int { return len(c.facts) }

// Read reads a certificate. Once the first line has shown it to be one, whatever
// is wrong with it is a Flaw.
func Read(path string) (*Certificate, error) {
	file, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return parse(path, file)
}

// MayReplace reports whether path is free, empty, or holds a certificate.
func MayReplace(path string) bool {
	file, err := textfile.Open(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return err == nil && (len(head) == 0 || string(head) == magic)
}

func parse(name string, text io.Reader) (*Certificate, error) {
	c, digest, lines := &Certificate{name: name}, sha256.New(), bufio.NewScanner(text)
	lines.Buffer(nil, longestLine)
	read := 0
	for lines.Scan() {
		c.lines++
		fields := strings.Fields(strings.ToLower(lines.Text()))
		if len(fields) == 0 {
			continue
		}
		if read++; read == 1 {
			if err := checkVersion(fields); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, c.lines, err)
			}
		} else if c.sealed {
			return nil, c.flaw(c.lines, "there is more after the checksum")
		} else if fields[0] == "sha256" {
			c.sealed = slices.Equal(fields[1:], []string{fmt.Sprintf("%x", digest.Sum(nil))})
		} else if err := c.add(read, fields); err != nil {
			return nil, c.flaw(c.lines, "%v", err)
		}
		io.WriteString(digest, strings.Join(fields, " ")+"\n")
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: the line is longer than the limit of %d bytes", name, c.lines+1, longestLine)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case read == 0:
		return nil, fmt.Errorf("%s: the file is empty", name)
	case len(c.Claims) == 0:
		return nil, c.flaw(c.lines, "the certificate claims no value")
	}
	return c, nil
}

func checkVersion(fields []string) error {
	n, err := setting(fields, magic, 1, 1<<30)
	if err != nil {
		return errors.New("this is not a certificate: one starts with \"alquerque-proof 1\"")
	} else if n > version {
		return fmt.Errorf("format version %d is newer than this program reads (%d): upgrade alquerque", n, version)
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
func (c *Certificate) add(nth int, fields []string) (err error) {
	const fenFields = 3
	switch nth {
	case 2:
		c.Rules.QuietLimit, err = setting(fields, "quiet-limit", 1, game.MaxQuietLimit)
		return err
	case 3:
		c.TablePieces, err = setting(fields, "table-pieces", 0, solver.MaxTablePieces)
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
	p, err := c.Rules.ParseFEN(strings.Join(fields[1:1+fenFields], " "))
	if err != nil {
		return err
	}
	last := []byte(fields[wanted-1])
	if k < 0 {
		claim := Claim{Position: p, line: c.lines}
		if claim.Value.UnmarshalText(last) != nil || claim.Value == solver.Unknown {
			return fmt.Errorf("%.40q is not a value (accepted: win, draw, loss)", last)
		}
		c.Claims = append(c.Claims, claim)
		return nil
	}
	f := fact{position: p, kind: kind(k), line: c.lines}
	if f.kind.hasMove() {
		err = f.move.UnmarshalText(last)
	}
	c.facts = append(c.facts, f)
	return err
}
