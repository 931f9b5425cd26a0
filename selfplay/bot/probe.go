package bot

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot/internal/ugi"
)

// A probe asks a bot about fixed positions. That shows a change that lies in no file
// we know of: in an installed library, the environment or a Go program. Stored runs
// hold the answers' hash, so the positions and the limits must never change.
const (
	probePositions = 16
	probeDepth     = 3
	probeNodes     = 2000
	// A bot on a clock is asked for a small search within probeMoveTime. If it uses
	// half of that, it went by the time, and its answers will not repeat.
	probeMoveTime = 400 * time.Millisecond
	// probeTimeout bounds all the answers of one start.
	probeTimeout = 3 * time.Second
)

// probe is the outcome of one start of a bot.
type probe struct {
	started bool
	// hash is empty unless the bot answered every question.
	hash string
	// seededAt is when an engine that is sent no seed had answered.
	seededAt time.Time
}

func (s Spec) answer(ctx context.Context) (p probe) {
	if !s.External() && (s.kind == nil || !s.runsUsersCode()) {
		return p // the signature speaks for our own bots
	}
	player, err := s.New(game.Rules{})
	if err != nil {
		return p
	}
	defer player.Close()
	if p.started = player.NewGame(ctx, 0) == nil; !p.started {
		return p
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	hash, limits := sha256.New(), s.probeLimits()
	for i, turn := range probeTurns() {
		turn.Limits = limits
		if player.NewGame(ctx, uint64(i)) != nil {
			return p
		}
		asked := time.Now()
		choice, err := Ask(ctx, player, turn)
		if err != nil || limits.Time > 0 && time.Since(asked) > limits.Time/2 {
			return p
		}
		fmt.Fprintln(hash, choice.Move, int(choice.Score), choice.Nodes)
	}
	p.hash = fmt.Sprintf("%x", hash.Sum(nil))
	if e, ok := player.(*external); ok {
		if _, takesSeed := e.engine.Option(ugi.SeedOption); !takesSeed {
			p.seededAt = time.Now()
		}
	}
	return p
}

// answersAgain reports whether further starts give the same answers. A bot that
// starts quickly is asked more often, so that one with a little randomness is found out.
func (s Spec) answersAgain(ctx context.Context, first probe) bool {
	const mostRepeats, budget = 3, time.Second
	// Many programs take their seed from the clock's seconds.
	time.Sleep(time.Until(first.seededAt.Truncate(time.Second).Add(time.Second + 20*time.Millisecond)))
	same := first.started
	for began, repeats := time.Now(), 0; same && repeats < mostRepeats && time.Since(began) < budget; repeats++ {
		same = s.answer(ctx).hash == first.hash && first.hash != ""
	}
	return same
}

// probeLimits keeps to the kinds of limit in the spec, which the bot is known to heed.
func (s Spec) probeLimits() Limits {
	own := s.limits()
	if own.Depth == 0 && own.Nodes == 0 {
		return Limits{Depth: probeDepth, Nodes: probeNodes, Time: probeMoveTime}
	}
	return Limits{Depth: min(own.Depth, probeDepth), Nodes: min(own.Nodes, probeNodes)}
}

// probeTurns returns positions with a choice, from all stages of random games.
func probeTurns() (turns []Turn) {
	const pliesApart = 3
	for random := rng.Source(1); len(turns) < probePositions; {
		turn := At(game.Start())
		for result := game.Unfinished; result == game.Unfinished; result, _ = turn.Position.Outcome() {
			moves := turn.Position.Moves()
			if len(moves) > 1 && len(turn.Moves) >= pliesApart*len(turns) {
				turns = append(turns, turn)
				break
			}
			move := moves[random.IntN(len(moves))]
			turn.Position, turn.Moves = turn.Position.Play(move), append(slices.Clip(turn.Moves), move)
		}
	}
	return turns
}
