package bundle

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/datasets/gamefile"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

// host serves a folder as a careless static host does: below the root, gzipped, with everything cached for
// a year, errors too, and with no media type for WebAssembly. Its port gives it storage of its own in a browser.
type host struct {
	t       testing.TB
	address string
	posts   chan string
	// log holds the posts that the test has taken.
	log []string
	// faults holds the status with which to answer paths that start with a text, and refused is told of each.
	faults  sync.Map
	refused chan string
}

// gzipped holds the files that any host has packed, by their content.
var gzipped sync.Map

func newHost(t testing.TB, dir string) *host {
	h := &host{t: t, posts: make(chan string, 100), refused: make(chan string, 100)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/games/play/"), "index.html")
		w.Header().Set("Cache-Control", "max-age=31536000")
		if name == "/open" {
			w.Header().Set("Access-Control-Allow-Origin", "*")
		}
		for prefix, status := range h.faults.Range {
			if strings.HasPrefix(name, prefix.(string)) {
				w.WriteHeader(status.(int))
				h.refused <- name
				return
			}
		}
		if r.Method == http.MethodPost {
			record, _ := io.ReadAll(r.Body)
			h.posts <- string(record)
		} else if content, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			sendGzipped(w, name, content)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	h.address = server.URL + "/games/play/"
	return h
}

func sendGzipped(w http.ResponseWriter, name string, content []byte) {
	packed, known := gzipped.Load(string(content))
	if !known {
		var buffer bytes.Buffer
		packer, _ := gzip.NewWriterLevel(&buffer, gzip.BestSpeed)
		_, _ = packer.Write(content)
		packer.Close()
		packed, _ = gzipped.LoadOrStore(string(content), buffer.Bytes())
	}
	w.Header().Set("Content-Type", cmp.Or(mime.TypeByExtension(path.Ext(strings.TrimSuffix(name, ".wasm"))), "application/octet-stream"))
	w.Header().Set("Content-Encoding", "gzip")
	_, _ = w.Write(packed.([]byte))
}

func (h *host) next(events chan string) string {
	h.t.Helper()
	select {
	case event := <-events:
		return event
	case <-time.After(2 * time.Minute):
		h.t.Fatalf("the page sent nothing more after %q", h.log)
		return ""
	}
}

// posted waits for a record that holds a text.
func (h *host) posted(text string) string {
	h.t.Helper()
	for {
		record := h.next(h.posts)
		if h.log = append(h.log, record); strings.Contains(record, text) {
			return record
		}
	}
}

// imported returns the games that import finds in all that has been posted.
func (h *host) imported() (datasets.Set, []*datasets.Game) {
	for len(h.posts) > 0 {
		h.posted("")
	}
	dir := filepath.Join(h.t.TempDir(), "played")
	_, err := gamefile.Import(h.t.Context(), []string{testkit.File(h.t, "games.jsonl", strings.Join(h.log, ""))}, dir, gamefile.ImportOptions{})
	testkit.Check(h.t, err)
	set, err := datasets.OpenAll(dir)
	testkit.Check(h.t, err)
	return set, testgames.Collect(h.t, set.Games())
}
