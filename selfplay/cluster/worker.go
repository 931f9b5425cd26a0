package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"alquerque/selfplay"
)

// WorkOptions describes a worker.
type WorkOptions struct {
	Access
	Equipment
	// Cores is the number of games played at once; zero means one for each core.
	Cores int
	// Log is given a line for each event that the worker's owner should know of.
	// It is called from several goroutines.
	Log func(string)

	// signature, if set, replaces the program's own.
	signature string
}

// worker takes part in every run that it hears of.
type worker struct {
	WorkOptions
	link *link
	name string
	// cores has a value for each game in play. Runs get free cores in turn.
	cores  chan struct{}
	shifts map[string]*shift
	busy   sync.WaitGroup

	mu sync.Mutex
	// lastLine keeps the many short runs of a tuning from filling the log.
	lastLine string
}

// Work plays batches until ctx ends, and then gives back those in play. It waits
// for a server that is not there yet, or has gone.
func Work(ctx context.Context, options WorkOptions) error {
	if err := options.Equipment.check(); err != nil {
		return err
	}
	options.Cores = min(cmp.Or(options.Cores, runtime.GOMAXPROCS(0)), mostCores)
	options.signature = cmp.Or(options.signature, selfplay.Signature())
	w := &worker{WorkOptions: options, name: workerName(), cores: make(chan struct{}, options.Cores), shifts: map[string]*shift{}}
	waiting := func() { w.log("waiting for the server at %v", w.Access) }
	var err error
	if w.link, err = dial(ctx, w.Access, "alquerque worker "+w.name, waiting); err != nil {
		return err
	}
	conn := w.link.conn
	defer conn.Close()
	defer w.busy.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	const backlog = 1024
	calls := make(chan *nats.Msg, backlog)
	if _, err := conn.ChanSubscribe(callSubject, calls); err != nil {
		return err
	}
	ready := func() {
		w.log("worker %s is ready at %v (cores: %d, signature %s)", w.name, w.Access, w.Cores, w.signature)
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
	for ticks := time.Tick(callInterval); ; {
		select {
		case message := <-calls:
			w.hear(ctx, message)
		case <-ticks:
			for name, s := range w.shifts {
				if time.Since(s.heard) > absence {
					w.leave(name)
				}
			}
		case <-w.link.closed:
			return w.link.closedError()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

var runName = regexp.MustCompile(`^[A-Z0-9]{1,64}$`)

func (w *worker) hear(ctx context.Context, message *nats.Msg) {
	var c call
	// A call of another protocol may not fit, but must still be answered.
	if err := json.Unmarshal(message.Data, &c); err != nil && c.Protocol == protocol || !runName.MatchString(c.Run) {
		return
	}
	if c.Over {
		w.leave(c.Run)
		return
	}
	s := w.shifts[c.Run]
	if s == nil {
		s = &shift{worker: w, call: c, replyTo: message.Reply, answer: answer{Worker: w.name, Cores: w.Cores}}
		ctx, s.end = context.WithCancel(ctx)
		w.shifts[c.Run] = s
		w.busy.Go(func() { s.work(ctx) })
	}
	s.heard = time.Now()
	s.reply(nil)
}

func (w *worker) leave(run string) {
	if s := w.shifts[run]; s != nil {
		s.end()
		delete(w.shifts, run)
	}
}
