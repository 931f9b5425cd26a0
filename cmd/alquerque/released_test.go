package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"alquerque/internal/testkit"
)

// The TestReleased tests hold the program to its last release; see docs/release.md.
var (
	recordRelease  = flag.String("record-release", "", "record the program as the release of this `name`")
	releaseProgram = flag.String("release-program", "alquerque", "the `path` of the program that the TestReleased tests run")
)

const releasedDir = "testdata/released"

// releasedLines returns the lines of a file in releasedDir, without its comments.
func releasedLines(t *testing.T, listing string) []string {
	text, err := os.ReadFile(filepath.Join(releasedDir, listing))
	testkit.Check(t, err)
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	return slices.DeleteFunc(lines, func(line string) bool { return line[0] == '#' })
}

// brokenPromises describes each released line that today's listing lacks.
// A line is "SUBJECT: DESCRIPTION", or a subject alone.
func brokenPromises(released, today []string) []string {
	kept, now := map[string]bool{}, map[string]string{}
	for _, line := range today {
		subject, description, _ := strings.Cut(line, ": ")
		kept[line], now[subject] = true, cmp.Or(description, now[subject])
	}
	var broken []string
	for _, line := range released {
		subject, was, _ := strings.Cut(line, ": ")
		description, exists := now[subject]
		switch {
		case !exists:
			broken = append(broken, subject+" is gone")
		case was != "" && !kept[line]:
			broken = append(broken, fmt.Sprintf("%s was %s, and is now %s", subject, was, cmp.Or(description, "empty")))
		}
	}
	return broken
}

// checkPromises fails if today's listing lacks a line of the released one.
func checkPromises(t *testing.T, listing string, today []string) {
	t.Helper()
	for _, broken := range brokenPromises(releasedLines(t, listing), today) {
		t.Errorf("%s: %s", listing, broken)
	}
}

// recordPromises replaces a listing under -record-release, unless that would drop a promise.
func recordPromises(t *testing.T, listing string, today []string) {
	if *recordRelease != "" && !t.Failed() {
		text := strings.Join(slices.Compact(slices.Sorted(slices.Values(today))), "\n") + "\n"
		testkit.Check(t, os.WriteFile(filepath.Join(releasedDir, listing), []byte(text), 0o644))
	}
}

func listCommands(command *cobra.Command) []string {
	lines := []string{command.CommandPath()}
	list := func(flag *pflag.Flag) {
		subject := command.CommandPath() + " --" + flag.Name
		lines = append(lines, subject+": "+flag.Value.Type())
		if flag.Shorthand != "" {
			lines = append(lines, command.CommandPath()+" -"+flag.Shorthand+": --"+flag.Name)
		}
	}
	command.LocalFlags().VisitAll(list)
	command.InheritedFlags().VisitAll(list)
	for _, child := range command.Commands() {
		lines = append(lines, listCommands(child)...)
	}
	return lines
}

func TestReleasedCommandsAndFlags(t *testing.T) {
	root.InitDefaultHelpFlag()
	root.InitDefaultVersionFlag()
	today := listCommands(root)
	checkPromises(t, "commands.txt", today)
	recordPromises(t, "commands.txt", today)
}

func TestGuardOfCommandsCanFail(t *testing.T) {
	list := func(name string, addFlags func(*pflag.FlagSet)) []string {
		command := &cobra.Command{Use: name}
		addFlags(command.Flags())
		return listCommands(command)
	}
	games := func(flags *pflag.FlagSet) { flags.IntP("games", "g", 0, "") }
	for want, today := range map[string][]string{
		"":                                      list("play", func(flags *pflag.FlagSet) { games(flags); flags.Bool("new", false, "") }),
		"play is gone":                          list("match", games),
		"play --games is gone":                  list("play", func(flags *pflag.FlagSet) { flags.IntP("pairs", "g", 0, "") }),
		"play -g is gone":                       list("play", func(flags *pflag.FlagSet) { flags.Int("games", 0, "") }),
		"play --games was int, and is now bool": list("play", func(flags *pflag.FlagSet) { flags.BoolP("games", "g", false, "") }),
	} {
		expectFirstBroken(t, list("play", games), today, want)
	}
}

// expectFirstBroken checks the first promise that is broken; "" stands for none.
func expectFirstBroken(t *testing.T, released, today []string, want string) {
	t.Helper()
	if broken := append(brokenPromises(released, today), ""); broken[0] != want {
		t.Errorf("the guard says %q, want %q", broken, want)
	}
}
