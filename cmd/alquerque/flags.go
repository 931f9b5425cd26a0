package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"alquerque/game"
)

// boundedInt is a flag that refuses a number out of range.
type boundedInt[T int | int64] struct {
	target    *T
	low, high T
}

func (b boundedInt[T]) Type() string   { return "N" }
func (b boundedInt[T]) String() string { return strconv.FormatInt(int64(*b.target), 10) }

func (b boundedInt[T]) Set(text string) error {
	n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, 64)
	if err != nil || n < int64(b.low) || n > int64(b.high) {
		return fmt.Errorf("accepted: a whole number from %d to %d", b.low, b.high)
	}
	*b.target = T(n)
	return nil
}

// addIntFlag adds a flag whose default is what target holds.
func addIntFlag[T int | int64](command *cobra.Command, target *T, name string, low, high T, usage string) {
	command.Flags().Var(boundedInt[T]{target, low, high}, name, usage)
}

const maxGames = 1 << 40

func addJSONFlag(command *cobra.Command) {
	command.Flags().BoolVar(&asJSON, "json", false, "print only JSON")
}

// addRequiredFlag adds a flag without a default.
func addRequiredFlag(command *cobra.Command, target *string, name, usage string) {
	command.Flags().StringVar(target, name, "", usage)
	_ = command.MarkFlagRequired(name)
}

func addSeedFlag(command *cobra.Command, target *uint64) {
	command.Flags().Uint64Var(target, "seed", 1, "the same seed `S` gives the same results")
}

func addWorkersFlag(command *cobra.Command, target *int) {
	addIntFlag(command, target, "workers", 0, 4096, "cores to use (default all)")
}

func addRulesFlag(command *cobra.Command, target *game.Rules) {
	target.QuietLimit = game.DefaultQuietLimit
	addIntFlag(command, &target.QuietLimit, "quiet-limit", 1, game.MaxQuietLimit, "quiet steps in a row that draw a game")
}
