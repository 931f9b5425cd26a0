package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"alquerque/internal/format"
)

const (
	announceInterval = 500 * time.Millisecond
	// silenceTimeout is the silence after which a worker or a run counts as gone.
	silenceTimeout = 10 * time.Second
	// unableTimeout is how long a run waits for a worker that can start its bots, when
	// all that are there cannot.
	unableTimeout = 4 * announceInterval

	maxCores = 4096
)

// workerList holds the workers' replies to a run's announcements.
type workerList struct {
	// changed has a value when a worker has joined or its status has changed.
	changed chan struct{}
	began   time.Time

	mu          sync.Mutex
	workers     map[string]lastStatus
	unableSince time.Time
}

type lastStatus struct {
	workerStatus
	lastHeard time.Time
}

// announce repeats an announcement until end is called.
func announce(ctx context.Context, conn *nats.Conn, c announcement) (r *workerList, end func(), err error) {
	r = &workerList{changed: make(chan struct{}, 1), began: time.Now(), workers: map[string]lastStatus{}}
	answers, err := conn.Subscribe(conn.NewInbox(), r.receive)
	if err != nil {
		return nil, nil, err
	}
	publish := func(c announcement) error {
		content, _ := json.Marshal(c) // An announcement always encodes.
		return conn.PublishRequest(announceSubject, answers.Subject, content)
	}
	if err := publish(c); err != nil {
		return nil, nil, errors.Join(err, answers.Unsubscribe())
	}
	stop := repeat(ctx, announceInterval, func() {
		if conn.IsConnected() {
			_ = publish(c) // The run notices a lost connection by itself.
		}
	})
	return r, func() {
		stop()
		_ = answers.Unsubscribe()
		// If this message is lost, the workers time out instead.
		_ = publish(announcement{Protocol: protocol, Run: c.Run, Over: true})
	}, nil
}

func (r *workerList) receive(message *nats.Msg) {
	var a workerStatus
	if json.Unmarshal(message.Data, &a) != nil || a.Cores < 0 || a.Cores > maxCores {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.workers[a.Worker].workerStatus != a {
		select {
		case r.changed <- struct{}{}:
		default:
		}
	}
	r.workers[a.Worker] = lastStatus{a, time.Now()}
}

// review returns the cores that take part and a notice of any delay, or the error
// that ends the run.
func (r *workerList) review() (cores int, notice string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.workers, func(_ string, p lastStatus) bool { return time.Since(p.lastHeard) > silenceTimeout })
	unable := ""
	for _, name := range slices.Sorted(maps.Keys(r.workers)) {
		switch a := r.workers[name]; {
		case a.Failure != "":
			return 0, "", errors.New(printable(fmt.Sprintf("worker %s: %s", name, a.Failure)))
		case a.Refused != "":
			notice = printable(fmt.Sprintf("worker %s is refused: %s", name, a.Refused))
		case a.Unable != "":
			unable = printable(fmt.Sprintf("worker %s cannot play: %s", name, a.Unable))
		default:
			cores += a.Cores
		}
	}
	if cores > 0 || unable == "" {
		r.unableSince = time.Now()
	} else if time.Since(r.began) > unableTimeout && time.Since(r.unableSince) > unableTimeout {
		return 0, "", errors.New(unable)
	}
	if cores > 0 {
		return cores, cmp.Or(unable, notice), nil
	}
	if unable == "" && time.Since(r.began) > 2*announceInterval {
		notice = strings.TrimSuffix("no workers: waiting for `alquerque cluster work`; "+notice, "; ")
	}
	return cores, notice, nil
}

// printable makes another machine's text safe and short enough for a terminal.
func printable(text string) string { return format.Printable(fmt.Sprintf("%.1000s", text)) }
