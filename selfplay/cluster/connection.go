package cluster

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync"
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

// queue is a JetStream work queue, in which each run has a subject and a consumer.
type queue struct{ stream, prefix string }

var (
	jobs    = queue{"ALQUERQUE_JOBS", "alquerque.jobs."}
	results = queue{"ALQUERQUE_RESULTS", "alquerque.results."}
)

const (
	announceSubject = "alquerque.call"
	bucket          = "ALQUERQUE"
	// objectHeader names the object that holds a large message's content.
	objectHeader = "Alquerque-Object"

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
}

// dial tries until a server answers or ctx ends, and calls waiting after the first failure.
func dial(ctx context.Context, access Access, name string, waiting func()) (*connection, error) {
	if err := access.check(); err != nil {
		return nil, err
	}
	l := &connection{access: access, closed: make(chan struct{})}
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
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}), // or the client would print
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

// declare makes the queues and the object store, unless someone has.
func (l *connection) declare(ctx context.Context) error {
	var err error
	for _, q := range []queue{jobs, results} {
		if _, err = l.js.Stream(ctx, q.stream); errors.Is(err, jetstream.ErrStreamNotFound) {
			_, err = l.js.CreateStream(ctx, jetstream.StreamConfig{
				Name: q.stream, Subjects: []string{q.prefix + "*"}, Retention: jetstream.WorkQueuePolicy, MaxAge: expiry,
			})
		}
		if err != nil {
			break
		}
	}
	if err == nil {
		if _, err = l.js.ObjectStore(ctx, bucket); errors.Is(err, jetstream.ErrBucketNotFound) {
			_, err = l.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket, TTL: expiry})
		}
	}
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return fmt.Errorf("the NATS server at %v has no JetStream: start it with -js", l.access)
	} else if err != nil {
		return fmt.Errorf("cannot set up the queues at %v: %w", l.access, err)
	}
	return nil
}

// objects is the part of the object store that belongs to a run.
type objects struct {
	store jetstream.ObjectStore
	run   string
	// maxPayload is the most that a message may hold.
	maxPayload int
}

func (l *connection) objects(ctx context.Context, run string) (objects, error) {
	const headerRoom = 1024
	store, err := l.js.ObjectStore(ctx, bucket)
	return objects{store, run, int(l.conn.MaxPayload()) - headerRoom}, err
}

func (o objects) put(ctx context.Context, name string, content []byte) error {
	const maxChunkSize = 128 << 10
	meta := jetstream.ObjectMeta{Name: o.run + "/" + name, Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(o.maxPayload, maxChunkSize))}}
	_, err := o.store.Put(ctx, meta, bytes.NewReader(content))
	return err
}

func (o objects) get(ctx context.Context, name string) ([]byte, error) {
	const downloadTimeout = 5 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	return o.store.GetBytes(ctx, o.run+"/"+name)
}

// remove ignores errors, because what it fails to remove expires.
func (o objects) remove(ctx context.Context, name string) { _ = o.store.Delete(ctx, o.run+"/"+name) }

// pack returns a message for a queue, with content in it or, if that is too
// large, in the object store.
func (o objects) pack(ctx context.Context, q queue, content []byte) (*nats.Msg, error) {
	message := &nats.Msg{Subject: q.prefix + o.run}
	if len(content) <= o.maxPayload {
		message.Data = content
		return message, nil
	}
	name := rand.Text()
	message.Header = nats.Header{objectHeader: {name}}
	return message, o.put(ctx, name, content)
}

func (o objects) unpack(ctx context.Context, message jetstream.Msg) ([]byte, error) {
	if name := message.Headers().Get(objectHeader); name != "" {
		return o.get(ctx, name)
	}
	return message.Data(), nil
}

// acknowledge takes a message off its queue, and its content out of the store.
func (o objects) acknowledge(ctx context.Context, message jetstream.Msg) {
	name := message.Headers().Get(objectHeader)
	if name == "" {
		_ = message.Ack() // If this is lost, the message comes again and counts once.
	} else if message.DoubleAck(ctx) == nil {
		o.remove(ctx, name)
	}
}
