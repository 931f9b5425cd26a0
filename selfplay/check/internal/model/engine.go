package model

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/questions"
)

// Engine is a UGI engine with a chosen style and bugs.
type Engine struct {
	Style Style
	Bugs  Bugs
	// Strict finds no move after one that it would not have played.
	Strict bool
	// WithoutMove is what it plays where it finds no move; the default is "none".
	WithoutMove string
	// Queries is "answers", "crashes", or the response to every query. If it is empty they are ignored.
	Queries string
	// It resigns at a score under ResignsBelow, and never answers from the depth SlowFrom on, unless they are zero.
	ResignsBelow, SlowFrom int
}

// Serve speaks UGI on the standard streams.
func (e Engine) Serve() {
	var rules game.Rules
	var random rng.Source
	var q questions.Question
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		switch words := strings.Fields(lines.Text()); {
		case words[0] == "quit", words[0] == "ugi" && e.Bugs.has(ExitsAtGreeting), words[0] == "uginewgame" && e.Bugs.has(CrashesAtNewGame):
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
	if words[1] == "depth" {
		q.Limits.Depth, _ = strconv.Atoi(words[2])
	}
	if e.SlowFrom > 0 && max(q.Limits.Depth, 1) >= e.SlowFrom {
		return
	}
	text, score := e.reply(q, random)
	lines := fmt.Sprintf("info score cp %d\nbestmove %s\n", score, text)
	if e.Bugs.has(AnswersTwice) {
		lines += lines
	}
	fmt.Print(lines)
}

// reply returns what follows "bestmove", and a score.
func (e Engine) reply(q questions.Question, random *rng.Source) (text string, score int) {
	e.Style.Depth = cmp.Or(e.Style.Depth, q.Limits.Depth, 1)
	// No trial has so many pieces, and with some bugs the captures never end.
	if q.Position.PieceCount() > 8 {
		e.Style.Depth = min(e.Style.Depth, 2)
	}
	if slices.ContainsFunc([]Bug{CaptureOptional, OtherPiecesMayStep, HopsOwnPieces, VictimsStay}, e.Bugs.has) {
		e.Style.Quiescence = false
	}
	b, choices := follow(q, e.Bugs, e.Strict)
	if len(choices) == 0 {
		return cmp.Or(e.WithoutMove, "none"), 0
	}
	m, score := e.Style.choose(b, choices, random)
	if e.ResignsBelow != 0 && score < e.ResignsBelow {
		return "resign", 0
	}
	return b.written(m), score
}

func (e Engine) answerQuery(q questions.Question, words []string) {
	b, choices := follow(q, e.Bugs, false)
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
