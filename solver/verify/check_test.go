package verify

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/solver"
)

func tablesOf(t testing.TB, pieces int, rules game.Rules) *solver.Tables {
	return testtables.Open(t, testtables.Dir(t, pieces, rules), rules)
}

func verify(t testing.TB, text string, tables lookup) error {
	c, err := parse("proof", strings.NewReader(text))
	if err != nil {
		return err
	}
	return c.check(t.Context(), tables)
}

// withChecksum gives lines a right checksum, so that only their logic can fail.
func withChecksum(lines ...string) string {
	body := strings.Join(lines, "\n") + "\n"
	return fmt.Sprintf("%ssha256 %x\n", body, sha256.Sum256([]byte(body)))
}

func sampleLines(t testing.TB) []string {
	text, err := os.ReadFile("testdata/v1.proof")
	testkit.Check(t, err)
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")), "\n")
	return lines[:len(lines)-1]
}

func isFlaw(err error) bool {
	_, ok := errors.AsType[flaw](err)
	return ok
}

func TestVersionOneCertificateVerifies(t *testing.T) {
	options := Options{TablesDir: testtables.Dir(t, 4, game.Rules{}), CheckTables: true}
	result, err := Certificate(t.Context(), "testdata/v1.proof", options)
	if err != nil || !result.Valid || len(result.Claims) == 0 || result.TablePositions == 0 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestFlawIsAResultAndAnotherFileIsAnError(t *testing.T) {
	result, err := Certificate(t.Context(), testkit.File(t, "p", "alquerque-proof 1\n\nquiet-limit 0"), Options{})
	if err != nil || result.Valid || !strings.Contains(result.Flaw, `p:3: expected "quiet-limit"`) {
		t.Errorf("got %+v, %v", result, err)
	}
	if result, err := Certificate(t.Context(), testkit.File(t, "p", "fen,value"), Options{}); err == nil || result.Valid {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestProversCertificatesVerifyAndOtherValuesDoNot(t *testing.T) {
	tables := tablesOf(t, 4, game.Rules{})
	// The least memory makes the prover forget facts and find them again.
	for _, memory := range []int64{1, 8 << 20} {
		prover := solver.NewProver(tables, memory)
		rapid.Check(t, func(rt *rapid.T) {
			p := testkit.Positions(4).Draw(rt, "position")
			var proof bytes.Buffer
			if _, err := prover.WriteProof(t.Context(), &proof, []game.Position{p}, solver.Limits{Nodes: 100_000}); err != nil {
				rt.Skip(err)
			}
			if err := verify(t, proof.String(), tables); err != nil {
				rt.Fatal(err)
			}
			lines := strings.Split(proof.String(), "\n")
			truth := lines[3]
			for _, value := range []string{"win", "draw", "loss"} {
				if lines[3] = fmt.Sprintf("value %v %s", p, value); lines[3] != truth && !isFlaw(verify(t, withChecksum(lines[:len(lines)-2]...), tables)) {
					rt.Fatalf("%q passed, but the truth is %q", lines[3], truth)
				}
			}
		})
	}
}

func TestEveryChangeFails(t *testing.T) {
	tables, lines := tablesOf(t, 4, game.Rules{}), sampleLines(t)
	whole := withChecksum(lines...)
	for i := 3; i < len(lines); i++ {
		without := slices.Delete(slices.Clone(lines), i, i+1)
		if strings.HasPrefix(lines[i], "value") {
			if err := verify(t, strings.Replace(whole, lines[i]+"\n", "", 1), tables); !isFlaw(err) || !strings.Contains(err.Error(), "checksum") {
				t.Errorf("without line %d: got %v, want a wrong checksum", i+1, err)
			}
		} else if err := verify(t, withChecksum(without...), tables); !isFlaw(err) {
			t.Errorf("without line %d, with a new checksum: got %v, want a flaw", i+1, err)
		}
	}
}

func TestFalseArgumentsFail(t *testing.T) {
	const header = "alquerque-proof 1\nquiet-limit 40\ntable-pieces 0\n"
	for _, c := range []struct{ body, want string }{
		{ // a win cannot rest on a cycle
			"value w4/5/5/5/b4 b 0 win\nwin w4/5/5/5/b4 b 0 a1-b1\nloss w4/5/5/5/1b3 w 0", `nothing shows "loss w4/5/5/5/1b3 w 1"`,
		},
		{ // a draw at the limit says nothing about earlier counts
			"value w4/5/5/5/b4 b 38 draw\nno-win w4/5/5/5/b4 b 39\nno-loss w4/5/5/5/b4 b 39 a1-b1", "nothing shows that",
		},
		{"value w4/5/5/5/b4 b 39 draw\nno-win w4/5/5/5/b4 b 39\nno-loss w4/5/5/5/b4 b 39 b1-c1", "proof:6: b1-c1 is not legal"},
		{"value w4/5/5/5/b4 b 40 draw\nloss w4/5/5/5/b4 b 40", "the game is over"},
		{"value w4/5/5/5/b4 b 0 unknown", "not a value"},
		{"draw w4/5/5/5/b4 b 0", "unknown statement"},
		{"loss w4/5/5/5/b4 b", "4 fields, not 3"},
		{"no-win w4/5/5/5/b4 b 39", "claims no value"},
	} {
		if err := verify(t, withChecksum(header+c.body), nil); !isFlaw(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.body, err, c.want)
		}
	}
}

func TestOtherFilesAreErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "empty",
		"fen,value":              "not a certificate",
		"alquerque-proof 2":      "newer",
		strings.Repeat("x", 1e4): "longer than the limit",
	} {
		if err := verify(t, text, nil); err == nil || isFlaw(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

// misreading changes one answer of its tables.
type misreading struct {
	*solver.Tables
	at    game.Position
	value solver.Value
	steps int
}

func (m misreading) Probe(p game.Position) (solver.Value, int) {
	if p.Canonical() == m.at.Canonical() {
		return m.value, m.steps
	}
	return m.Tables.Probe(p)
}

func TestCheckTables(t *testing.T) {
	for _, limit := range []int{1, 7, 40, 200} {
		rules := game.Rules{QuietLimit: limit}
		result, err := Tables(t.Context(), Options{TablesDir: testtables.Dir(t, 4, rules), Rules: rules})
		n := result.TablePositions
		// The 191,500 placements pair up, except for those that are their own mirror image.
		if err != nil || n <= 191_500/2 || n > 97_000 {
			t.Errorf("limit %d: checked %d positions: %v", limit, n, err)
		}
	}
	tables, p := tablesOf(t, 4, game.Rules{}), testkit.FEN(t, "w4/5/5/w1b2/2b2 b 0")
	value, steps := tables.Probe(p)
	for _, wrong := range []misreading{{tables, p, solver.Draw, 0}, {tables, p, value, steps + 2}} {
		if _, err := checkTables(t.Context(), wrong, 4, Options{Workers: 2}); !isFlaw(err) {
			t.Errorf("%v in %d steps: got %v, want a flaw", wrong.value, wrong.steps, err)
		}
	}
}

// FuzzCertificate looks for a panic, or for a false claim that passes.
func FuzzCertificate(f *testing.F) {
	small, large := tablesOf(f, 4, game.Rules{}), tablesOf(f, 5, game.Rules{})
	f.Add(strings.Join(sampleLines(f), "\n"))
	f.Fuzz(func(t *testing.T, body string) {
		c, err := parse("proof", strings.NewReader(withChecksum(body)))
		if err != nil || c.check(t.Context(), small) != nil {
			return
		}
		for _, claim := range c.claims {
			if value, _ := large.Probe(claim.Position); value != solver.Unknown && value != claim.Value {
				t.Errorf("%v passed as a %v, but is a %v", claim.Position, claim.Value, value)
			}
		}
	})
}
