// Package gotool runs the Go command on a clone, to build releases and the engine of a bundle.
package gotool

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Build is a clone, and the system and tags to build it for.
type Build struct {
	Source string
	// System and Processor are GOOS and GOARCH.
	System, Processor string
	Tags              string
	// Environment holds further variables, as "NAME=value".
	Environment []string
}

// Go runs a Go command and returns what it printed.
func (b Build) Go(ctx context.Context, args ...string) (string, error) {
	var messages strings.Builder
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Stderr = b.Source, &messages
	command.Env = slices.Concat(command.Environ(), b.Environment, []string{"GOOS=" + b.System, "GOARCH=" + b.Processor})
	out, err := command.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	} else if err != nil {
		return "", fmt.Errorf("go %s in %s: %w\n%s", args[0], b.Source, err, strings.TrimSpace(messages.String()))
	}
	return strings.TrimSpace(string(out)), nil
}

// Compile returns a program, which is the same bytes wherever the clone lies.
func (b Build) Compile(ctx context.Context, program string, flags ...string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "alquerque-build")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, "program")
	args := slices.Concat([]string{"build", "-trimpath", "-buildvcs=false", "-tags=" + b.Tags, "-o", path}, flags, []string{program})
	if _, err := b.Go(ctx, args...); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|notice|copying)`)

// Licences joins the notices of Go and of every module in the program, which
// they require of a binary.
func (b Build) Licences(ctx context.Context, program string) ([]byte, error) {
	const format = "{{if .Standard}}Go\t{{.Root}}{{else if not .Module.Main}}{{.Module.Path}}\t{{.Module.Dir}}{{end}}"
	listing, err := b.Go(ctx, "list", "-deps", "-tags="+b.Tags, "-f", format, program)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(listing, "\n"))) {
		module, dir, _ := strings.Cut(line, "\t")
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if file.IsDir() || !licenceName.MatchString(file.Name()) {
				continue
			}
			content, err := os.ReadFile(filepath.Join(dir, file.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "==== %s: %s ====\n\n%s\n", module, file.Name(), content)
		}
	}
	return text.Bytes(), nil
}
