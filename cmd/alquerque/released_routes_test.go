package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

// routeTour lists the statuses, media types and keys with which a server answers.
type routeTour struct {
	t    *testing.T
	url  string
	keys keyListing
}

// seatHeld is a game, and the token of a seat in it.
type seatHeld struct{ ID, Token string }

// ask sends a request for a route such as "GET /api/games/ID".
func (r routeTour) ask(seat seatHeld, route, body string) (answer seatHeld) {
	method, path, _ := strings.Cut(strings.Replace(route, "ID", seat.ID, 1), " /")
	request, err := http.NewRequestWithContext(r.t.Context(), method, r.url+path, strings.NewReader(body))
	testkit.Check(r.t, err)
	if seat.Token != "" {
		request.Header.Set("Authorization", "Bearer "+seat.Token)
	}
	response, err := http.DefaultClient.Do(request)
	testkit.Check(r.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	testkit.Check(r.t, err)
	source := fmt.Sprint(route, " ", response.StatusCode)
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	r.keys[source+": "+mediaType] = true
	if mediaType == "application/json" {
		r.keys.add(r.t, source, text)
		_ = json.Unmarshal(text, &answer) // only the state of a game has these
	}
	return answer
}

// act takes an action that must succeed.
func (r routeTour) act(seat seatHeld, action, more string) {
	if r.ask(seat, "POST /api/games/ID/actions", `{"action":"`+action+`"`+more+`}`).ID == "" {
		r.t.Errorf("the action %s%s is refused", action, more)
	}
}

func (r routeTour) play() {
	const fen = `"fen":"3ww/5/5/5/bb3 b 0"`
	var visitor seatHeld
	black := r.ask(visitor, "POST /api/games", `{"mode":"room","side":"black","name":"Ann",`+fen+`}`)
	white := r.ask(seatHeld{ID: black.ID}, "POST /api/games/ID/seat", `{"name":"Bob"}`)
	r.act(black, "move", `,"move":"a1-a2",`+fen)
	r.act(white, "rename", `,"name":"Ben"`)
	r.act(black, "offer-draw", "")
	r.act(white, "decline-draw", "")
	r.ask(black, "GET /api/games/ID?after=0", "")
	r.act(white, "offer-draw", "")
	r.act(black, "accept-draw", "")
	r.act(black, "again", "")
	r.act(white, "decline-again", "")
	r.act(white, "again", "")
	r.ask(black, "GET /api/games/ID/pdn", "")
	r.ask(black, "POST /api/games/ID/actions", `{"action":"resign"}`)
	r.ask(seatHeld{ID: black.ID}, "POST /api/games/ID/actions", `{"action":"resign"}`)

	both := r.ask(visitor, "POST /api/games", `{"mode":"shared","name":"Ann","second_name":"Bob"}`)
	r.act(both, "move", `,"move":"c2-c3"`)
	r.act(both, "take-back", "")
	r.act(both, "offer-draw", "")

	person := r.ask(visitor, "POST /api/games", `{"mode":"bot","bot":"mine"}`)
	r.act(person, "resign", "")
	r.ask(visitor, "POST /api/games", `{"mode":"none"}`)
	r.ask(seatHeld{ID: "none"}, "GET /api/games/ID", "")
}

func (r routeTour) browse() {
	const record = `{"black":"Ann","white":"Bob","start":"5/5/2w2/2b2/5 b 0","moves":["c2xc4"],"result":"black","ending":"no-pieces"}`
	for _, request := range [][2]string{
		{"GET /"},
		{"GET /api/server"},
		{"POST /api/pick", `{"fen":"","path":["c2"],"point":"c3"}`},
		{"POST /api/pick", `{"fen":"","path":[],"point":"a1"}`},
		{"POST /api/pick", `{"fen":"","path":[],"point":"c2"}`},
		{"POST /api/pick", `{"fen":"5/5/2w2/2b2/5 b 0","path":["c2"],"point":"c4"}`},
		{"POST /api/read", "[FEN \"5/5/2w2/2b2/5 b 0\"]\n1. c2xc4"},
		{"POST /api/replay", record},
		{"POST /api/pdn", record},
		{"POST /api/analysis", `{"fen":"2w1b/5/2b2/w4/4b b 25","prove":false}`},
		{"GET /api/dataset/games?bot=random&result=lost&ending=no-pieces&offset=0"},
		{"GET /api/dataset/games/0"},
		{"GET /api/dataset/games/0/pdn"},
	} {
		r.ask(seatHeld{}, request[0], request[1])
	}
}

func TestReleasedRoutes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	t.Parallel()
	f := newUserFolder(t)
	f.run(buildTables)
	f.run("selfplay random alphabeta:depth=2 --games 4 --out games")
	server := f.command("serve random:name=mine --listen 127.0.0.1:0 --tables tables --dataset games --out played")
	out, err := server.StdoutPipe()
	testkit.Check(t, err)
	testkit.Check(t, server.Start())
	url, err := bufio.NewReader(out).ReadString('\n')
	testkit.Check(t, err)

	tour := routeTour{t, strings.TrimSpace(url), keyListing{}}
	tour.play()
	tour.browse()
	testkit.Check(t, server.Process.Signal(os.Interrupt))
	_ = server.Wait() // its status says that it was interrupted
	tour.keys.add(t, "rooms.json", f.read("played/rooms.json"))
	checkPromises(t, "routes.txt", tour.keys.lines())
	recordPromises(t, "routes.txt", tour.keys.shortest())
}
