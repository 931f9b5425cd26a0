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
	"unicode"

	"github.com/nats-io/nats.go"
)

const (
	callInterval = 500 * time.Millisecond
	// absence is the silence after which a worker or a run counts as gone.
	absence = 10 * time.Second
	// grace is how long a run waits for a worker that can start its bots, when
	// all that are there cannot.
	grace = 4 * callInterval

	mostCores = 4096
)

// roster calls the roll for a run, and keeps the answers.
type roster struct {
	// changed has a value when a worker has come or has something new to say.
	changed chan struct{}
	began   time.Time

	mu          sync.Mutex
	workers     map[string]presence
	unableSince time.Time
}

type presence struct {
	answer
	heard time.Time
}

// callRoll calls until the function that it returns is called.
func callRoll(ctx context.Context, conn *nats.Conn, c call) (r *roster, end func(), err error) {
	r = &roster{changed: make(chan struct{}, 1), began: time.Now(), workers: map[string]presence{}}
	answers, err := conn.Subscribe(conn.NewInbox(), r.hear)
	if err != nil {
		return nil, nil, err
	}
	publish := func(c call) error {
		content, _ := json.Marshal(c) // A call holds nothing that JSON lacks.
		return conn.PublishRequest(callSubject, answers.Subject, content)
	}
	if err := publish(c); err != nil {
		return nil, nil, errors.Join(err, answers.Unsubscribe())
	}
	var calling sync.WaitGroup
	ctx, cancel := context.WithCancel(ctx)
	calling.Go(func() {
		for pause(ctx, callInterval) {
			if conn.IsConnected() {
				_ = publish(c) // The run notices a lost connection by itself.
			}
		}
	})
	return r, func() {
		cancel()
		calling.Wait()
		_ = answers.Unsubscribe()
		_ = publish(call{Protocol: protocol, Run: c.Run, Over: true}) // Silence says the same, later.
	}, nil
}

func (r *roster) hear(message *nats.Msg) {
	var a answer
	if json.Unmarshal(message.Data, &a) != nil || a.Cores < 0 || a.Cores > mostCores {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.workers[a.Worker].answer != a {
		select {
		case r.changed <- struct{}{}:
		default:
		}
	}
	r.workers[a.Worker] = presence{a, time.Now()}
}

// review returns the cores that take part and what holds the run up, or why it
// must end.
func (r *roster) review() (cores int, notice string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.workers, func(_ string, p presence) bool { return time.Since(p.heard) > absence })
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
	} else if time.Since(r.began) > grace && time.Since(r.unableSince) > grace {
		return 0, "", errors.New(unable)
	}
	if cores > 0 {
		return cores, cmp.Or(unable, notice), nil
	}
	if unable == "" && time.Since(r.began) > 2*callInterval {
		notice = strings.TrimSuffix("no workers: waiting for `alquerque cluster work`; "+notice, "; ")
	}
	return cores, notice, nil
}

// printable makes another machine's text fit for a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, fmt.Sprintf("%.1000s", text))
}
