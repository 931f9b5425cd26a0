package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"alquerque/game"
	"alquerque/solver"
)

// defaultProofNodes is a few seconds' work, for commands that solve many positions.
const defaultProofNodes = 30_000_000

// proverFlags are the flags of the commands that prove values.
type proverFlags struct {
	tables tablesChoice
	oracle solver.OracleOptions
}

// addTo adds the flags. The limits' defaults are what f holds.
func (f *proverFlags) addTo(command *cobra.Command) {
	f.oracle.Memory = solver.DefaultMemory
	f.tables.addTo(command)
	addWorkersFlag(command, &f.oracle.Workers)
	addIntFlag(command, &f.oracle.Limits.Nodes, "nodes", 0, 1e15, "positions to look at for each value, or 0 for no limit; unlike --time, it gives the same answers on every run")
	command.Flags().Var((*timeLimit)(&f.oracle.Limits.Time), "time", "time for each value, such as 10s, or 0 for no limit")
	command.Flags().Var((*memorySize)(&f.oracle.Memory), "memory", "memory for all workers' proofs, besides the tables; taken as needed")
}

// openFor loads the tables into f.oracle, larger ones if they repay the work.
func (f *proverFlags) openFor(ctx context.Context, rules game.Rules, work solver.Work) (err error) {
	f.oracle.Tables, err = f.tables.load(ctx, rules, work)
	return err
}

// cacheFlags choose the cache of proved values.
type cacheFlags struct {
	path string
	off  bool
}

func (f *cacheFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.path, "cache", "", "`FILE` of proved values (default one in the user's cache)")
	command.Flags().BoolVar(&f.off, "no-cache", false, "neither read nor write a cache")
	command.MarkFlagsMutuallyExclusive("cache", "no-cache")
}

// open returns the cache, which may be nil. The default cache only
// saves time, so a command goes on without it if it cannot be opened.
func (f *cacheFlags) open(rules game.Rules) (*solver.Cache, error) {
	if f.off {
		return nil, nil
	}
	cache, err := solver.OpenCache(f.path, rules)
	if err != nil && f.path == "" {
		notef("Proved values will not be kept: %v", err)
		return nil, nil
	}
	atExit(cache.Close)
	return cache, err
}

// advice says how to get more values proved.
func (f *proverFlags) advice() string {
	return strings.TrimSpace("Raise --nodes, --time or --memory to prove more. " + tablesAdvice(f.oracle.Tables, f.tables.dir))
}

// adviseIfSlow points to larger tables if the function that it returns is not called soon.
func (f *proverFlags) adviseIfSlow() (done func() bool) {
	const delay = 15 * time.Second
	advice := tablesAdvice(f.oracle.Tables, f.tables.dir)
	return time.AfterFunc(delay, func() {
		if advice != "" {
			notef("%s", advice)
		}
	}).Stop
}

func parseValues(texts []string) ([]solver.Value, error) {
	values := make([]solver.Value, len(texts))
	for i, text := range texts {
		if values[i].UnmarshalText([]byte(strings.TrimSpace(text))) != nil || values[i] == solver.Unknown {
			return nil, fmt.Errorf("--value cannot be %.40q (accepted: win, draw, loss)", text)
		}
	}
	return values, nil
}

type timeLimit time.Duration

func (t *timeLimit) Type() string { return "TIME" }

func (t *timeLimit) String() string {
	if *t == 0 {
		return "0"
	}
	return time.Duration(*t).String()
}

func (t *timeLimit) Set(text string) error {
	d, err := time.ParseDuration(strings.ToLower(text))
	if err != nil || d < 0 {
		return errors.New("accepted: a time such as 500ms, 10s or 2m, or 0")
	}
	*t = timeLimit(d)
	return nil
}

// memorySize is a number of bytes, written in MB or GB of the binary kind.
type memorySize int64

func (m *memorySize) Type() string { return "SIZE" }

func (m *memorySize) String() string {
	if *m%(1<<30) == 0 {
		return fmt.Sprintf("%dGB", *m>>30)
	}
	return fmt.Sprintf("%dMB", *m>>20)
}

func (m *memorySize) Set(text string) error {
	text = strings.TrimRight(strings.ToLower(text), "ib")
	for suffix, unit := range map[string]float64{"m": 1 << 20, "g": 1 << 30} {
		if digits, ok := strings.CutSuffix(text, suffix); ok {
			if n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64); err == nil && n*unit >= 1<<20 && n*unit <= 1<<40 {
				*m = memorySize(n * unit)
				return nil
			}
		}
	}
	return errors.New("accepted: a size from 1MB to 1024GB, such as 500MB or 2GB")
}
