package serve

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"alquerque/cmd/internal/board"
	"alquerque/cmd/internal/serve/rooms"
	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/game"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/solver"
)

// Every request goes to the test's own server; only its headers differ.
func TestOtherHostsAndOriginsAreRefused(t *testing.T) {
	s := start(t, Options{Hosts: []string{"Games.Example"}})
	own := strings.TrimSuffix(s.url, "/")
	for _, c := range []struct{ route, host, origin, site, mode, refusal string }{
		{route: "api/server"},
		{route: "api/server", host: "localhost:9000"},
		{route: "api/server", host: "[::1]:9000"},
		{route: "api/server", host: "games.example.", origin: "https://games.example."},
		{route: "api/server", origin: own, site: "same-origin"},
		{route: "", site: "cross-site", mode: "navigate"},
		{route: "", host: "other.example", refusal: "--allow-host"},
		{route: "api/server", host: "localhost.example", refusal: "--allow-host"},
		{route: "api/server", host: "192.0.2.1", refusal: "--allow-host"},
		{route: "api/server", origin: "http://other.example", refusal: "other origins"},
		{route: "api/server", origin: "http://127.0.0.1", refusal: "other origins"},
		{route: "api/server", origin: "null", refusal: "other origins"},
		{route: "api/server", site: "same-site", mode: "no-cors", refusal: "other origins"},
		{route: "api/server", site: "cross-site", mode: "navigate", refusal: "other origins"},
	} {
		request := s.request(t.Context(), c.route, "", "")
		request.Host = c.host
		for name, value := range map[string]string{"Origin": c.origin, "Sec-Fetch-Site": c.site, "Sec-Fetch-Mode": c.mode} {
			if value != "" {
				request.Header.Set(name, value)
			}
		}
		status := http.StatusForbidden
		if c.refusal == "" {
			status = http.StatusOK
		}
		s.expect(t, request, status, c.refusal)
	}
	for _, name := range []string{"*", "http://games.example", "two words"} {
		if _, err := newHosts([]string{name}); err == nil {
			t.Errorf("%q was taken as a host name", name)
		}
	}
}

func TestBadRequestsGetClearRefusals(t *testing.T) {
	s := start(t, Options{Options: rooms.Options{Levels: specs(t, "random"), MaxRooms: 1}})
	room := call[rooms.State](t, s, "api/games", "", `{"mode":"room"}`)
	actions := "api/games/" + room.ID + "/actions"
	for _, c := range []struct {
		route, body string
		status      int
		want        string
	}{
		{"api/games", `{"mode":"room"}`, 503, "limit of 1 games"},
		{"api/games", `{"mode":"bot","bot":"ugi:cmd=./engine"}`, 400, "no bot named"},
		{"api/games", `{"mode":"bot","bot":"bot.toml"}`, 400, "accepted: random"},
		{"api/games", `{"mode":"room","side":"red"}`, 400, "is not a side"},
		{"api/games", `{"mode":"room","file":"x"}`, 400, "unknown field"},
		{"api/games", `{"mode":7}`, 400, "number does not fit"},
		{"api/games", `{"mode":"room"} {}`, 400, "more after"},
		{"api/games", strings.Repeat("[", 100_000), 400, "cannot be read"},
		{"api/games", strings.Repeat(" ", maxBodyBytes+1), 413, "limit of 256 KiB"},
		{"api/games/none", "", 404, "no such game"},
		{"api/games/" + room.ID + "?after=soon", "", 400, "whole number"},
		{actions, `{"action":"win"}`, 400, "is not an action"},
		{actions, `{"action":"move","move":"c2-c3"}`, 403, "You are watching"},
		{"api/pick", `{}`, 400, "lacks its"},
		{"api/pick", `{"point":"f6"}`, 400, "f6"},
		{"api/pick", `{"path":["a1"],"point":"a2"}`, 400, "no legal move goes on"},
		{"api/analysis", `{"fen":"bbb"}`, 400, "position cannot be read"},
		{"api/replay", `{"moves":["c2-c3","a3-a2"]}`, 400, "Ply 2: a3-a2 is not legal"},
		{"api/pdn", `{"result":"black","ending":"blocked"}`, 400, "contradicts the board"},
		{"api/pdn", `{"tried":["c2-c1"]}`, 400, "Ply 1"},
		{"api/pdn", `{"result":"draw","ending":"agreement","tried":["c2-c3"]}`, 400, "no place for a side line"},
		{"api/pdn", `{"annotations":[{"glyph":"} 1-0"}]}`, 400, "unknown glyph"},
		{"api/review", `{"opening_plies":1}`, 400, "the opening has 1 plies"},
		{"api/games/" + room.ID + "/pdn?round=2", "", 404, "Game 2 is not here"},
		{"api/read", "c2-c3\nc4-c3", 400, "Line 2"},
		{"api/read", "games.pdn", 400, "holds no games"},
		{"api/read", "[QuietLimit \"10\"]\n1. c2-c3 *", 400, "quiet limit of 10"},
		{"api/read", strings.Repeat("[Event \"x\"]\n1. c2-c3 *\n", maxPasted+1), 413, "limit of 500 games"},
		{"api/dataset/games", "", 404, "without --dataset"},
		{"api/nothing", "", 404, "no route"},
		{"server.go", "", 404, "no route"},
	} {
		s.expect(t, s.request(t.Context(), c.route, "", c.body), c.status, c.want)
	}
	unsized := s.request(t.Context(), "api/read", "", "x")
	unsized.ContentLength, unsized.Body = -1, io.NopCloser(strings.NewReader(strings.Repeat(" ", maxBodyBytes+1)))
	s.expect(t, unsized, 413, "limit of 256 KiB")
}

