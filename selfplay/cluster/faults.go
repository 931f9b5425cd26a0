package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// JetStream's errors that the client has no names for.
const (
	codeNoLeader         jetstream.ErrorCode = 10008
	codeNotLeader        jetstream.ErrorCode = 10009
	codeNotClustered     jetstream.ErrorCode = 10074
	codeMaxBytesRequired jetstream.ErrorCode = 10113
	codeStreamOffline    jetstream.ErrorCode = 10118
	codeConsumerOffline  jetstream.ErrorCode = 10119
)

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, refusal.ErrorCode)
}

// unavailable reports whether err is what a cluster gives between losing a node
// and electing new leaders. Waiting cures that, where it does not cure a refusal.
func (l *connection) unavailable(err error) bool {
	silence := []error{context.DeadlineExceeded, nats.ErrTimeout, nats.ErrNoResponders, nats.ErrDisconnected,
		jetstream.ErrNoStreamResponse, jetstream.ErrAsyncPublishTimeout, jetstream.ErrTooManyStalledMsgs}
	return hasCode(err, codeNoLeader, codeNotLeader, codeStreamOffline, codeConsumerOffline) ||
		l.clustered && slices.ContainsFunc(silence, func(kind error) bool { return errors.Is(err, kind) })
}

// persist repeats a request while a cluster is unavailable, up to a number of tries.
// The first try is short, because what was sent to a lost node is never answered.
// Later ones are longer, for slow networks and large objects.
func (l *connection) persist(ctx context.Context, tries int, request func(context.Context) error) error {
	const first, longest = 2 * time.Second, 5 * time.Minute
	if !l.clustered {
		return request(ctx)
	}
	for timeout := first; ; tries-- {
		trying, cancel := context.WithTimeout(ctx, timeout)
		err := request(trying)
		if trying.Err() != nil {
			timeout = min(2*timeout, longest)
		}
		cancel()
		if tries == 1 || !l.unavailable(err) || !pause(ctx, retryInterval) {
			return err
		}
	}
}

// Numbers of tries for persist.
const (
	fewTries  = 3 // These outlast most elections.
	endlessly = -1
)

// noteRefusal takes the errors that a server sends apart from any request. The
// request that caused one would only time out.
func (l *connection) noteRefusal(err error) {
	switch refuse := *l.onRefusal.Load(); {
	case errors.Is(err, nats.ErrPermissionViolation):
		refuse(fmt.Errorf("the NATS server at %v refused a permission (docs/examples/nats/permissions.conf lists those needed): %w", l.access, err))
	case errors.Is(err, nats.ErrMaxSubscriptionsExceeded):
		refuse(fmt.Errorf("the NATS server at %v allows too few subscriptions (max_subscriptions): %w", l.access, err))
	}
}

// unlessRefused does work, but ends it and returns the cause as soon as the server
// refuses something.
func (l *connection) unlessRefused(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.refused, cancel)()
	err := work(ctx)
	if refusal := context.Cause(l.refused); refusal != nil && err != nil {
		return refusal
	}
	return err
}
