package cluster

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"alquerque/internal/testkit"
)

// threeNodes is a cluster of real servers, whose user has the manual's permissions.
type threeNodes struct {
	access Access
	// admin may do anything.
	admin Access
	stop  map[string]func()
}

func startThreeNodes(t *testing.T, start starter) threeNodes {
	var addresses, routes, urls []string
	var reserved []net.Listener
	for range 3 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		testkit.Check(t, err)
		reserved, addresses = append(reserved, listener), append(addresses, listener.Addr().String())
		routes = append(routes, fmt.Sprintf(`"nats://%v"`, listener.Addr()))
	}
	nodes := threeNodes{stop: map[string]func(){}}
	for i, address := range addresses {
		name := fmt.Sprint("node", i)
		ann, bob := sharedServer{
			server:      fmt.Sprintf("server_name: %s\ncluster { name: three, listen: %q, routes: [%s] }", name, address, strings.Join(routes, ",")),
			permissions: documentedPermissions(t),
		}.start(t, func(t *testing.T, config string) (access Access, stop func()) {
			reserved[i].Close()
			access, nodes.stop[name] = start(t, config)
			return access, nodes.stop[name]
		})
		urls, nodes.admin = append(urls, ann.URL), bob
	}
	nodes.access = Access{URL: strings.Join(urls, ",")}
	return nodes
}

// declareSingleCopies makes the streams as if a node had been down, with one copy each.
func declareSingleCopies(t *testing.T, access Access) *connection {
	l, err := dial(t.Context(), access, "admin", func() {})
	testkit.Check(t, err)
	t.Cleanup(l.conn.Close)
	// A cluster that has just started has no leader, and then knows only some of its nodes.
	once := func(create func(context.Context) error) {
		for {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			err := create(ctx)
			cancel()
			if err == nil {
				return
			}
			pause(t.Context(), retryInterval/5)
		}
	}
	once(func(ctx context.Context) error {
		_, err := l.js.CreateStream(ctx, jetstream.StreamConfig{Name: "ALL_NODES_ARE_KNOWN", Replicas: replicas})
		return err
	})
	for _, q := range []queue{jobs, results} {
		once(func(ctx context.Context) error {
			_, err := l.js.CreateStream(ctx, jetstream.StreamConfig{
				Name: q.stream, Subjects: []string{q.prefix + "*"}, Retention: jetstream.WorkQueuePolicy, MaxAge: expiry,
			})
			return err
		})
	}
	once(func(ctx context.Context) error {
		_, err := l.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket, TTL: expiry})
		return err
	})
	return l
}

func infoOf(t *testing.T, l *connection, name string) *jetstream.StreamInfo {
	var found jetstream.Stream
	testkit.Check(t, l.persist(t.Context(), endlessly, func(ctx context.Context) (err error) {
		found, err = l.js.Stream(ctx, name)
		return err
	}))
	return found.CachedInfo()
}

func TestRunsOutliveTheNodeThatHeldTheFirstCopy(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	nodes := startThreeNodes(t, startKillableServer)
	l := declareSingleCopies(t, nodes.admin)
	holder := infoOf(t, l, jobs.stream).Cluster.Leader
	startWorker(t, WorkOptions{Server: nodes.access})
	// On a very busy machine, the copies may not be made in time at the first try.
	var runner *Runner
	for tries, copied := 0, false; !copied && tries < 10; tries++ {
		copied = true
		runner = connect(t, nodes.access, func(notice string) { copied = copied && !strings.Contains(notice, "one node only") })
	}
	for _, s := range l.streams() {
		if got := infoOf(t, l, s.name).Config.Replicas; got != replicas {
			t.Fatalf("%s has %d replicas", s.name, got)
		}
	}
	var newRun sync.WaitGroup
	defer newRun.Wait()
	playsLikeLocal(t, runner, withOwnWeights(t), 60, func(id int64) {
		if id == 10 {
			nodes.stop[holder]()
			newRun.Go(func() {
				t.Run("new run", func(t *testing.T) { playsLikeLocal(t, connect(t, nodes.access, nil), withOwnWeights(t), 4, nil) })
			})
		}
	})
}

func TestRunStartsThoughTheOnlyCopyIsOnALostNode(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	nodes := startThreeNodes(t, startLibraryServer)
	l := declareSingleCopies(t, nodes.admin)

	// A user who may not add copies is told so, and is not stopped.
	var notices string
	cat := connect(t, Access{URL: strings.Replace(nodes.admin.URL, "bob", "cat", 1)}, func(notice string) { notices += notice })
	if !strings.Contains(notices, "$JS.API.STREAM.UPDATE.") || cat.connection.refused.Err() != nil {
		t.Errorf("the notices are %q, and the refusal %v", notices, context.Cause(cat.connection.refused))
	}

	nodes.stop[infoOf(t, l, jobs.stream).Cluster.Leader]()
	startWorker(t, WorkOptions{Server: nodes.access})
	playsLikeLocal(t, connect(t, nodes.access, nil), withOwnWeights(t), 4, nil)
}