func TestFullQueuesAreRefusedAtOnce(t *testing.T) {
	s := start(t, Options{})
	room := call[rooms.State](t, s, "api/games", "", `{"mode":"room"}`)
	for s.waiting.TryAcquire(1) || s.analysts.queued.TryAcquire(1) {
	}
	s.expect(t, s.request(t.Context(), "api/games/"+room.ID+"?after=1", "", ""), 503, "limit of 4096 visitors")
	s.expect(t, s.request(t.Context(), "api/analysis", "", "{}"), 503, "limit of 8 analyses")
	call[rooms.State](t, s, "api/games/"+room.ID+"/actions", room.Token, `{"action":"move","move":"c2-c3"}`)
}

func TestPageLoadsNothingFromOutside(t *testing.T) {
	s := start(t, Options{})
	files, err := fs.ReadDir(embedded, "web")
	testkit.Check(t, err)
	shared, err := fs.ReadDir(board.Files(), ".")
	testkit.Check(t, err)
	for _, file := range append(files, shared...) {
		response, err := s.client.Get(s.url + file.Name())
		testkit.Check(t, err)
		text, err := io.ReadAll(response.Body)
		testkit.Check(t, err)
		response.Body.Close()
		if response.StatusCode != 200 || !strings.Contains(response.Header.Get("Content-Type"), "/") ||
			!strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "default-src 'self';") {
			t.Errorf("%s: status %d with the headers %v", file.Name(), response.StatusCode, response.Header)
		}
		if strings.Contains(strings.ReplaceAll(string(text), `"http://www.w3.org/2000/svg"`, ""), "://") || strings.Contains(string(text), "innerHTML") {
			t.Errorf("%s names another site, or treats text as markup", file.Name())
		}
	}
}

func TestAnalysisProvesOnlyWhenAsked(t *testing.T) {
	s := start(t, Options{SolveTime: time.Hour})
	// Two steps are left, and nothing is within reach.
	for prove, want := range map[bool]string{false: "{unknown [{unknown} {unknown} {unknown}]}", true: "{draw [{draw} {draw} {draw}]}"} {
		found := call[struct {
			Value solver.Value
			Moves []struct{ Value solver.Value }
		}](t, s, "api/analysis", "", fmt.Sprintf(`{"fen":"4w/5/5/5/b4 b 38","prove":%t}`, prove))
		if fmt.Sprint(found) != want {
			t.Errorf("with prove %t: %v, want %s", prove, found, want)
		}
	}
}

func (s *site) pdn(t *testing.T, route, body string) *datasets.Game {
	t.Helper()
	_, text, err := s.send(s.request(t.Context(), route, "", body))
	testkit.Check(t, err)
	return testgames.Collect(t, gamefile.Read(route, strings.NewReader(string(text)), gamefile.ReadOptions{}))[0]
}

