package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// objectHeader names the object that holds a large message's content.
const objectHeader = "Alquerque-Object"

// objects is the part of the object store that belongs to a run.
type objects struct {
	connection *connection
	store      jetstream.ObjectStore
	run        string
	// maxPayload is the most that a message may hold.
	maxPayload int
}

func (l *connection) objects(ctx context.Context, run string) (objects, error) {
	const headerRoom = 1024
	var store jetstream.ObjectStore
	err := l.persist(ctx, fewTries, func(ctx context.Context) (err error) {
		store, err = l.js.ObjectStore(ctx, bucket)
		return err
	})
	return objects{l, store, run, int(l.conn.MaxPayload()) - headerRoom}, err
}

func (o objects) put(ctx context.Context, name string, content []byte) error {
	const maxChunkSize = 128 << 10
	meta := jetstream.ObjectMeta{Name: o.run + "/" + name, Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(o.maxPayload, maxChunkSize))}}
	_, err := o.store.Put(ctx, meta, bytes.NewReader(content))
	return err
}

func (o objects) get(ctx context.Context, name string) (content []byte, err error) {
	const downloadTimeout, downloadTries = 5 * time.Minute, 2 * fewTries
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	download := func(ctx context.Context) error {
		content, err = o.store.GetBytes(ctx, o.run+"/"+name)
		return err
	}
	err = o.connection.persist(ctx, downloadTries, download)
	if o.connection.clustered && errors.Is(err, jetstream.ErrObjectNotFound) && pause(ctx, retryInterval) {
		err = o.connection.persist(ctx, downloadTries, download) // The node that answered may have been behind.
	}
	return content, err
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
