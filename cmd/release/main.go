// Command release builds the archives of a release and their checksums. Run it in
// the repository's root:
//
//	go run ./cmd/release -version v1.0.0
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"alquerque/cmd/internal/bundle"
	"alquerque/cmd/internal/gotool"
	"alquerque/internal/atomicfile"
)

const allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

// release is what to build, and from where.
type release struct {
	source, out, version string
	targets              []string
	// engine goes into every program, for its bundle command. If nil, it is built.
	engine bundle.Engine
}

func main() {
	r := release{source: "."}
	flag.StringVar(&r.version, "version", "", "what --version prints (default from git describe)")
	flag.StringVar(&r.out, "out", "dist", "the `folder` for the archives")
	targets := flag.String("targets", allTargets, "the systems to build for")
	flag.Parse()
	r.targets = strings.Split(*targets, ",")
	err := errors.New("it takes only flags; see -help")
	if flag.NArg() == 0 {
		err = r.build(os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(2)
	}
}

var versionPattern = regexp.MustCompile(`^[\w][\w.+-]*$`)

// build writes the archives and then the checksums, and lists them as it goes.
func (r release) build(log io.Writer) error {
	if _, err := os.Stat(filepath.Join(r.source, "cmd", "alquerque")); err != nil {
		return errors.New("run it in the repository's root")
	}
	if r.version == "" {
		described, err := exec.Command("git", "-C", r.source, "describe", "--tags", "--always", "--dirty").Output()
		if err != nil {
			return fmt.Errorf("give -version, since git describe failed: %w", err)
		}
		r.version = strings.TrimSpace(string(described))
	}
	if !versionPattern.MatchString(r.version) {
		return fmt.Errorf("the version %q may hold only letters, digits and . + - _", r.version)
	}
	if r.engine == nil {
		var err error
		if r.engine, err = bundle.BuildEngine(context.Background(), r.source); err != nil {
			return err
		}
	}
	var sums bytes.Buffer
	for _, target := range r.targets {
		name, archive, err := r.archive(strings.TrimSpace(target))
		if err == nil {
			err = atomicfile.Write(filepath.Join(r.out, name), archive)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Fprintln(log, filepath.Join(r.out, name))
	}
	path := filepath.Join(r.out, "SHA256SUMS")
	defer fmt.Fprintln(log, path)
	return atomicfile.Write(path, sums.Bytes())
}

func (r release) archive(target string) (name string, content []byte, err error) {
	system, processor, ok := strings.Cut(target, "/")
	if !ok || system == "" || processor == "" {
		return "", nil, errors.New("a target is SYSTEM/PROCESSOR, as in linux/amd64")
	}
	build := gotool.Build{Source: r.source, System: system, Processor: processor, Environment: []string{"CGO_ENABLED=0"}}
	program, extension, pack := "alquerque", ".tar.gz", packTar
	if system == "windows" {
		program, extension, pack = "alquerque.exe", ".zip", packZip
	}
	members, err := r.members(program, build)
	if err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("alquerque-%s-%s-%s", r.version, system, processor)
	var archive bytes.Buffer
	err = pack(&archive, folder, members)
	return folder + extension, archive.Bytes(), err
}
