package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/selfplay"
	"alquerque/selfplay/openings"
)

func playsLikeLocal(t *testing.T, runner *Runner, setup selfplay.Setup, games int64, each func(id int64)) {
	t.Helper()
	want, err := play(t.Context(), selfplay.Local{Workers: 1}, setup, games, nil)
	testkit.Check(t, err)
	got, err := play(t.Context(), runner, setup, games, each)
	testkit.Check(t, err)
	testgames.Same(t, got, want)
}

// withOwnWeights returns bots of which one has weights that are in no file.
func withOwnWeights(t *testing.T) selfplay.Setup {
	setup := setupOf(t, "alphabeta:depth=2,noise=0.25", "mcts:iterations=5,leaf=playout,weights=plain")
	worth := map[eval.Feature]float64{}
	for i, feature := range eval.Features() {
		worth[feature] = 1 / float64(1+i*i)
	}
	weights, err := eval.New(worth, 1.5)
	testkit.Check(t, err)
	setup.Bots[0], err = setup.Bots[0].WithWeights(weights)
	testkit.Check(t, err)
	setup.Rules = game.Rules{QuietLimit: 12}
	return setup
}

func TestSeveralRunsShareWorkersAndLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	access, _ := startServer(t, ServeOptions{})
	startWorker(t, WorkOptions{Access: access})
	startWorker(t, WorkOptions{Access: access, Cores: 2})
	runner := connect(t, access, ignore)
	t.Run("at once", func(t *testing.T) {
		for i, setup := range []selfplay.Setup{withOwnWeights(t), setupOf(t, "random", "random"), setupOf(t, "random", "alphabeta:depth=1")} {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				t.Parallel()
				playsLikeLocal(t, runner, setup, 151, nil)
				playsLikeLocal(t, runner, setup, 0, nil)
			})
		}
	})
	for _, q := range []queue{jobs, results} {
		stream, err := runner.link.js.Stream(t.Context(), q.stream)
		testkit.Check(t, err)
		if state := stream.CachedInfo().State; state.Consumers != 0 || q == jobs && state.Msgs != 0 {
			t.Errorf("%s keeps %d consumers and %d messages", q.stream, state.Consumers, state.Msgs)
		}
	}
}

func TestInstalledServerWithSmallMessages(t *testing.T) {
	t.Parallel()
	access := startInstalledServer(t, fmt.Sprintf("max_payload: 4096\njetstream { store_dir: %q }\nauthorization { user: ann, password: pw }", t.TempDir()))
	access.URL = strings.Replace(access.URL, "//", "//ann:pw@", 1)
	startWorker(t, WorkOptions{Access: access})
	runner := connect(t, access, ignore)
	playsLikeLocal(t, runner, withOwnWeights(t), 20, nil)
	// Both these batches and their games outgrow a message.
	playsLikeLocal(t, runner, setupOf(t, "random", "random"), 1000, nil)

	_, err := Connect(t.Context(), startInstalledServer(t, ""), ignore)
	wantError(t, err, "has no JetStream")
}

func TestWorkersComeAndGo(t *testing.T) {
	t.Parallel()
	access, _ := startServer(t, ServeOptions{})
	var stop func()
	runner := connect(t, access, func(notice string) {
		if strings.HasPrefix(notice, "no workers") && stop == nil {
			stop = startWorker(t, WorkOptions{Access: access})
		}
	})
	runner.ackWait = time.Second
	playsLikeLocal(t, runner, setupOf(t, "random", "random"), 600, func(id int64) {
		if id == 200 {
			stop()
			stop = nil
		}
	})
}

func TestRunOutlivesTheServersStore(t *testing.T) {
	t.Parallel()
	access, stop := startServer(t, ServeOptions{})
	startWorker(t, WorkOptions{Access: access})
	playsLikeLocal(t, connect(t, access, ignore), withOwnWeights(t), 100, func(id int64) {
		if id == 20 {
			stop()
			startServer(t, ServeOptions{Listen: strings.TrimPrefix(access.URL, "nats://")})
		}
	})
}

// firstRun returns the queue of the next run that calls the roll.
func firstRun(t *testing.T, l *link) func() jetstream.Consumer {
	calls, err := l.conn.SubscribeSync(callSubject)
	testkit.Check(t, err)
	return func() jetstream.Consumer {
		message, err := calls.NextMsgWithContext(t.Context())
		testkit.Check(t, err)
		var c call
		testkit.Check(t, json.Unmarshal(message.Data, &c))
		consumer, err := l.js.Consumer(t.Context(), jobs.stream, c.Run)
		testkit.Check(t, err)
		return consumer
	}
}

// mishandle has a stand-in worker do something to a run's only batch a number of
// times, and then lets a real worker try.
func mishandle(t *testing.T, times int, act func(jetstream.Msg) error) error {
	access, _ := startServer(t, ServeOptions{})
	runner := connect(t, access, ignore)
	runner.ackWait = time.Second
	await, setup, ended := firstRun(t, runner.link), setupOf(t, "random", "random"), make(chan error)
	go func() {
		_, err := play(t.Context(), runner, setup, 1, nil)
		ended <- err
	}()
	queue := await()
	for range times {
		job, err := queue.Next()
		testkit.Check(t, err)
		testkit.Check(t, act(job))
	}
	startWorker(t, WorkOptions{Access: access})
	return <-ended
}

