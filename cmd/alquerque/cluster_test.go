package main

import (
	"bufio"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/internal/testkit"
)

func (f folder) serve(address string) (url string, kill func()) {
	command := f.command("cluster serve --store queue --listen " + address)
	out, err := command.StdoutPipe()
	testkit.Check(f.t, err)
	kill = f.start(command)
	url, err = bufio.NewReader(out).ReadString('\n')
	testkit.Check(f.t, err)
	return strings.TrimSpace(url), kill
}

// awaitMore returns the size of a dataset once it has more games than this.
func (f folder) awaitMore(name string, than int) int {
	f.t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if d, err := datasets.Open(filepath.Join(f.dir, name)); err == nil && d.Len() > than {
			return d.Len()
		}
	}
	f.t.Fatalf("%s stays at %d games", name, than)
	return 0
}

func TestClusterSurvivesKills(t *testing.T) {
	slow(t)
	f := newFolder(t)
	const play = "selfplay alphabeta:depth=3 random --games "
	url, killServer := f.serve("127.0.0.1:0")
	work := "cluster work --workers 1 --nats " + url
	killWorker := f.start(f.command(work))
	killSubmitter := f.start(f.command(play + "100000000 --out remote --nats " + url))
	games := f.awaitMore("remote", 0)

	killServer()
	killWorker()
	f.serve(strings.TrimPrefix(url, "nats://"))
	f.start(f.command(work))
	// A second save proves new games, since the first may hold those from before.
	games = f.awaitMore("remote", f.awaitMore("remote", games))

	killSubmitter()
	total := strconv.Itoa(f.awaitMore("remote", games-1) + 51)
	f.output(play + total + " --out remote --nats " + url)
	f.output(play + total + " --out local")
	if f.output("export remote") != f.output("export local") {
		t.Error("the games differ from those of a local run")
	}
	manifest, err := os.ReadFile(filepath.Join(f.dir, "remote", "manifest.json"))
	if testkit.Check(t, err); strings.Contains(string(manifest), natsToken) {
		t.Error("the manifest holds the token")
	}
}

func TestClusterGivesLocalResults(t *testing.T) {
	slow(t)
	f := newFolder(t)
	url, _ := f.serve("127.0.0.1:0")
	f.start(f.command("cluster work --workers 2 --engine ugi:cmd=alquerque,arg=engine --nats " + url))
	times := regexp.MustCompile(`"(seconds_per_move|most_seconds)":[^,]*,`)
	for _, line := range []string{
		"match ugi:cmd=alquerque,arg=engine,depth=3 random --sprt 0,50 --json",
		"tournament random alphabeta:depth=1 mcts:iterations=5 --games 8 --json",
	} {
		remote, local := times.ReplaceAllString(f.output(line+" --nats "+url), ""), times.ReplaceAllString(f.output(line), "")
		if remote != local {
			t.Errorf("%s gives\n%s through the server, and here\n%s", line, remote, local)
		}
	}
}
