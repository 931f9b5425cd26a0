package ugi

import (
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
