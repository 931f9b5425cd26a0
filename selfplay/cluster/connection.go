package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// DefaultAddress is where a server listens, and is looked for, unless told otherwise.
const DefaultAddress = "127.0.0.1:4222"

// Access says how to reach a server.
type Access struct {
	// URL may list several servers, with commas, and may hold credentials.
	// Empty means [DefaultAddress].
	URL string
	// Token is sent unless the URL holds credentials.
	Token string
	// CAFile holds the certificates that the server's is checked against, and
	// makes TLS required.
	CAFile string
}

// String returns the servers' addresses without credentials.
func (a Access) String() string {
	// A password may hold a comma, so nothing before the last @ is safe to show.
	return a.url()[strings.LastIndex(a.url(), "@")+1:]
}

func (a Access) url() string { return cmp.Or(a.URL, DefaultAddress) }

// check refuses a malformed URL here, because the client's error would quote its secret.
func (a Access) check() error {
	for address := range strings.SplitSeq(a.url(), ",") {
		if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
			address = "nats://" + address
		}
		if u, err := url.Parse(address); err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" && !strings.HasPrefix(u.Scheme, "ws") {
			return errors.New("the NATS URL is malformed: write nats://HOST:PORT or tls://HOST:PORT, and percent-encode a password")
		}
	}
	return nil
}

const (
	announceSubject = "alquerque.call"

	// maxRunTime is when a submitter starts a new run, well before the server
	// lets the old one's messages expire.
	maxRunTime = 24 * time.Hour
	expiry     = 2 * maxRunTime

	requestTimeout = 10 * time.Second
	retryInterval  = 500 * time.Millisecond
)

// connection reconnects by itself when it is lost.
type connection struct {
	conn   *nats.Conn
	js     jetstream.JetStream
	access Access
	// closed is closed when the client gives up, as after refused credentials.
	closed chan struct{}
	// clustered says that the server is one node of several.
	clustered bool
	// refused ends when the server refuses a permission or a subscription, with that
	// as its cause. onRefusal is what ends it.
	refused   context.Context
	onRefusal atomic.Pointer[context.CancelCauseFunc]
}

// dial tries until a server answers or ctx ends, and calls waiting after the first failure.
func dial(ctx context.Context, access Access, name string, waiting func()) (*connection, error) {
	if err := access.check(); err != nil {
		return nil, err
	}
	refused, refuse := context.WithCancelCause(context.Background())
	l := &connection{access: access, closed: make(chan struct{}), refused: refused}
	l.onRefusal.Store(&refuse)
	for attempt := 0; ; attempt++ {
		err := l.connect(name)
		_, unreachable := errors.AsType[*net.OpError](err)
		switch {
		case err == nil:
			return l, nil
		case errors.Is(err, nats.ErrAuthorization):
			return nil, fmt.Errorf("the NATS server at %v refused the credentials: is the token missing or wrong?", access)
		case !unreachable && !errors.Is(err, nats.ErrNoServers):
			return nil, fmt.Errorf("cannot connect to the NATS server at %v: %w", access, err)
		case attempt == 0:
			waiting()
		}
		if !pause(ctx, retryInterval) {
			return nil, ctx.Err()
		}
	}
}

func (l *connection) connect(name string) (err error) {
	options := []nats.Option{
		nats.Name(name), nats.MaxReconnects(-1), nats.ReconnectWait(retryInterval), nats.PingInterval(requestTimeout),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { l.noteRefusal(err) }),
	}
	if l.access.Token != "" && !strings.Contains(l.access.URL, "@") {
		options = append(options, nats.Token(l.access.Token))
	}
	if l.access.CAFile != "" {
		options = append(options, nats.RootCAs(l.access.CAFile))
	}
	if l.conn, err = nats.Connect(l.access.url(), options...); err != nil {
		return err
	}
	l.clustered = l.conn.ConnectedClusterName() != ""
	l.conn.SetClosedHandler(func(*nats.Conn) { close(l.closed) })
	l.js, err = jetstream.New(l.conn, jetstream.WithDefaultTimeout(requestTimeout), jetstream.WithPublishAsyncTimeout(3*requestTimeout))
	return err
}

func (l *connection) closedError() error {
	return fmt.Errorf("the NATS server at %v ended the connection: %w", l.access, errors.Join(l.conn.LastError(), nats.ErrConnectionClosed))
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// repeat calls do after every interval, until ctx ends or stop is called.
func repeat(ctx context.Context, interval time.Duration, do func()) (stop func()) {
	var running sync.WaitGroup
	ctx, cancel := context.WithCancel(ctx)
	running.Go(func() {
		for pause(ctx, interval) {
			do()
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}
