package selfplay

import (
	"errors"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/selfplay/bot"
)

func TestClocksRefill(t *testing.T) {
	const s = time.Second
	for text, shown := range map[string][]bot.Clock{
		"2/10": {{Left: 10 * s, Moves: 2}, {Left: 9 * s, Moves: 1}, {Left: 18 * s, Moves: 2}, {Left: 17 * s, Moves: 1}},
		"0+3":  {{Left: 3 * s, Increment: 3 * s}, {Left: 5 * s, Increment: 3 * s}},
	} {
		clock := newGameClock(must(bot.ParseClock(text)), 0)
		for move, want := range shown {
			if got, err := clock.shown(), clock.charge(s, nil); got != want || err != nil {
				t.Errorf("%s shows %+v before move %d, want %+v: %v", text, got, move+1, want, err)
			}
		}
	}
}

func TestNoMoveAfterTheClockRanOutLosesOnTime(t *testing.T) {
	for spent, want := range map[time.Duration]game.Ending{9: datasets.IllegalMove, 11: datasets.OutOfTime, 99: datasets.OutOfTime} {
		clock := newGameClock(bot.Clock{Left: 10}, 5)
		if got, _ := errors.AsType[*bot.Forfeit](clock.charge(spent, &bot.Forfeit{Ending: datasets.IllegalMove})); got.Ending != want {
			t.Errorf("after %v: got %v, want %s", spent, got, want)
		}
	}
}
