package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// queue is a JetStream work queue, in which each run has a subject and a consumer.
type queue struct{ stream, prefix string }

var (
	jobs    = queue{"ALQUERQUE_JOBS", "alquerque.jobs."}
	results = queue{"ALQUERQUE_RESULTS", "alquerque.results."}
)

const (
	bucket       = "ALQUERQUE"
	bucketStream = "OBJ_" + bucket

	// replicas is the fewest copies of a stream that outlive the loss of any one node.
	replicas = 3
	// maxStreamBytes is a stream's size where a server demands one. It holds the
	// outcomes in flight of over a thousand cores.
	maxStreamBytes = 256 << 20
)

// stream is one of the streams that runs need.
type stream struct {
	name string
	// create takes a maxBytes of zero for no limit.
	create func(ctx context.Context, replicas int, maxBytes int64) error
}

func (l *connection) streams() []stream {
	of := func(q queue) stream {
		return stream{q.stream, func(ctx context.Context, replicas int, maxBytes int64) error {
			_, err := l.js.CreateStream(ctx, jetstream.StreamConfig{
				Name: q.stream, Subjects: []string{q.prefix + "*"}, Retention: jetstream.WorkQueuePolicy,
				MaxAge: expiry, Replicas: replicas, MaxBytes: maxBytes,
				Discard: jetstream.DiscardNew, // or a full queue would drop batches in silence
			})
			return err
		}}
	}
	return []stream{of(jobs), of(results), {bucketStream, func(ctx context.Context, replicas int, maxBytes int64) error {
		_, err := l.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket, TTL: expiry, Replicas: replicas, MaxBytes: maxBytes})
		return err
	}}}
}

// declare makes the queues and the object store, unless someone has.
func (l *connection) declare(ctx context.Context) error {
	for _, s := range l.streams() {
		err := l.declareStream(ctx, s)
		if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) {
			return fmt.Errorf("the NATS server at %v has no JetStream: start it with -js", l.access)
		} else if errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
			return fmt.Errorf("the NATS server at %v has no JetStream for this user's account", l.access)
		} else if err != nil {
			return fmt.Errorf("cannot set up the stream %s at %v: %w", s.name, l.access, err)
		}
	}
	return nil
}

func (l *connection) declareStream(ctx context.Context, s stream) error {
	err := l.persist(ctx, fewTries, func(ctx context.Context) error {
		_, err := l.js.Stream(ctx, s.name)
		return err
	})
	if hasCode(err, codeStreamOffline) {
		// Its only node is gone. It holds nothing that a run cannot send again.
		if err := l.js.DeleteStream(ctx, s.name); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
			return err
		}
	} else if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	if err = l.create(ctx, s, replicas); err != nil && !l.unavailable(err) {
		err = l.create(ctx, s, 1) // There is one server, a node is down, or the account allows no more.
	}
	return err
}

func (l *connection) create(ctx context.Context, s stream, replicas int) error {
	err := s.create(ctx, replicas, 0)
	if hasCode(err, codeMaxBytesRequired) {
		var account *jetstream.AccountInfo
		if account, err = l.js.AccountInfo(ctx); err == nil {
			err = s.create(ctx, replicas, streamSize(account, replicas))
		}
	}
	if hasCode(err, jetstream.JSErrCodeStreamNameInUse) || errors.Is(err, jetstream.ErrBucketExists) {
		return nil // Another submitter was first.
	}
	return err
}

// streamSize is small enough for our three streams to leave half of an account's free storage.
func streamSize(account *jetstream.AccountInfo, copies int) int64 {
	tier, tiered := account.Tiers[fmt.Sprint("R", copies)]
	if !tiered {
		tier = account.Tier
	}
	size := int64(maxStreamBytes)
	if most := tier.Limits.StoreMaxStreamBytes; most > 0 {
		size = min(size, most)
	}
	if tier.Limits.MaxStore > 0 {
		free := tier.Limits.MaxStore - int64(max(tier.Store, tier.ReservedStore))
		size = min(size, free/int64(2*3*copies))
	}
	const least = 1 << 20 // If there is less room, the server says so.
	return max(size, least)
}

// replicate gives more copies to the streams of a cluster that have too few, because
// they were made while a node was down. Runs work without, so a refused permission
// is no more than its error. Nothing else may be using l.
func (l *connection) replicate(ctx context.Context) error {
	ctx, refuse := context.WithCancelCause(ctx)
	defer refuse(nil)
	usual := l.onRefusal.Swap(&refuse)
	defer l.onRefusal.Store(usual)
	var grown []jetstream.Stream
	for _, s := range l.streams() {
		found, err := l.js.Stream(ctx, s.name)
		if err == nil {
			info := found.CachedInfo()
			if info.Cluster == nil || info.Cluster.Name == "" || info.Config.Replicas >= replicas {
				continue
			}
			info.Config.Replicas = replicas
			found, err = l.js.UpdateStream(ctx, info.Config)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if hasCode(err, codeNotClustered) {
			return nil
		} else if err != nil {
			return err
		}
		grown = append(grown, found)
	}
	// A new copy counts only once it has caught up.
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	for _, s := range grown {
		for !isCopied(ctx, s) {
			if !pause(ctx, retryInterval/5) {
				return errors.New("a node is down or slow")
			}
		}
	}
	return nil
}

func isCopied(ctx context.Context, s jetstream.Stream) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	info, err := s.Info(ctx)
	if err != nil || info.Cluster == nil {
		return false
	}
	copies := 1 // the leader's
	for _, peer := range info.Cluster.Replicas {
		if peer.Current {
			copies++
		}
	}
	return copies >= replicas
}
