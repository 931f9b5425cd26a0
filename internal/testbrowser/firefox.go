package testbrowser

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alquerque/internal/testkit"
)

//go:embed firefox-prefs.js
var firefoxPrefs []byte

// Firefox is a running Firefox with one tab, which is a Page. It is driven by
// Marionette, Firefox's own protocol: WebDriver's commands as JSON over a socket.
// The client is our own because Puppeteer, the kept one, would make the tests need npm.
type Firefox struct {
	t       testing.TB
	conn    net.Conn
	answers *bufio.Reader
	sent    int
}

// StartFirefox runs Firefox until the test ends, or skips as testkit.Slow and testkit.Program do.
func StartFirefox(t testing.TB) *Firefox {
	t.Helper()
	testkit.Slow(t)
	program := testkit.Program(t, "firefox-esr", "firefox")
	profile, err := os.MkdirTemp("", "firefox")
	testkit.Check(t, err)
	t.Cleanup(func() { os.RemoveAll(profile) })
	testkit.Check(t, os.WriteFile(filepath.Join(profile, "user.js"), firefoxPrefs, 0o666))
	process := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile, "--window-size", "1200,1000")
	// Without the last variable, Firefox ignores the preference that turns its remote settings off.
	process.Env = append(os.Environ(), "HOME="+profile, "XDG_CONFIG_HOME="+profile, "XDG_CACHE_HOME="+profile,
		"MOZ_CRASHREPORTER_DISABLE=1", "MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	testkit.Check(t, process.Start())
	t.Cleanup(func() {
		_ = process.Process.Kill() // its other processes end with it
		_ = process.Wait()
	})

	f := &Firefox{t: t}
	f.conn, err = net.Dial("tcp", "127.0.0.1:"+awaitPort(t, profile))
	testkit.Check(t, err)
	t.Cleanup(func() { f.conn.Close() })
	f.answers = bufio.NewReader(f.conn)
	f.read() // the greeting
	f.command("WebDriver:NewSession", `{"timeouts": {"script": %d}}`, stepTimeout.Milliseconds())
	t.Cleanup(f.checkExceptions)
	return f
}

// awaitPort returns the free port that Marionette has chosen.
func awaitPort(t testing.TB, profile string) string {
	for began := time.Now(); time.Since(began) < stepTimeout; time.Sleep(20 * time.Millisecond) {
		if port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort")); len(port) > 0 {
			return strings.TrimSpace(string(port))
		}
	}
	t.Fatal("Firefox did not start")
	return ""
}

// read returns a message, which comes as "LENGTH:JSON".
func (f *Firefox) read() []byte {
	f.t.Helper()
	testkit.Check(f.t, f.conn.SetDeadline(time.Now().Add(2*stepTimeout)))
	var length int
	_, err := fmt.Fscanf(f.answers, "%d:", &length)
	testkit.Check(f.t, err)
	message := make([]byte, length)
	_, err = io.ReadFull(f.answers, message)
	testkit.Check(f.t, err)
	return message
}

// command formats its JSON parameters, and returns the result.
func (f *Firefox) command(name, parameters string, args ...any) json.RawMessage {
	f.t.Helper()
	f.sent++
	message := fmt.Sprintf("[0, %d, %q, %s]", f.sent, name, fmt.Sprintf(parameters, args...))
	_, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message)
	testkit.Check(f.t, err)
	var answer [4]json.RawMessage // its type, its number, an error and a result
	testkit.Check(f.t, json.Unmarshal(f.read(), &answer))
	if string(answer[2]) != "null" {
		f.t.Fatalf("Firefox refused %s: %s", name, answer[2])
	}
	return answer[3]
}

func quoteJSON(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}

// Visit is part of Page. Exceptions are noticed from the end of the page's loading on.
func (f *Firefox) Visit(address string) {
	f.t.Helper()
	f.load("WebDriver:Navigate", `{"url": %s}`, quoteJSON(address))
}

// Reload loads the page again.
func (f *Firefox) Reload() { f.load("WebDriver:Refresh", "{}") }

func (f *Firefox) load(command, parameters string, args ...any) {
	f.t.Helper()
	f.checkExceptions()
	f.command(command, parameters, args...)
	Await[bool](f, `(window.uncaught = [], ["error", "unhandledrejection"].every((type) =>
		!addEventListener(type, (event) => uncaught.push(String(event.error ?? event.reason)))))`)
}

func (f *Firefox) checkExceptions() {
	if f.t.Failed() {
		return
	}
	for _, exception := range Await[[]string](f, `window.uncaught`) {
		f.t.Errorf("exception: %s", exception)
	}
}

// Type is part of Page.
func (f *Firefox) Type(text string) {
	f.t.Helper()
	for _, key := range text {
		f.command("WebDriver:PerformActions", `{"actions": [{"type": "key", "id": "keys", "actions":
			[{"type": "keyDown", "value": %s}, {"type": "keyUp", "value": %[1]s}]}]}`, quoteJSON(string(key)))
	}
}

// PressMouse is part of Page.
func (f *Firefox) PressMouse(x, y int) { f.mouse("pointerDown", x, y) }

// ReleaseMouse is part of Page.
func (f *Firefox) ReleaseMouse(x, y int) { f.mouse("pointerUp", x, y) }

// Drag presses the mouse button on one element, and releases it on another.
func (f *Firefox) Drag(from, to string) {
	f.t.Helper()
	end := Centre(f, to)
	Press(f, from)
	f.ReleaseMouse(end.X, end.Y)
}

func (f *Firefox) mouse(action string, x, y int) {
	f.command("WebDriver:PerformActions", `{"actions": [{"type": "pointer", "id": "mouse", "actions":
		[{"type": "pointerMove", "x": %d, "y": %d}, {"type": %q, "button": 0}]}]}`, x, y, action)
}

func (f *Firefox) awaitText(promise string) string {
	f.t.Helper()
	var result struct{ Value string }
	testkit.Check(f.t, json.Unmarshal(f.command("WebDriver:ExecuteScript", `{"script": %s, "args": []}`, quoteJSON("return "+promise)), &result))
	return result.Value
}

func (f *Firefox) test() testing.TB { return f.t }