func TestMishandledBatches(t *testing.T) {
	t.Parallel()
	t.Run("dropped", func(t *testing.T) {
		t.Parallel()
		testkit.Check(t, mishandle(t, 1, func(jetstream.Msg) error { return nil }))
	})
	t.Run("acknowledged without its games", func(t *testing.T) {
		t.Parallel()
		testkit.Check(t, mishandle(t, 1, jetstream.Msg.Ack))
	})
	t.Run("never finished", func(t *testing.T) {
		t.Parallel()
		wantError(t, mishandle(t, handovers, jetstream.Msg.Nak), "never came back")
	})
}

func TestBatchThatAlwaysFailsEndsTheRun(t *testing.T) {
	t.Parallel()
	setup := setupOf(t, "random", "ugi:cmd="+testkit.Program(t, "false"))
	access, _ := startServer(t, ServeOptions{})
	startWorker(t, WorkOptions{Access: access, Equipment: Equipment{Engines: setup.Bots[1:]}})
	_, err := play(t.Context(), connect(t, access, ignore), setup, 4, nil)
	wantError(t, err, "a batch failed 3 times")
	wantError(t, err, "cannot start")
}

func TestWorkerWithAnotherSignatureIsRefused(t *testing.T) {
	t.Parallel()
	access, _ := startServer(t, ServeOptions{})
	var told sync.WaitGroup
	told.Add(1)
	startWorker(t, WorkOptions{Access: access, signature: "0ld", Log: func(line string) {
		if strings.HasPrefix(line, "refused") {
			told.Done()
		}
	}})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	runner := connect(t, access, func(notice string) {
		if strings.HasPrefix(notice, "no workers") && strings.Contains(notice, "bench signature is 0ld") {
			cancel()
		}
	})
	games, err := play(ctx, runner, setupOf(t, "random", "random"), 2, nil)
	if told.Wait(); len(games) != 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d games and %v", len(games), err)
	}
}

func TestDeliverysErrorEndsTheRun(t *testing.T) {
	t.Parallel()
	access, _ := startServer(t, ServeOptions{})
	startWorker(t, WorkOptions{Access: access})
	enough := errors.New("enough")
	endless := selfplay.Pairs(func(yield func(openings.Opening) bool) {
		for yield(openings.Opening{Start: game.Start()}) {
		}
	}, 0, 1<<40)
	err := connect(t, access, ignore).Play(t.Context(), setupOf(t, "random", "random"), endless, func(*datasets.Game) error { return enough })
	if err != enough {
		t.Errorf("got %v", err)
	}
}

type progressCounter struct {
	jetstream.Msg
	signals chan struct{}
}

func (p progressCounter) InProgress() error {
	select {
	case p.signals <- struct{}{}:
	default:
	}
	return nil
}

func TestLongBatchKeepsSignalling(t *testing.T) {
	job := progressCounter{signals: make(chan struct{})}
	defer keepAlive(t.Context(), job, time.Millisecond)()
	for range 3 {
		select {
		case <-job.signals:
		case <-time.After(time.Minute):
			t.Fatal("the signals stopped")
		}
	}
}

// BenchmarkIntake measures the submitter alone: outcomes of games between
// searching bots are unpacked, replayed and stored.
func BenchmarkIntake(b *testing.B) {
	played, err := play(b.Context(), selfplay.Local{}, setupOf(b, "alphabeta:nodes=300", "alphabeta:nodes=300"), 256, nil)
	testkit.Check(b, err)
	writer, err := datasets.Append(b.TempDir(), datasets.Settings{})
	testkit.Check(b, err)
	var fixtures []selfplay.Fixture
	var games packer
	plies, stored := 0, int64(0)
	for _, g := range played {
		games.game(g)
		fixtures, plies = append(fixtures, fixtureOf(g)), plies+len(g.Moves)
	}
	s := schedule{names: []string{"one", "two"}, deliver: func(g *datasets.Game) error {
		g.ID, stored = stored, stored+1
		return writer.Write(g)
	}}
	for b.Loop() {
		packJob(s.first, fixtures)
		s.batches = []*batch{{fixtures: slices.Clone(fixtures)}}
		testkit.Check(b, s.accept(outcome{number: s.first, games: games}))
	}
	testkit.Check(b, writer.Close())
	b.ReportMetric(float64(stored)/b.Elapsed().Seconds(), "games/s")
	b.ReportMetric(float64(plies)/float64(len(played)), "plies/game")
}

// BenchmarkTwoCores compares two local workers with two one-core workers behind a server.
func BenchmarkTwoCores(b *testing.B) {
	const games = 2000
	access, _ := startServer(b, ServeOptions{})
	startWorker(b, WorkOptions{Access: access})
	startWorker(b, WorkOptions{Access: access})
	setup, remote := selfplay.Setup{Bots: selfplay.DefaultBots()}, connect(b, access, ignore)
	var spent [2]time.Duration
	for b.Loop() {
		for i, runner := range []selfplay.Runner{selfplay.Local{Workers: 2}, remote} {
			began := time.Now()
			_, err := play(b.Context(), runner, setup, games, nil)
			testkit.Check(b, err)
			spent[i] += time.Since(began)
		}
	}
	b.ReportMetric(float64(b.N*games)/spent[0].Seconds(), "local-games/s")
	b.ReportMetric(100*spent[0].Seconds()/spent[1].Seconds(), "%-of-local")
}

// BenchmarkShortRun measures what each step of a tuning pays for being remote.
func BenchmarkShortRun(b *testing.B) {
	access, _ := startServer(b, ServeOptions{})
	startWorker(b, WorkOptions{Access: access, Cores: 2})
	setup, remote := setupOf(b, "random", "random"), connect(b, access, ignore)
	for b.Loop() {
		_, err := play(b.Context(), remote, setup, 16, nil)
		testkit.Check(b, err)
	}
}