func TestGamesDownloadAsPDN(t *testing.T) {
	s := start(t, Options{})
	room := call[rooms.State](t, s, "api/games", "", `{"mode":"shared","name":"A \"quoted\" name"}`)
	call[rooms.State](t, s, "api/games/"+room.ID+"/actions", room.Token, `{"action":"move","move":"C2-C3"}`)
	if g := s.pdn(t, "api/games/"+room.ID+"/pdn", ""); fmt.Sprint(g.Black, g.Moves, g.Result) != `A "quoted" name[c2-c3] unfinished` {
		t.Errorf("the game in progress reads %+v", g)
	}
	want := testgames.Random(game.Rules{}, 0)
	sent, err := json.Marshal(record{Moves: recordOf(want).Moves, Start: want.Start.String()})
	testkit.Check(t, err)
	if g := s.pdn(t, "api/pdn", string(sent)); !slices.Equal(g.Moves, want.Moves) || g.Result != want.Result {
		t.Errorf("the line reads %+v, want %+v", g, want)
	}
}

// namedGames returns games in which "old" and "new" take Black in turn, and "third" plays a few.
func namedGames(n int) []*datasets.Game {
	games := testgames.Many(n)
	for i, g := range games {
		g.Black, g.White = [...]string{"old", "new"}[i%2], [...]string{"new", "old"}[i%2]
		if i%7 == 0 {
			g.White = "third"
		}
	}
	return games
}

func TestDatasetIsFilteredPagedAndFollowed(t *testing.T) {
	games, settings := namedGames(160), datasets.Settings{Kind: "import"}
	dir := testgames.Store(t, settings, games[:100])
	s := start(t, Options{Dataset: dir})
	testgames.Extend(t, dir, settings, games[100:])
	for query, matches := range map[string]func(*datasets.Game) bool{
		"":               func(*datasets.Game) bool { return true },
		"bot=third":      func(g *datasets.Game) bool { return g.White == "third" },
		"result=white":   func(g *datasets.Game) bool { return g.Result == game.WhiteWins },
		"ending=blocked": func(g *datasets.Game) bool { return g.Ending == game.Blocked },
		"bot=old&result=won": func(g *datasets.Game) bool {
			return g.Black == "old" && g.Result == game.BlackWins || g.White == "old" && g.Result == game.WhiteWins
		},
		"bot=third&result=lost&ending=blocked": func(g *datasets.Game) bool {
			return g.White == "third" && g.Result == game.BlackWins && g.Ending == game.Blocked
		},
	} {
		var got, want []int64
		for _, g := range games {
			if matches(g) {
				want = append(want, g.ID)
			}
		}
		for offset := 0; offset < len(games); offset += pageGames {
			l := call[listing](t, s, fmt.Sprintf("api/dataset/games?%s&offset=%d", query, offset), "", "")
			if l.Total != len(games) || l.Matching != int64(len(want)) || fmt.Sprint(l.Bots) != "[new old third]" {
				t.Errorf("%s: %d of %d games by %v, want %d", query, l.Matching, l.Total, l.Bots, len(want))
			}
			for _, g := range l.Games {
				got = append(got, g.ID)
			}
		}
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", query, got, want)
		}
	}
	if g := s.pdn(t, "api/dataset/games/150/pdn", ""); g.ID != 150 || !slices.Equal(g.Moves, games[150].Moves) {
		t.Errorf("game 150 reads %+v", g)
	}
	s.expect(t, s.request(t.Context(), "api/dataset/games/160", "", ""), 404, "no game 160")
	s.expect(t, s.request(t.Context(), "api/dataset/games?result=won", "", ""), 400, "needs a bot")
}

// No body makes a route fail: it is answered or refused.
func FuzzBodies(f *testing.F) {
	routes := []string{"/api/pick", "/api/replay", "/api/pdn", "/api/read", "/api/games", "/api/seats", "/api/replay", "/api/pdn"}
	for i, body := range []string{
		`{"fen":"4w/5/1w3/w4/b3b b 0","path":["a1"],"point":"a3"}`, `{"moves":["c2-c3"]}`,
		`{"black":"x","result":"draw","ending":"agreement"}`, "1. c2-c3 c4xc2", `{"mode":"shared","side":"white","name":"x"}`,
		`{"seats":[{"id":"A","token":"B"}]}`, `{"partial":true,"opening_plies":3,"moves":["c2-c3","c4x"]}`,
		`{"moves":["c2-c3"],"tried":["d3-c3"],"tags":{"date":"x"}}`,
	} {
		f.Add(uint8(i), body)
	}
	s := start(f, Options{})
	f.Fuzz(func(t *testing.T, route uint8, body string) {
		answer := httptest.NewRecorder()
		s.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "http://localhost"+routes[int(route)%len(routes)], strings.NewReader(body)))
		if answer.Code == http.StatusInternalServerError {
			t.Error(answer.Body)
		}
	})
}
