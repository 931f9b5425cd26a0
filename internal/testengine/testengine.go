// Package testengine makes any test binary that imports it double as a UGI
// engine with a chosen fault.
package testengine

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"alquerque/game"
)

const marker = "-test-engine"

// Spec returns the bot spec of an engine that plays its first legal move, except
// for its fault. As Black, at its first move of a game, it will "crash", "hang",
// "flood", "flood-line", "flood-errors", "close" its output or play an "illegal"
// move. It can also "resign" as Black, "refuse" to start, "retire" after each move,
// "retire-new-game" or "stall" when its second game begins, or "spawn" a
// child that holds a lock on the file named next. One that is "ordered" plays the move that
// its option numbers, and "ordered-at-start" reads that only before its first game.
// Any other word is no fault.
func Spec(fault string, args ...string) string {
	self, err := os.Executable()
	if err != nil {
		panic(err)
	}
	return fmt.Sprintf(`ugi:cmd="%s",arg="%s",nodes=1,name=%s`, self, strings.Join(append([]string{marker, fault}, args...), `",arg="`), fault)
}

func init() {
	if len(os.Args) > 2 && os.Args[1] == marker {
		run(os.Args[2], os.Args[3:])
		os.Exit(0)
	}
}

func run(fault string, args []string) {
	switch fault {
	case "refuse":
		fmt.Fprintln(os.Stderr, "no licence")
		os.Exit(4)
	case "child":
		lock := flock.New(args[0])
		fmt.Println(lock.Lock())
		time.Sleep(time.Hour)
		_ = lock.Unlock()
	case "spawn":
		self, _ := os.Executable()
		child := exec.Command(self, marker, "child", args[0])
		locked, _ := child.StdoutPipe()
		_ = child.Start()
		_, _ = locked.Read(make([]byte, 1))
	}
	var p game.Position
	games, order := 0, 0
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		switch word, rest, _ := strings.Cut(lines.Text(), " "); word {
		case "ugi":
			fmt.Print("a banner\r\n\r\nid name test\r\noption name Move Order type spin default 3 min 0 max 9\r\noption name GameSeed type string\r\nugiok\r\n")
		case "isready":
			fmt.Println("readyok")
		case "setoption":
			if fault == "ordered" || fault == "ordered-at-start" && games == 0 {
				_, _ = fmt.Sscanf(rest, "name Move Order value %d", &order)
			}
		case "uginewgame":
			if games++; games > 1 && fault == "retire-new-game" {
				misbehave("crash")
			} else if games > 1 && fault == "stall" {
				misbehave("hang")
			}
		case "position":
			p = position(rest)
		case "go":
			if p.Side() == game.Black && fault == "resign" {
				fmt.Println("bestmove resign")
				continue
			} else if p.Side() == game.Black {
				misbehave(fault)
			}
			fmt.Printf("info depth 2 score cp 17 nodes 5\nbestmove %v\n", p.Moves()[order%len(p.Moves())])
			if fault == "retire" {
				return
			}
		}
	}
}

func position(text string) game.Position {
	start, moves, _ := strings.Cut(text, " moves ")
	p, err := game.ParseFEN(strings.TrimPrefix(start, "fen "))
	if err != nil {
		p = game.Start()
	}
	for word := range strings.FieldsSeq(moves) {
		var m game.Move
		_ = m.UnmarshalText([]byte(word))
		p = p.Play(m)
	}
	return p
}

func misbehave(fault string) {
	switch fault {
	case "crash":
		fmt.Println("info string thinking")
		fmt.Fprintln(os.Stderr, "\x1b[31massertion failed")
		os.Exit(3)
	case "close":
		os.Stdout.Close()
		time.Sleep(time.Hour)
	case "hang":
		time.Sleep(time.Hour)
	case "flood":
		repeat(os.Stdout, "info string "+strings.Repeat("more ", 40)+"\n")
	case "flood-line":
		repeat(os.Stdout, "more ")
	case "flood-errors":
		repeat(os.Stderr, "debug\n")
	case "illegal":
		fmt.Println("bestmove a1-e5")
	}
}

func repeat(w io.Writer, text string) {
	for block := []byte(strings.Repeat(text, 500)); ; {
		if _, err := w.Write(block); err != nil {
			return
		}
	}
}
