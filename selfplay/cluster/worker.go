package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"

	"alquerque/internal/parallel"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
)

// WorkOptions describes a worker.
type WorkOptions struct {
	Server Access
	// Engines are the external engines, bots of the kind ugi, that runs may use.
	// A run cannot name a command or a path itself.
	Engines []bot.Spec
	// Tables, unless empty, is a folder of endgame tables that runs may use.
	Tables string
	// Workers is the number of games played at once; zero means one for each core.
	Workers int
	// Log, unless nil, is given a line for each event that the worker's owner should
	// know of. It is called from several goroutines.
	Log func(string)

	// signature, if set, replaces the program's own.
	signature string
}

// worker takes part in every run that it hears of.
type worker struct {
	WorkOptions
	connection *connection
	name       string
	// cores limits the games in play. Runs get free cores in turn.
	cores  *semaphore.Weighted
	runs   map[string]*batchWorker
	series map[string]*series
	busy   sync.WaitGroup

	mu sync.Mutex
	// lastLine keeps the many short runs of a tuning from filling the log.
	lastLine string
}

// Work plays batches until ctx ends, and then gives back those in play and returns
// the context's error. It waits for a server that is not there yet, or has gone, and
// ends with the cause if the server refuses it a permission.
func Work(ctx context.Context, options WorkOptions) error {
	if err := options.check(); err != nil {
		return err
	}
	options.Workers, options.Log = min(parallel.Workers(options.Workers), maxCores), orDiscard(options.Log)
	options.signature = cmp.Or(options.signature, selfplay.Signature())
	w := &worker{WorkOptions: options, name: workerName(), cores: semaphore.NewWeighted(int64(options.Workers)), runs: map[string]*batchWorker{}, series: map[string]*series{}}
	waiting := func() { w.log("waiting for the server at %v", w.Server) }
	var err error
	if w.connection, err = dial(ctx, w.Server, "alquerque worker "+w.name, waiting); err != nil {
		return err
	}
	conn := w.connection.conn
	defer conn.Close()
	defer w.busy.Wait()
	defer w.endSeries(0)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	const backlog = 1024
	calls := make(chan *nats.Msg, backlog)
	if _, err := conn.ChanSubscribe(announceSubject, calls); err != nil {
		return err
	}
	ready := func() {
		w.log("worker %s is ready at %v (cores: %d, signature %s)", w.name, w.Server, w.Workers, w.signature)
	}
	conn.SetReconnectHandler(func(*nats.Conn) { ready() })
	conn.SetDisconnectErrHandler(func(_ *nats.Conn, cause error) {
		if cause != nil {
			waiting()
		}
	})
	ready()
	return w.listen(ctx, calls)
}

// workerName differs between containers that share a host name and a process id.
func workerName() string {
	host, _ := os.Hostname()
	return fmt.Sprintf("%s-%s", cmp.Or(host, "worker"), strings.ToLower(rand.Text()[:6]))
}

func (w *worker) log(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if line := printable(fmt.Sprintf(format, args...)); line != w.lastLine {
		w.lastLine = line
		w.Log(line)
	}
}

func (w *worker) listen(ctx context.Context, calls <-chan *nats.Msg) error {
	for ticks := time.Tick(announceInterval); ; {
		select {
		case message := <-calls:
			w.receive(ctx, message)
		case <-ticks:
			w.endSeries(silenceTimeout)
			for name, s := range w.runs {
				if time.Since(s.lastHeard) > silenceTimeout {
					w.leave(name)
				}
			}
		case <-w.connection.closed:
			return w.connection.closedError()
		case <-w.connection.refused.Done():
			return w.reportRefusal()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// reportRefusal tells the runs why the worker leaves, so that they do not wait for it.
func (w *worker) reportRefusal() error {
	refusal := context.Cause(w.connection.refused)
	for _, s := range w.runs {
		s.reply(func(a *workerStatus) { a.Unable = refusal.Error() })
	}
	return refusal
}

var runName = regexp.MustCompile(`^[A-Z0-9]{1,64}$`)

func (w *worker) receive(ctx context.Context, message *nats.Msg) {
	var c announcement
	// An announcement of another protocol may not fit, but must still be answered.
	if err := json.Unmarshal(message.Data, &c); err != nil && c.Protocol == protocol || !runName.MatchString(c.Run) {
		return
	}
	if c.Over {
		w.leave(c.Run)
		return
	}
	s, standby := w.runs[c.Run], w.standbyOf(c.Series)
	if s == nil {
		s = &batchWorker{worker: w, standby: standby, announcement: c, replyTo: message.Reply, workerStatus: workerStatus{Worker: w.name, Cores: w.Workers}}
		ctx, s.end = context.WithCancel(ctx)
		w.runs[c.Run] = s
		w.busy.Go(func() { s.work(ctx) })
	}
	s.lastHeard = time.Now()
	s.reply(nil)
}

// series holds the engines of a tuning between its many short runs.
type series struct {
	selfplay.Standby
	lastHeard time.Time
}

func (w *worker) standbyOf(name string) *selfplay.Standby {
	if name == "" {
		return nil
	}
	if w.series[name] == nil {
		w.series[name] = &series{}
	}
	w.series[name].lastHeard = time.Now()
	return &w.series[name].Standby
}

// endSeries stops the engines of those that have been silent so long.
func (w *worker) endSeries(silence time.Duration) {
	for name, s := range w.series {
		if time.Since(s.lastHeard) >= silence {
			w.busy.Go(s.Close)
			delete(w.series, name)
		}
	}
}

func (w *worker) leave(run string) {
	if s := w.runs[run]; s != nil {
		s.end()
		delete(w.runs, run)
	}
}
