package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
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
	startWorker(t, WorkOptions{Server: access})
	startWorker(t, WorkOptions{Server: access, Workers: 2})
	runner := connect(t, access, nil)
	runner.cleanupTimeout = time.Hour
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
		stream, err := runner.connection.js.Stream(t.Context(), q.stream)
		testkit.Check(t, err)
		if state := stream.CachedInfo().State; state.Consumers != 0 || q == jobs && state.Msgs != 0 {
			t.Errorf("%s keeps %d consumers and %d messages", q.stream, state.Consumers, state.Msgs)
		}
	}
}

func TestInstalledServerWithSmallMessages(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	access := startInstalledServer(t, fmt.Sprintf("max_payload: 4096\njetstream { store_dir: %q }\nauthorization { user: ann, password: pw, timeout: 600 }", t.TempDir()))
	access.URL = strings.Replace(access.URL, "//", "//ann:pw@", 1)
	startWorker(t, WorkOptions{Server: access})
	runner := connect(t, access, nil)
	playsLikeLocal(t, runner, withOwnWeights(t), 20, nil)
	// Both these batches and their games outgrow a message.
	playsLikeLocal(t, runner, setupOf(t, "random", "random"), 1000, nil)

	_, err := Connect(t.Context(), ConnectOptions{Server: startInstalledServer(t, "")})
	wantError(t, err, "has no JetStream")
}

func TestWorkersComeAndGo(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	access, _ := startServer(t, ServeOptions{})
	var stop func()
	runner := connect(t, access, func(notice string) {
		if strings.HasPrefix(notice, "no workers") && stop == nil {
			stop = startWorker(t, WorkOptions{Server: access})
		}
	})
	playsLikeLocal(t, runner, setupOf(t, "random", "random"), 600, func(id int64) {
		if id == 200 {
			stop()
			stop = nil
		}
	})
}

func TestRunOutlivesTheServersStore(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	access, stop := startServer(t, ServeOptions{})
	startWorker(t, WorkOptions{Server: access})
	playsLikeLocal(t, connect(t, access, nil), withOwnWeights(t), 100, func(id int64) {
		if id == 20 {
			stop()
			startServer(t, ServeOptions{Listen: strings.TrimPrefix(access.URL, "nats://")})
		}
	})
}

// firstRun returns the queue of the next run that is announced.
func firstRun(t *testing.T, l *connection) func() jetstream.Consumer {
	calls, err := l.conn.SubscribeSync(announceSubject)
	testkit.Check(t, err)
	return func() jetstream.Consumer {
		message, err := calls.NextMsgWithContext(t.Context())
		testkit.Check(t, err)
		var c announcement
		testkit.Check(t, json.Unmarshal(message.Data, &c))
		consumer, err := l.js.Consumer(t.Context(), jobs.stream, c.Run)
		testkit.Check(t, err)
		return consumer
	}
}

// mishandle has a fake worker do something to the queue of a run's only batch, and
// then starts a real worker. No batch times out unless the fake worker arranges it.
func mishandle(t *testing.T, fake func(*Runner, jetstream.Consumer)) error {
	access, _ := startServer(t, ServeOptions{})
	runner := connect(t, access, nil)
	runner.ackWait, runner.queueCheckInterval = time.Hour, 0
	await, setup, ended := firstRun(t, runner.connection), setupOf(t, "random", "random"), make(chan error, 1)
	go func() {
		_, err := play(t.Context(), runner, setup, 1, nil)
		ended <- err
	}()
	fake(runner, await())
	startWorker(t, WorkOptions{Server: access})
	return <-ended
}

func nextJob(t *testing.T, queue jetstream.Consumer) jetstream.Msg {
	t.Helper()
	job, err := queue.Next(jetstream.FetchMaxWait(5 * time.Minute))
	testkit.Check(t, err)
	return job
}

