package bundle

import (
	"bufio"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"alquerque/game"
	"alquerque/internal/testkit"
)

// guidesScript is the guide's own board, which prints each position that it is given.
func guidesScript(t *testing.T) string {
	const own = "const draw = (board, bot) => console.log(`${bot} ${board.fen}`), askPerson = (moves) => moves[0];\n"
	return own + testkit.Snippet(t, "js", "./site/alquerque.js")
}

func checkGuidesOutput(t *testing.T, site *Site, lines []string) {
	g := readRecord(t, lines[len(lines)-1], map[string]string{"level": "1"})
	if g.Black != "Ann" || g.Result == game.Unfinished || len(lines) != len(g.Moves)+2 || lines[len(lines)-2] != site.Bots[0].Name+" "+g.Final().String() {
		t.Errorf("got %q", lines)
	}
}

func TestGuidesServerKeepsTheGuidesRecord(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, os.CopyFS(dir, fstest.MapFS{"index.html": {}, "a game/index.html": {}, "a game/assets/x.js": {}, ".hidden": {}}))
	log := filepath.Join(dir, "games.jsonl")
	server := exec.CommandContext(t.Context(), testkit.Program(t, "node"), "../../../docs/examples/website/server.mjs", dir, log, "0")
	out, err := server.StdoutPipe()
	testkit.Check(t, err)
	messages, err := server.StderrPipe()
	testkit.Check(t, err)
	testkit.Check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	address, err := bufio.NewReader(out).ReadString('\n')
	testkit.Check(t, err)
	ask := func(method, path, body string, status int) {
		request, err := http.NewRequest(method, strings.TrimSpace(address)+path, strings.NewReader(body))
		testkit.Check(t, err)
		response, err := http.DefaultClient.Do(request)
		testkit.Check(t, err)
		response.Body.Close()
		if response.StatusCode != status {
			t.Errorf("%s /%s: status %d, want %d", method, path, response.StatusCode, status)
		}
	}
	record := testkit.Snippet(t, "json", `"takebacks"`)
	ask("POST", "games", "not JSON", 400)
	ask("POST", "a%20game/games", record, 204)
	for path, status := range map[string]int{
		"": 200, "a%20game/": 200, "a%20game": 200, "a%20game/assets/x.js?v=1": 200,
		"missing.js": 404, ".hidden": 404, "games.jsonl": 404, "a%20game/%2e%2e/index.html": 404,
	} {
		ask("GET", path, "", status)
	}
	kept, err := os.ReadFile(log)
	testkit.Check(t, err)
	readRecord(t, string(kept), map[string]string{"level": "3", "seed": "42", "takebacks": "0"})

	testkit.Check(t, errors.Join(os.Remove(log), os.Mkdir(log, 0o777)))
	ask("POST", "games", record, 500)
	if message, _ := bufio.NewReader(messages).ReadString('\n'); !strings.Contains(message, log) {
		t.Errorf("the server said %q", message)
	}
}
