package ugi

import (
	"bytes"
	"io"
	"testing"

	"alquerque/internal/testkit"
)

// A process that left the engine's group may hold the other end for ever.
func TestClosingEndsAReadOfAPipeThatStaysOpen(t *testing.T) {
	ours, theirs, err := newAnswerPipe()
	testkit.Check(t, err)
	defer theirs.Close()
	_, err = theirs.WriteString("ok")
	testkit.Check(t, err)
	answered, ended := make(chan string), make(chan error)
	go func() {
		text := make([]byte, 2)
		_, _ = io.ReadFull(ours, text)
		answered <- string(text)
		_, err := ours.Read(text)
		ended <- err
	}()
	if got := <-answered; got != "ok" {
		t.Errorf("read %q", got)
	}
	testkit.Check(t, ours.Close())
	if err := <-ended; err == nil {
		t.Error("the read succeeded")
	}
}

func TestARequestLongerThanThePipeArrivesWhole(t *testing.T) {
	ours, theirs, err := newRequestPipe()
	testkit.Check(t, err)
	defer theirs.Close()
	request := bytes.Repeat([]byte("position\n"), 1<<15)
	go func() {
		defer ours.Close()
		if n, err := ours.Write(request); n != len(request) || err != nil {
			t.Errorf("wrote %d bytes: %v", n, err)
		}
	}()
	if got, err := io.ReadAll(theirs); !bytes.Equal(got, request) {
		t.Errorf("read %d bytes of %d: %v", len(got), len(request), err)
	}
}
