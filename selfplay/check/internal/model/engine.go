package model

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/questions"
)

// Engine is a UGI engine with a chosen style and bug.
type Engine struct {
	Style Style
	Bug   Bug
	// Strict crashes on a move that it would not have played.
	Strict bool
	// Queries is "answers", "crashes", or the response to every query. If it is empty they are ignored.
	Queries string
	// Resigns gives up wherever it is behind, and SlowFrom never answers from that depth on.
	Resigns  bool
	SlowFrom int
}

// Serve speaks UGI on the standard streams.
func (e Engine) Serve() {
	var rules game.Rules
	var random rng.Source
	var q questions.Question
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		switch words := strings.Fields(lines.Text()); {
		case words[0] == "quit", words[0] == "ugi" && e.Bug == ExitsAtGreeting, words[0] == "uginewgame" && e.Bug == CrashesAtNewGame:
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

func readPosition(rules game.Rules, line string) questions.Question {
	fen, played, _ := strings.Cut(strings.TrimPrefix(line, "position fen "), " moves ")
	start, err := rules.ParseFEN(fen)
	if err != nil {
		start = rules.Start()
	}
	q := questions.Question{Turn: bot.At(start)}
	for text := range strings.FieldsSeq(played) {
		m, _ := q.Position.ParseMove(text)
		q = q.After(m)
	}
	return q
}

func (e Engine) answerGo(q questions.Question, words []string, random *rng.Source) {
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
	if e.Bug == AnswersTwice {
		line += line
	}
	fmt.Print(line)
}

func (e Engine) answerQuery(q questions.Question, words []string) {
	b, choices := follow(q, e.Bug, false)
	switch words[1] {
	case "moves":
		fmt.Println("response", strings.Trim(fmt.Sprint(choices), "[]"))
	case "perft":
		depth, _ := strconv.Atoi(words[2])
		fmt.Println("response", b.perft(depth))
	case "result":
		score, over := (&search{Style: &Style{}}).ending(b, len(b.moves(nil)) > 0, 0)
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
