// Package serve is the web server of "alquerque serve": an embedded page, and the
// routes through which it plays, analyses and browses games. docs/reference/browser.md
// describes the routes.
package serve

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"net"
	"net/http"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"

	"alquerque/cmd/internal/serve/rooms"
	"alquerque/internal/progress"
	"alquerque/solver"
)

// Limits that no option changes.
const (
	maxBodyBytes   = 256 << 10
	maxHeaderBytes = 16 << 10
	// maxWaiting bounds the requests that wait for a game to change, and
	// longestWait how long each does.
	maxWaiting  = 4096
	longestWait = 25 * time.Second
	// transferTime is how long a request may take to arrive.
	transferTime = 30 * time.Second
)

// DefaultSolveTime is the default of Options.SolveTime.
const DefaultSolveTime = 3 * time.Second

// Options configures a Server.
type Options struct {
	rooms.Options
	// Tables, which may be nil, and SolveTime are for the proofs of one analysis.
	Tables    *solver.Tables
	SolveTime time.Duration
	// Dataset, unless empty, is the folder of the games to browse.
	Dataset string
	// Progress is told how many of them have been read.
	Progress progress.Func
	// Hosts lists the names that are answered besides localhost and the server's own address.
	Hosts []string
}

// Server is an HTTP handler that is safe for concurrent use.
type Server struct {
	http.Handler
	options Options
	lobby   *rooms.Lobby
	// reviewers work on whole games, so that stepping through one does not wait for them.
	analysts, reviewers *analysts
	index               *datasetIndex // nil without a dataset
	waiting             *semaphore.Weighted
}

//go:embed web
var embedded embed.FS

// New returns a server, which must be closed.
func New(ctx context.Context, options Options) (*Server, error) {
	hosts, err := newHosts(options.Hosts)
	if err != nil {
		return nil, err
	}
	lobby, err := rooms.Open(ctx, options.Options)
	if err != nil {
		return nil, err
	}
	options.Options, options.SolveTime = lobby.Options(), cmp.Or(options.SolveTime, DefaultSolveTime)
	s := &Server{
		options: options, lobby: lobby, waiting: semaphore.NewWeighted(maxWaiting),
		analysts: newAnalysts(options), reviewers: newAnalysts(options),
	}
	if options.Dataset != "" {
		s.index = &datasetIndex{dir: options.Dataset, rules: options.Rules}
		if _, err := s.index.refresh(ctx, options.Progress); err != nil {
			return nil, errors.Join(err, lobby.Close())
		}
	}
	s.Handler = hosts.guard(s.routes())
	return s, nil
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /api/server", answer(s.describe))
	mux.Handle("POST /api/games", accept(s.createGame))
	mux.Handle("GET /api/games/{id}", answer(s.watchGame))
	mux.Handle("POST /api/games/{id}/seat", accept(s.takeSeat))
	mux.Handle("POST /api/games/{id}/actions", accept(s.act))
	mux.Handle("GET /api/games/{id}/pdn", download(s.liveGame))
	mux.Handle("GET /api/games/{id}/record", show(s.liveGame))
	mux.Handle("POST /api/seats", accept(s.listSeats))
	mux.Handle("POST /api/pick", accept(s.pick))
	mux.Handle("POST /api/read", answer(s.readGames))
	mux.Handle("POST /api/replay", accept(s.replay))
	mux.Handle("POST /api/pdn", route(s.downloadSent))
	mux.Handle("POST /api/analysis", accept(s.analyse))
	mux.Handle("POST /api/review", accept(s.review))
	mux.Handle("GET /api/dataset/games", answer(s.listStored))
	mux.Handle("GET /api/dataset/games/{n}", show(s.storedGame))
	mux.Handle("GET /api/dataset/games/{n}/pdn", download(s.storedGame))
	mux.Handle("/api/", route(unknownRoute))
	mux.Handle("/", route(pageFile))
	return mux
}

// Serve answers requests until ctx ends, and then lets those in progress finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	// Go looks at the network only every 10 ms while all its threads compute. With
	// threads to spare, the system wakes one as soon as a move arrives.
	if threads := 2*s.options.Workers + 2; runtime.GOMAXPROCS(0) < threads {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	}
	server := &http.Server{
		Handler: s, MaxHeaderBytes: maxHeaderBytes, IdleTimeout: 2 * time.Minute,
		ReadTimeout: transferTime, WriteTimeout: 2*transferTime + longestWait + 2*maxQueued*s.options.SolveTime,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	closing, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if server.Shutdown(closing) != nil {
		return server.Close()
	}
	return nil
}

// Close stops the bots and analyses, and saves the games. The tables are then free.
func (s *Server) Close() error {
	s.analysts.close()
	s.reviewers.close()
	return s.lobby.Close()
}
