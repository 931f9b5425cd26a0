package bundle

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/testkit"
)

// The script never closes its engine, so this also shows that an idle one lets Node end.
func TestGuidesOwnBoardPlaysAGame(t *testing.T) {
	node, site := testkit.Program(t, "node"), build(t, Options{Bots: specs(t, "level:3")})
	script := "const draw = () => {}, askPerson = (moves) => moves[0];\n" + strings.Replace(testkit.Snippet(t, "js", "./site/alquerque.js"), "./site/", "./", 1)
	testkit.Check(t, os.WriteFile(site.path("own.js"), []byte(script), 0o666))
	out, err := exec.Command(node, site.path("own.js")).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if g := readRecord(t, string(out), map[string]string{"level": "3"}); g.Black != "Ann" || g.Result == game.Unfinished {
		t.Errorf("got %+v", g)
	}
}

func TestGuidesServerKeepsTheGuidesRecord(t *testing.T) {
	page, log := testkit.File(t, "index.html", "the page"), filepath.Join(t.TempDir(), "games.jsonl")
	server := exec.CommandContext(t.Context(), testkit.Program(t, "node"), "../../../docs/examples/website/server.mjs", filepath.Dir(page), log, "0")
	out, err := server.StdoutPipe()
	testkit.Check(t, err)
	testkit.Check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	address, err := bufio.NewReader(out).ReadString('\n')
	testkit.Check(t, err)
	for _, c := range []struct {
		method, path, body string
		status             int
	}{
		{"GET", "", "", 200}, {"GET", "missing.js", "", 404},
		{"POST", "games", "not JSON", 400}, {"POST", "games", testkit.Snippet(t, "json", `"takebacks"`), 204},
	} {
		request, err := http.NewRequest(c.method, strings.TrimSpace(address)+c.path, strings.NewReader(c.body))
		testkit.Check(t, err)
		response, err := http.DefaultClient.Do(request)
		testkit.Check(t, err)
		response.Body.Close()
		if response.StatusCode != c.status {
			t.Errorf("%s /%s: status %d, want %d", c.method, c.path, response.StatusCode, c.status)
		}
	}
	kept, err := os.ReadFile(log)
	testkit.Check(t, err)
	readRecord(t, string(kept), map[string]string{"level": "3", "seed": "42", "takebacks": "0"})
}
