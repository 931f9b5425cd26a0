package serve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"alquerque/cmd/internal/serve/rooms"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

// site is a running server on a loopback port of its own.
type site struct {
	*Server
	url    string
	client *http.Client
	stop   func()
}

func start(t testing.TB, options Options) *site { return startAt(t, "127.0.0.1:0", options) }

func startAt(t testing.TB, address string, options Options) *site {
	t.Helper()
	listener, err := Listen(address)
	testkit.Check(t, err)
	options.Workers = max(1, options.Workers)
	options.ThinkTime = cmp.Or(options.ThinkTime, time.Hour) // A slow machine must not cut a search short.
	server, err := New(t.Context(), options)
	testkit.Check(t, err)
	server.analysts.searchTime = time.Hour
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- server.Serve(ctx, listener) }()
	s := &site{Server: server, url: listener.URLs()[0], client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1000}}}
	s.stop = sync.OnceFunc(func() {
		s.client.CloseIdleConnections()
		cancel()
		testkit.Check(t, <-served)
		testkit.Check(t, server.Close())
	})
	t.Cleanup(s.stop)
	return s
}

// restart stops a server, and starts another at its address.
func restart(t testing.TB, s *site, options Options) *site {
	s.stop()
	return startAt(t, strings.Trim(strings.TrimPrefix(s.url, "http:"), "/"), options)
}

func specs(t testing.TB, texts ...string) (list []bot.Spec) {
	t.Helper()
	for _, text := range texts {
		spec, err := bot.Parse(text)
		testkit.Check(t, err)
		list = append(list, spec)
	}
	return list
}

// request makes a POST if there is a body, and otherwise a GET.
func (s *site) request(ctx context.Context, route string, token rooms.Token, body string) *http.Request {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, s.url+route, strings.NewReader(body))
	if err != nil {
		panic(err)
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+string(token))
	}
	return request
}

func (s *site) send(request *http.Request) (status int, body []byte, err error) {
	response, err := s.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, body, err
}

func try[Out any](ctx context.Context, s *site, route string, token rooms.Token, body string) (out Out, err error) {
	status, text, err := s.send(s.request(ctx, route, token, body))
	if err != nil {
		return out, err
	} else if status != http.StatusOK {
		return out, fmt.Errorf("%s: status %d: %s", route, status, bytes.TrimSpace(text))
	}
	return out, json.Unmarshal(text, &out)
}

func call[Out any](t testing.TB, s *site, route string, token rooms.Token, body string) Out {
	t.Helper()
	out, err := try[Out](t.Context(), s, route, token, body)
	testkit.Check(t, err)
	return out
}

// expect checks an answer's status and a part of its text.
func (s *site) expect(t testing.TB, request *http.Request, wantStatus int, want string) {
	t.Helper()
	status, text, err := s.send(request)
	testkit.Check(t, err)
	if status != wantStatus || !bytes.Contains(text, []byte(want)) {
		t.Errorf("%s %s: got %d %.300s, want %d with %q", request.Method, request.URL.Path, status, text, wantStatus, want)
	}
}