func TestDroppedBatchIsSentAgainAfterAckWait(t *testing.T) {
	t.Parallel()
	testkit.Check(t, mishandle(t, func(runner *Runner, queue jetstream.Consumer) {
		config := queue.CachedInfo().Config
		if config.AckWait != runner.ackWait {
			t.Errorf("the queue waits for %v, want %v", config.AckWait, runner.ackWait)
		}
		setAckWait := func(wait time.Duration) {
			config.AckWait = wait
			_, err := runner.connection.js.UpdateConsumer(t.Context(), jobs.stream, config)
			testkit.Check(t, err)
		}
		setAckWait(time.Millisecond)
		nextJob(t, queue)
		again := nextJob(t, queue)
		setAckWait(runner.ackWait)
		testkit.Check(t, again.Nak())
	}))
}

func TestBatchAcknowledgedWithoutGamesIsSentAgain(t *testing.T) {
	t.Parallel()
	testkit.Check(t, mishandle(t, func(_ *Runner, queue jetstream.Consumer) { testkit.Check(t, nextJob(t, queue).Ack()) }))
}

func TestBatchThatIsNeverFinishedEndsTheRun(t *testing.T) {
	t.Parallel()
	wantError(t, mishandle(t, func(_ *Runner, queue jetstream.Consumer) {
		for range maxDeliveries {
			testkit.Check(t, nextJob(t, queue).Nak())
		}
	}), "never came back")
}

func TestOutcomeOnItsWayIsNotTakenForLost(t *testing.T) {
	t.Parallel()
	access, _ := startServer(t, ServeOptions{})
	r := &run{Runner: connect(t, access, nil), name: "RUN", schedule: &schedule{unanswered: 1}, began: time.Now()}
	r.queueCheckInterval = 0
	_, err := r.connection.js.Publish(t.Context(), results.prefix+r.name, nil)
	testkit.Check(t, err)
	// Nothing reads r.outcomes, as if the submitter were busy.
	listening, err := r.open(t.Context(), nil)
	testkit.Check(t, err)
	defer listening.Stop()
	for range 3 {
		testkit.Check(t, r.checkServer(t.Context()))
	}
}

func TestBatchThatAlwaysFailsEndsTheRun(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	setup := setupOf(t, "random", "ugi:cmd="+testkit.Program(t, "false"))
	access, _ := startServer(t, ServeOptions{})
	startWorker(t, WorkOptions{Server: access, Engines: setup.Bots[1:]})
	_, err := play(t.Context(), connect(t, access, nil), setup, 4, nil)
	wantError(t, err, "a batch failed 3 times")
	wantError(t, err, "cannot start")
}

func TestWorkerWithAnotherSignatureIsRefused(t *testing.T) {
	t.Parallel()
	access, _ := startServer(t, ServeOptions{})
	told := make(chan struct{})
	tell := sync.OnceFunc(func() { close(told) })
	startWorker(t, WorkOptions{Server: access, signature: "0ld", Log: func(line string) {
		if strings.HasPrefix(line, "refused") {
			tell()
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
	<-told
	if len(games) != 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d games and %v", len(games), err)
	}
}

func TestDeliverysErrorEndsTheRun(t *testing.T) {
	t.Parallel()
	access, _ := startServer(t, ServeOptions{})
	startWorker(t, WorkOptions{Server: access})
	enough := errors.New("enough")
	endless := selfplay.Pairs(func(yield func(openings.Opening) bool) {
		for yield(openings.Opening{Start: game.Start()}) {
		}
	}, 0, 1<<40)
	err := connect(t, access, nil).Play(t.Context(), setupOf(t, "random", "random"), endless, func(*datasets.Game) error { return enough })
	if err != enough {
		t.Errorf("got %v", err)
	}
}

func TestRepeatGoesOnUntilStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var signals atomic.Int32
		stop := repeat(t.Context(), 2*time.Second, func() { signals.Add(1) })
		time.Sleep(7 * time.Second)
		stop()
		time.Sleep(time.Minute)
		if got := signals.Load(); got != 3 {
			t.Errorf("got %d signals, want 3", got)
		}
	})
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
	startWorker(b, WorkOptions{Server: access})
	startWorker(b, WorkOptions{Server: access})
	setup, remote := selfplay.Setup{Bots: selfplay.DefaultBots()}, connect(b, access, nil)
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
	startWorker(b, WorkOptions{Server: access, Workers: 2})
	setup, remote := setupOf(b, "random", "random"), connect(b, access, nil)
	for b.Loop() {
		_, err := play(b.Context(), remote, setup, 16, nil)
		testkit.Check(b, err)
	}
}
