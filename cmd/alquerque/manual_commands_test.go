package main

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

// dryMain is the program without its jobs: it refuses a command line as main does, and runs nothing.
func dryMain() {
	var disarm func(*cobra.Command)
	disarm = func(command *cobra.Command) {
		if command.Runnable() {
			command.PreRunE, command.Run, command.RunE = nil, nil, parseNamedBots
		}
		for _, child := range command.Commands() {
			disarm(child)
		}
	}
	disarm(root)
	main()
}

var takesBots = regexp.MustCompile(`^\S+ \[?(BOT|NEW)\b`)

// parseNamedBots parses a command's bots, and excuses those whose files are missing.
func parseNamedBots(command *cobra.Command, args []string) error {
	var specs []string
	if takesBots.MatchString(command.Use) {
		specs = args
	}
	command.Flags().Visit(func(flag *pflag.Flag) {
		if placeholder, _ := pflag.UnquoteUsage(flag); placeholder == "BOT" && flag.Value.Type() == "string" {
			specs = append(specs, flag.Value.String())
		}
	})
	for _, spec := range specs {
		if _, err := bot.Parse(spec); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// callsIn returns the arguments of each call of the program in a shell script.
// A variable that the script does not set is 1.
func callsIn(script string) (calls [][]string, err error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, err
	}
	variables := map[string]string{}
	config := &expand.Config{Env: expand.FuncEnviron(func(name string) string {
		if value, set := variables[name]; set || name == "IFS" {
			return value
		}
		return "1"
	})}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		for _, assign := range call.Assigns {
			variables[assign.Name.Value], _ = expand.Literal(config, assign.Value) // empty if it needs a program's output
		}
		words, err := expand.Fields(config, call.Args...)
		if err != nil && call.Args[0].Lit() == "alquerque" {
			return nil, err
		}
		for _, program := range [][]string{{"alquerque"}, {"go", "run", "./cmd/alquerque"}} {
			if len(words) >= len(program) && slices.Equal(words[:len(program)], program) {
				calls = append(calls, words[len(program):])
			}
		}
	}
	return calls, nil
}

func TestManualsCommandLinesParse(t *testing.T) {
	slow(t)
	f, seen := newFolder(t), map[string]bool{}
	for _, page := range promisedPages(t) {
		for _, block := range page.Blocks() {
			if block.Language != "sh" {
				continue
			}
			calls, err := callsIn(block.Text)
			if err != nil {
				t.Errorf("%s:%d: %v", page.Path, block.Line, err)
			}
			for _, args := range calls {
				if line := fmt.Sprint(args); !seen[line] {
					seen[line] = true
					if o := f.run(f.program("alquerque-dry", args...)); o.status != 0 {
						t.Errorf("%s:%d: %s: %s", page.Path, block.Line, line, o.stderr)
					}
				}
			}
		}
	}
	if len(seen) == 0 {
		t.Error("the manual shows no commands")
	}
}

func TestWrongCommandLinesDoNotParse(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	for script, want := range map[string]string{
		"alquerque match new.toml mcts:weights=w.json | cat":       "",
		"alquerque mtach random random":                            "unknown command",
		"alquerque match random random \\\n  --gmaes 2":            "unknown flag",
		"alquerque match random # random":                          "usage",
		"NEW=alphabeta:ndoes=5\nalquerque match \"$NEW\" random &": "ndoes",
	} {
		calls, err := callsIn(script)
		testkit.Check(t, err)
		if o := f.run(f.program("alquerque-dry", calls[0]...)); (o.status == 0) != (want == "") || !strings.Contains(o.stderr, want) {
			t.Errorf("%s: got %v and %q, want %q", script, o.status, o.stderr, want)
		}
	}
}

// A sentence may show part of a command line, so only its command and flags are looked up.
func TestManualsSentencesUseRealCommandsAndFlags(t *testing.T) {
	lines, flags := regexp.MustCompile(`^alquerque ([a-z][a-z]*( .*)?)$`), regexp.MustCompile(` --([a-z-]+)`)
	for _, page := range currentPages(t) {
		for _, span := range codeSpans(page.Prose()) {
			line := lines.FindStringSubmatch(span)
			if line == nil || strings.HasPrefix(line[1], "help") {
				continue
			}
			command, _, err := root.Find(strings.Fields(line[1]))
			if err != nil {
				t.Errorf("%s: %v", page.Path, err)
				continue
			}
			for _, flag := range flags.FindAllStringSubmatch(span, -1) {
				if command.Flag(flag[1]) == nil && flag[1] != "help" {
					t.Errorf("%s: %s has no --%s", page.Path, command.CommandPath(), flag[1])
				}
			}
		}
	}
}
