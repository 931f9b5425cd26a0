package cluster

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"alquerque/internal/testkit"
)

// starter runs a server with a configuration, until the test ends or stop is called.
type starter func(t *testing.T, config string) (access Access, stop func())

// startLibraryServer runs the server of go.mod, which is much newer than the
// system's, with this configuration.
func startLibraryServer(t *testing.T, config string) (access Access, stop func()) {
	options, err := server.ProcessConfigFile(testkit.File(t, "nats.conf", "listen: \"127.0.0.1:-1\"\n"+config))
	testkit.Check(t, err)
	options.NoSigs, options.NoLog = true, true
	s, err := server.NewServer(options)
	testkit.Check(t, err)
	s.Start()
	stop = func() {
		s.Shutdown()
		s.WaitForShutdown()
	}
	t.Cleanup(stop)
	if !s.ReadyForConnections(expiry) {
		t.Fatal("the server did not start")
	}
	return Access{URL: s.ClientURL()}, stop
}

// sharedServer is a configuration in which ann has these permissions and limits,
// bob has the limits alone, and cat may do all but change a stream.
type sharedServer struct{ server, jetStream, account, permissions string }

func (s sharedServer) start(t *testing.T, start starter) (ann, bob Access) {
	access, _ := start(t, fmt.Sprintf(`%s
		jetstream { store_dir: %q, limits { %s } }
		authorization { timeout: 600 }
		accounts { A {
			jetstream { %s }
			users [{ user: bob, password: pw }, { user: ann, password: pw
				%s
			}, { user: cat, password: pw, permissions { publish { deny: "$JS.API.STREAM.UPDATE.*" } } }]
		}}`, s.server, t.TempDir(), s.jetStream, s.account, s.permissions))
	as := func(user string) Access { return Access{URL: strings.Replace(access.URL, "//", "//"+user+":pw@", 1)} }
	return as("ann"), as("bob")
}

func documentedPermissions(t *testing.T) string {
	manual, err := os.ReadFile("../../docs/examples/nats/permissions.conf")
	testkit.Check(t, err)
	block := regexp.MustCompile(`(?ms)^permissions \{.*?^\}`).Find(manual)
	if block == nil {
		t.Fatal("the manual lists no permissions")
	}
	return string(block)
}

// permissionsWithout returns those of the manual, less the lines that hold text.
func permissionsWithout(t *testing.T, text string) string {
	return regexp.MustCompile(`(?m)^.*`+regexp.QuoteMeta(text)+`.*\n`).ReplaceAllString(documentedPermissions(t), "")
}

func TestDocumentedPermissionsSufficeWithinTightLimits(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	withNewSubjects := func(t *testing.T, config string) (Access, func()) {
		return startLibraryServer(t, "feature_flags { js_ack_fc_v2: true }\n"+config)
	}
	for name, start := range map[string]starter{"installed": startKillableServer, "library": withNewSubjects} {
		t.Run(name, func(t *testing.T) {
			ann, _ := sharedServer{
				server:      "max_payload: 4096",
				jetStream:   "max_request_batch: 2, max_ack_pending: 5, duplicate_window: 1s",
				account:     "max_bytes_required: true, max_file: 40MB, disk_max_stream_bytes: 5MB, max_mem: 0, max_streams: 3, max_ack_pending: 4",
				permissions: documentedPermissions(t),
			}.start(t, start)
			startWorker(t, WorkOptions{Server: ann})
			runner := connect(t, ann, nil)
			playsLikeLocal(t, runner, withOwnWeights(t), 8, nil)
			playsLikeLocal(t, runner, setupOf(t, "random", "random"), 400, nil)
			// An object this large is sent under flow control, which has subjects of its own.
			store, err := runner.connection.objects(t.Context(), "RUN")
			testkit.Check(t, err)
			testkit.Check(t, store.put(t.Context(), "large", make([]byte, 3<<20)))
			testkit.Check(t, runner.connection.unlessRefused(t.Context(), func(ctx context.Context) error {
				_, err := store.get(ctx, "large")
				return err
			}))
			testkit.Check(t, runner.connection.conn.Flush())
			testkit.Check(t, runner.connection.conn.LastError())
		})
	}
}

func TestRefusalsAreNamed(t *testing.T) {
	testkit.Slow(t)
	t.Parallel()
	for want, shared := range map[string]sharedServer{
		`Publish to "$JS.API.STREAM.INFO.ALQUERQUE_JOBS"`:      {permissions: permissionsWithout(t, "$JS.API.STREAM")},
		`Publish to "$JS.API.CONSUMER.CREATE.ALQUERQUE_`:       {permissions: permissionsWithout(t, "$JS.API.CONSUMER")},
		`Publish to "$JS.API.CONSUMER.MSG.NEXT.ALQUERQUE_RESU`: {permissions: permissionsWithout(t, "MSG.NEXT")},
		`Publish to "$O.ALQUERQUE.`:                            {permissions: permissionsWithout(t, "$O.")},
		`Publish to "alquerque.`:                               {permissions: permissionsWithout(t, "alquerque.>")},
		`Subscription to "_INBOX.`:                             {permissions: `permissions { subscribe: "alquerque.>" }`},
		"max_subscriptions":                                    {server: "max_subscriptions: 1"},
		"maximum number of streams":                            {account: "max_streams: 2"},
		"insufficient storage":                                 {account: "max_bytes_required: true, max_file: 1000"},
		"resource limits exceeded":                             {account: "max_file: 100"},
	} {
		ann, _ := shared.start(t, startLibraryServer)
		runner, err := Connect(t.Context(), ConnectOptions{Server: ann})
		if err == nil {
			_, err = play(t.Context(), runner, withOwnWeights(t), 2, nil)
			runner.Close()
		}
		wantError(t, err, want)
	}
}

func TestLimitOnConsumersIsNamed(t *testing.T) {
	t.Parallel()
	ann, _ := sharedServer{account: "max_consumers: 1"}.start(t, startLibraryServer)
	runner := connect(t, ann, nil)
	_, err := (&run{Runner: runner, name: "OTHER"}).consumer(t.Context(), jobs)
	testkit.Check(t, err)
	_, err = play(t.Context(), runner, setupOf(t, "random", "random"), 2, nil)
	wantError(t, err, "maximum consumers limit")
}

func TestRefusedWorkerEndsAndTellsTheRun(t *testing.T) {
	t.Parallel()
	ann, _ := sharedServer{permissions: `permissions { subscribe: "_INBOX.>" }`}.start(t, startLibraryServer)
	wantError(t, Work(t.Context(), WorkOptions{Server: ann}), `Subscription to "alquerque.call"`)

	const want = `Publish to "$JS.API.CONSUMER.MSG.NEXT.ALQUERQUE_JOBS.`
	ann, bob := sharedServer{permissions: permissionsWithout(t, "MSG.NEXT")}.start(t, startLibraryServer)
	ended := make(chan error, 1)
	go func() { ended <- Work(t.Context(), WorkOptions{Server: ann, Workers: 1}) }()
	_, err := play(t.Context(), connect(t, bob, nil), setupOf(t, "random", "random"), 2, nil)
	wantError(t, err, want)
	wantError(t, <-ended, want)
}
