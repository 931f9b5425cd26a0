package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"alquerque/internal/tomlfile"
)

const runFileVersion = 1

// applyRunFile sets a command's flags from a TOML file with the same names. A flag
// on the command line wins. The values of pathKeys are relative to the file.
func applyRunFile(command *cobra.Command, path string, pathKeys ...string) error {
	settings, err := tomlfile.Read(path, runFileVersion)
	if err != nil {
		return err
	}
	flags, seen := command.Flags(), map[string]bool{}
	for _, setting := range settings {
		name, value := strings.ReplaceAll(strings.ToLower(setting.Key), "_", "-"), setting.Value
		flag := flags.Lookup(name)
		switch {
		case flag == nil || name == "help":
			return fmt.Errorf("%s: unknown key %.60q (accepted: %s)", setting.Where, setting.Key, flagNames(flags))
		case seen[name]:
			return fmt.Errorf("%s: %s is given twice", setting.Where, name)
		}
		seen[name] = true
		if flag.Changed {
			continue
		}
		if slices.Contains(pathKeys, name) {
			value = besideFile(path, name, value)
		}
		if err := flags.Set(name, value); err != nil {
			return fmt.Errorf("%s: %w", setting.Where, err)
		}
	}
	return nil
}

// besideFile resolves a path in a run file. An input may be a word or a bot's spec
// instead, so it counts as a path only if something is there.
func besideFile(runFile, key, value string) string {
	beside := filepath.Join(filepath.Dir(runFile), value)
	if _, err := os.Stat(beside); filepath.IsAbs(value) || value == "" || err != nil && key != "out" {
		return value
	}
	return beside
}

func flagNames(flags *pflag.FlagSet) string {
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "help" {
			names = append(names, flag.Name)
		}
	})
	return strings.Join(names, ", ")
}
