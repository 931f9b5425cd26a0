package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"alquerque/internal/testkit"
)

// servedGame is a game at a running "alquerque serve".
type servedGame struct {
	ID, Token string
	Moves     []string
	url       string
}

func (f folder) serveBoard(g *servedGame) (server *exec.Cmd, kill func()) {
	server = f.command("serve random:name=mine --listen 127.0.0.1:0 --out played --dataset played")
	out, err := server.StdoutPipe()
	testkit.Check(f.t, err)
	kill = f.start(server)
	g.url, err = bufio.NewReader(out).ReadString('\n')
	testkit.Check(f.t, err)
	return server, kill
}

func (g *servedGame) post(t *testing.T, route, body string) {
	t.Helper()
	request, err := http.NewRequest(http.MethodPost, strings.TrimSpace(g.url)+route, strings.NewReader(body))
	testkit.Check(t, err)
	request.Header.Set("Authorization", "Bearer "+g.Token)
	response, err := http.DefaultClient.Do(request)
	testkit.Check(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", body, response.Status)
	}
	testkit.Check(t, json.NewDecoder(response.Body).Decode(g))
}

func TestServedGameSurvivesKillsAndReachesReportAndGrade(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	slow(t)
	f, g := newFolder(t), &servedGame{}
	_, kill := f.serveBoard(g)
	g.post(t, "api/games", `{"mode":"shared","name":"Ann","fen":"3ww/5/5/5/bb3 b"}`)
	for _, action := range []string{`"move","move":"a1-a2"`, `"move","move":"e5-e4"`, `"resign"`} {
		g.post(t, "api/games/"+g.ID+"/actions", fmt.Sprintf(`{"action":%s}`, action))
		kill()
		_, kill = f.serveBoard(g)
	}
	kill()
	server, _ := f.serveBoard(g)
	testkit.Check(t, server.Process.Signal(os.Interrupt))
	if _ = server.Wait(); server.ProcessState.ExitCode() != int(exitInterrupted) {
		t.Errorf("Ctrl-C ended the server with %v", server.ProcessState)
	}
	if games := f.output("export played --format jsonl"); strings.Count(games, "\n") != 1 || !strings.Contains(games, `["a1-a2","e5-e4"]`) {
		t.Errorf("the dataset holds %s", games)
	}
	f.output("report played --out report")
	if grades := f.output("grade played"); !strings.Contains(grades, "Ann") {
		t.Errorf("the grades are %s", grades)
	}
}
