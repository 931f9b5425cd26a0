package main

import (
	"math/rand/v2"
	"slices"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/questions"
)

func newRandom(seed uint64) *rand.Rand { return rand.New(new(rng.Source(seed))) }

// scatter returns a position with so many pieces of the mover and of the opponent.
func scatter(random *rand.Rand, own, enemy, quiet int) game.Position {
	var pieces [2]game.Points
	side := game.Side(random.IntN(2))
	for placed := 0; placed < own+enemy; {
		if at := game.PointAt(random.IntN(5), random.IntN(5)).Set(); (pieces[0]|pieces[1])&at == 0 {
			if placed++; placed <= own {
				pieces[side] |= at
			} else {
				pieces[side.Opponent()] |= at
			}
		}
	}
	return game.Rules{}.Position(pieces[game.Black], pieces[game.White], side, quiet)
}

// strand moves all but one of the opponent's pieces to their far rank, where they make no steps.
func strand(random *rand.Rand, p game.Position) game.Position {
	pieces, enemy := [2]game.Points{p.Pieces(game.Black), p.Pieces(game.White)}, p.Side().Opponent()
	for at := range (p.Other() &^ p.Other().First().Set()).All() {
		if to := game.PointAt(random.IntN(5), 4*int(p.Side())).Set(); (pieces[0]|pieces[1])&to == 0 {
			pieces[enemy] ^= at.Set() | to
		}
	}
	return game.Rules{}.Position(pieces[game.Black], pieces[game.White], p.Side(), p.Quiet())
}

// vary moves two pieces of a rare position, and adds one if it has fewer than size.
func vary(random *rand.Rand, p game.Position, size int) game.Position {
	pick := func(set game.Points) game.Points { return slices.Collect(set.All())[random.IntN(set.Count())].Set() }
	pieces := [2]game.Points{p.Pieces(game.Black), p.Pieces(game.White)}
	for range 2 {
		side := random.IntN(2)
		pieces[side] ^= pick(pieces[side]) | pick(game.Board&^(pieces[0]|pieces[1]))
	}
	if p.PieceCount() < size {
		pieces[random.IntN(2)] |= pick(game.Board &^ (pieces[0] | pieces[1]))
	}
	return game.Rules{}.Position(pieces[game.Black], pieces[game.White], p.Side(), p.Quiet())
}

// withHistory gives a question the quiet steps that led to it, without a repetition.
func withHistory(random *rand.Rand, q *questions.Question) bool {
	budget, seen := 300, map[uint64]bool{}
	var back func(p game.Position, later []game.Move) bool
	back = func(p game.Position, later []game.Move) bool {
		if budget--; p.Quiet() == 0 {
			q.Start, q.Moves = p, later
			return true
		}
		seen[p.Key()] = true
		mover, landed := p.Side().Opponent(), slices.Collect(p.Other().All())
		random.Shuffle(len(landed), func(i, j int) { landed[i], landed[j] = landed[j], landed[i] })
		// Sideways steps come first, since a piece has few ranks to go back.
		for _, sideways := range []bool{true, false} {
			for _, to := range landed {
				for from := range (to.Neighbours() & p.Empty()).All() {
					pieces := [2]game.Points{p.Pieces(game.Black), p.Pieces(game.White)}
					pieces[mover] ^= from.Set() | to.Set()
					before := game.Rules{}.Position(pieces[game.Black], pieces[game.White], mover, p.Quiet()-1)
					var m game.Move
					if (from.Rank() == to.Rank()) != sideways || budget < 0 || seen[before.Key()] ||
						m.UnmarshalText([]byte(from.String()+"-"+to.String())) != nil || !before.Legal(m) {
						continue
					}
					if back(before, append([]game.Move{m}, later...)) {
						return true
					}
				}
			}
		}
		return false
	}
	for _, m := range q.Position.Moves() {
		seen[q.Position.Play(m).Key()] = true
	}
	return back(q.Position, nil)
}

// replay returns the question at the end of some moves, unless one is illegal or the game is over.
func replay(start game.Position, moves []game.Move) (questions.Question, bool) {
	q := questions.Question{Turn: bot.At(start)}
	for _, m := range moves {
		if !q.Position.Legal(m) {
			return q, false
		}
		q = q.After(m)
	}
	result, _ := q.Position.Outcome()
	return q, result == game.Unfinished && start.Other() != 0
}

// shrink takes pieces away for as long as the question keeps a property.
func shrink(q questions.Question, keeps func(questions.Question) bool) questions.Question {
	p := q.Start
	for at := range (game.Board &^ p.Empty()).All() {
		fewer := game.Rules{}.Position(p.Pieces(game.Black)&^at.Set(), p.Pieces(game.White)&^at.Set(), p.Side(), p.Quiet())
		if smaller, ok := replay(fewer, q.Moves); ok && keeps(smaller) {
			return shrink(smaller, keeps)
		}
	}
	return q
}
