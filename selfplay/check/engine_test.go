package check

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

// engine is a UGI engine with a chosen style and bug. The test program becomes one when it is asked to.
type engine struct {
	Style style
	Bug   bug
	// Strict crashes on a move that it would not have played.
	Strict bool
	// Queries is "answers", "crashes", or the response to every query. If it is empty they are ignored.
	Queries string
	// Resigns gives up wherever it is behind, and SlowFrom never answers from that depth on.
	Resigns  bool
	SlowFrom int
}

const engineArgument = "be-an-engine"

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == engineArgument {
		var e engine
		if err := json.Unmarshal([]byte(os.Args[2]), &e); err != nil {
			panic(err)
		}
		e.serve()
		return
	}
	m.Run()
}

// spec names the engine. Its style sets its depth, unless it has none and takes that of "go".
func (e engine) spec(t testing.TB, keys string) bot.Spec {
	program, err := os.Executable()
	testkit.Check(t, err)
	settings, _ := json.Marshal(e)
	quote := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
	spec, err := bot.Parse(fmt.Sprintf("ugi:cmd=%s,arg=%s,arg=%s,%s", quote(program), engineArgument, quote(string(settings)), keys))
	testkit.Check(t, err)
	return spec
}

func (e engine) serve() {
	var rules game.Rules
	var random rng.Source
	var q question
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		switch words := strings.Fields(lines.Text()); {
		case words[0] == "quit", words[0] == "ugi" && e.Bug == exitsAtGreeting, words[0] == "uginewgame" && e.Bug == crashesAtNewGame:
			return
		case words[0] == "ugi":
			fmt.Println("option name GameSeed type string default 0\noption name QuietLimit type spin default 40 min 1 max 200\nugiok")
		case words[0] == "isready":
			fmt.Println("readyok")
		case words[0] == "setoption" && words[2] == "QuietLimit":
			rules.QuietLimit, _ = strconv.Atoi(words[4])
		case words[0] == "setoption":
			seed, _ := strconv.ParseUint(words[4], 10, 64)
			random = rng.Source(seed)
		case words[0] == "position":
			q = readPosition(rules, lines.Text())
		case words[0] == "go":
			e.answerGo(q, words, &random)
		case words[0] == "query" && e.Queries == "crashes":
			return
		case words[0] == "query" && e.Queries == "answers":
			e.answerQuery(q, words)
		case words[0] == "query" && e.Queries != "":
			fmt.Println("response", e.Queries)
		}
	}
}

func readPosition(rules game.Rules, line string) question {
	fen, played, _ := strings.Cut(strings.TrimPrefix(line, "position fen "), " moves ")
	start, err := rules.ParseFEN(fen)
	if err != nil {
		start = rules.Start()
	}
	q := question{Turn: bot.At(start)}
	for text := range strings.FieldsSeq(played) {
		m, _ := q.Position.ParseMove(text)
		q = q.after(m)
	}
	return q
}

func (e engine) answerGo(q question, words []string, random *rng.Source) {
	depth := 1
	if words[1] == "depth" {
		depth, _ = strconv.Atoi(words[2])
	}
	if e.Style.Depth == 0 {
		e.Style.Depth = depth
	}
	b, choices := follow(q, e.Bug, e.Strict)
	switch {
	case e.SlowFrom > 0 && depth >= e.SlowFrom:
		return
	case e.Resigns && b.own().Count() < b.enemy().Count():
		fmt.Println("bestmove resign")
		return
	case len(choices) == 0:
		fmt.Println("bestmove none")
		return
	}
	line := "bestmove " + b.written(e.Style.choose(b, choices, random)) + "\n"
	if e.Bug == answersTwice {
		line += line
	}
	fmt.Print(line)
}

func (e engine) answerQuery(q question, words []string) {
	b, choices := follow(q, e.Bug, false)
	switch words[1] {
	case "moves":
		fmt.Println("response", strings.Trim(fmt.Sprint(choices), "[]"))
	case "perft":
		depth, _ := strconv.Atoi(words[2])
		fmt.Println("response", b.perft(depth))
	case "result":
		score, over := (&search{style: &style{}}).ending(b, len(b.moves(nil)) > 0, 0)
		winner := b.side
		if score < 0 {
			winner = winner.Opponent()
		}
		if !over {
			fmt.Println("response none")
		} else if score == 0 {
			fmt.Println("response draw")
		} else {
			fmt.Printf("response p%dwin\n", winner+1)
		}
	}
}

// perft does not look at the quiet count, as many a correct engine's does not.
func (b board) perft(depth int) (count uint64) {
	if depth == 0 {
		return 1
	}
	for _, m := range b.moves(nil) {
		count += b.play(m).perft(depth - 1)
	}
	return count
}
