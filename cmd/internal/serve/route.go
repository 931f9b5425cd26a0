package serve

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"alquerque/cmd/internal/board"
	"alquerque/cmd/internal/serve/refusal"
	"alquerque/datasets"
	"alquerque/datasets/gamefile"
)

var errTooLarge = refusal.New(refusal.TooLarge, "The request is larger than the limit of %d KiB.", maxBodyBytes>>10)

// route is a handler whose error becomes the answer.
type route func(http.ResponseWriter, *http.Request) error

func (handle route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := handle(w, r)
	if err == nil {
		return
	}
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok {
		refused = &refusal.Error{Status: http.StatusInternalServerError, Message: "The server failed: " + err.Error()}
	}
	if refused.Status == refusal.Busy {
		w.Header().Set("Retry-After", "2")
	}
	_ = writeJSON(w, int(refused.Status), refused) // two strings always encode
}

func writeJSON[T any](w http.ResponseWriter, status int, v T) error {
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(text, '\n')) // a visitor who has left needs no answer
	return nil
}

// answer makes a route that answers in JSON.
func answer[Out any](handle func(*http.Request) (Out, error)) route {
	return func(w http.ResponseWriter, r *http.Request) error {
		out, err := handle(r)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, out)
	}
}

// accept makes a route that takes JSON and answers in JSON.
func accept[In, Out any](handle func(*http.Request, In) (Out, error)) route {
	return answer(func(r *http.Request) (out Out, err error) {
		in, err := decode[In](r)
		if err != nil {
			return out, err
		}
		return handle(r, in)
	})
}

// show makes a route that answers with a game's record.
func show(find func(*http.Request) (*datasets.Game, error)) route {
	return answer(func(r *http.Request) (record, error) {
		g, err := find(r)
		if err != nil {
			return record{}, err
		}
		return recordOf(g), nil
	})
}

// download makes a route that answers with a PDN file.
func download(find func(*http.Request) (*datasets.Game, error)) route {
	return func(w http.ResponseWriter, r *http.Request) error {
		g, err := find(r)
		if err == nil {
			writePDN(w, g, nil)
		}
		return err
	}
}

func writePDN(w http.ResponseWriter, g *datasets.Game, annotations []gamefile.Annotation) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="alquerque.pdn"`)
	_ = gamefile.WritePDN(w, g, annotations) // it fails only if the visitor has left
}

func body(r *http.Request) ([]byte, error) {
	text, err := io.ReadAll(r.Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errTooLarge
	} else if err != nil {
		return nil, refusal.New(refusal.Invalid, "The request did not arrive whole.")
	}
	return text, nil
}

// decode reads a request's JSON object. An empty body is an empty object.
func decode[In any](r *http.Request) (in In, err error) {
	text, err := body(r)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return in, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&in)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return in, refusal.New(refusal.Invalid, "The request cannot be read: a JSON %.20s does not fit %q.", mismatch.Value, mismatch.Field)
	} else if err != nil {
		return in, refusal.New(refusal.Invalid, "The request cannot be read: %.200s.", strings.TrimPrefix(err.Error(), "json: "))
	} else if len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return in, refusal.New(refusal.Invalid, "The request cannot be read: there is more after its JSON object.")
	}
	return in, nil
}

func unknownRoute(_ http.ResponseWriter, r *http.Request) error {
	return refusal.New(refusal.Missing, "There is no route %.10s %.80s.", r.Method, r.URL.Path)
}

// contentTypes is fixed here because on Windows Go asks the registry, which can be wrong.
var contentTypes = map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

func pageFile(w http.ResponseWriter, r *http.Request) error {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	content, err := embedded.ReadFile("web/" + name)
	if err != nil {
		content, err = fs.ReadFile(board.Files(), name)
	}
	if err != nil || r.Method != http.MethodGet && r.Method != http.MethodHead {
		return unknownRoute(w, r)
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(content)
	return nil
}
