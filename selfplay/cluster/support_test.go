package cluster

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"alquerque/datasets"
	"alquerque/internal/testkit"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

func TestMain(m *testing.M) {
	// These tests mostly wait, for elections and announcements, so more than one fits a core.
	_ = flag.Set("test.parallel", "12")
	m.Run()
}

// background runs a service until the test ends or stop is called.
func background(t testing.TB, service func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := service(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("a service ended with %v", err)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func startServer(t testing.TB, options ServeOptions) (access Access, stop func()) {
	urls := make(chan string, 1)
	if options.Listen == "" {
		options.Listen = "127.0.0.1:0"
	}
	options.Store, options.Ready = t.TempDir(), func(url string) { urls <- url }
	stop = background(t, func(ctx context.Context) error {
		defer close(urls)
		return Serve(ctx, options)
	})
	url, started := <-urls
	if !started {
		t.FailNow()
	}
	return Access{URL: url, Token: options.Token}, stop
}

// startInstalledServer runs the system's nats-server with this configuration.
func startInstalledServer(t *testing.T, config string) Access {
	access, _ := startKillableServer(t, config)
	return access
}

func startKillableServer(t *testing.T, config string) (access Access, kill func()) {
	program := testkit.Program(t, "nats-server", "/usr/sbin/nats-server")
	server := exec.Command(program, "-c", testkit.File(t, "nats.conf", "listen: \"127.0.0.1:-1\"\n"+config))
	log, err := server.StderrPipe()
	testkit.Check(t, err)
	testkit.Check(t, server.Start())
	kill = sync.OnceFunc(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	t.Cleanup(kill)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "Listening for client connections on "); found {
			go io.Copy(io.Discard, log) // or a full pipe would stop the server
			return Access{URL: "nats://" + address}, kill
		}
	}
	t.Fatal("nats-server did not start")
	return Access{}, kill
}

func startWorker(t testing.TB, options WorkOptions) (stop func()) {
	if options.Workers == 0 {
		options.Workers = 1
	}
	return background(t, func(ctx context.Context) error { return Work(ctx, options) })
}

func connect(t testing.TB, access Access, notice func(string)) *Runner {
	t.Helper()
	runner, err := Connect(t.Context(), ConnectOptions{Server: access, Notice: notice})
	testkit.Check(t, err)
	t.Cleanup(runner.Close)
	return runner
}

func setupOf(t testing.TB, texts ...string) selfplay.Setup {
	t.Helper()
	setup := selfplay.Setup{Seed: 5}
	for _, text := range texts {
		spec, err := bot.Parse(text)
		testkit.Check(t, err)
		setup.Bots = bot.Distinct(append(setup.Bots, spec)...)
	}
	return setup
}

// play returns a run's games without their times, and calls each, if given, as they come.
func play(ctx context.Context, runner selfplay.Runner, setup selfplay.Setup, games int64, each func(id int64)) (played []*datasets.Game, err error) {
	book, err := openings.Generate(openings.Options{Kind: openings.Varied, Pool: openings.Training, Rules: setup.Rules})
	if err != nil {
		return nil, err
	}
	err = runner.Play(ctx, setup, selfplay.Pairs(book.Endless(), 0, games), func(g *datasets.Game) error {
		for i := range g.Searches {
			g.Searches[i].Time = 0
		}
		if played = append(played, g); each != nil {
			each(g.ID)
		}
		return nil
	})
	return played, err
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}
