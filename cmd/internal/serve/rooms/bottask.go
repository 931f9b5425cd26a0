package rooms

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"alquerque/alphabeta"
	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
)

// drawMargin is the lead beyond which a bot declines a draw.
const drawMargin = eval.Piece / 4

// botRequest is what a room wants of its bot: a move, an answer to a draw offer, or both.
type botRequest struct {
	position game.Position
	seed     uint64
	side     game.Side
	draw     bool
}

// botTask is a request that a bot is working on.
type botTask struct {
	botRequest
	cancel context.CancelFunc
}

func (l *Lobby) botRequest(r *room) (q botRequest, asked bool) {
	at := slices.IndexFunc(r.seats[:], func(s seat) bool { return s.Bot && l.bots.has(s.Name) })
	if at < 0 || r.over() {
		return q, false
	}
	q = botRequest{r.position, rng.Derive(r.seed, uint64(len(r.game.Moves))), game.Side(at), r.drawOffer != ""}
	return q, q.draw || q.side == r.position.Side()
}

// updateTask starts the search that the room needs, and cancels one that it no longer needs.
func (l *Lobby) updateTask(r *room) {
	q, asked := l.botRequest(r)
	if asked && r.task != nil && r.task.botRequest == q {
		return
	}
	r.cancelTask()
	if !asked || l.ctx.Err() != nil {
		return
	}
	ctx, cancel := context.WithCancel(l.ctx)
	r.task = &botTask{q, cancel}
	name, turn := r.seats[q.side].Name, bot.Turn{Position: q.position, Start: r.game.Start, Moves: slices.Clone(r.game.Moves)}
	l.running.Go(func() {
		t, err := l.bots.search(ctx, name, q.seed, turn)
		accepts := err == nil && q.draw && q.score(ctx, t.Choice) <= drawMargin
		if err != nil && ctx.Err() == nil {
			l.options.Warn(fmt.Errorf("%s forfeits a game: %w", name, err))
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		if ctx.Err() == nil {
			r.cancelTask()
			r.applySearch(q, t, accepts, err)
			l.publish(r)
		}
	})
}

func (r *room) cancelTask() {
	if r.task != nil {
		r.task.cancel()
		r.task = nil
	}
}

// score returns the bot's score for its own side. For a bot that gives none, it is
// that of a short search.
func (q botRequest) score(ctx context.Context, choice bot.Choice) eval.Score {
	if !choice.Scored {
		searcher := alphabeta.New(alphabeta.Options{HashBytes: 1 << 16})
		choice.Score = searcher.Search(ctx, q.position, alphabeta.Limits{Nodes: 2000}).Score
	}
	if q.position.Side() != q.side {
		return -choice.Score
	}
	return choice.Score
}

func (r *room) applySearch(q botRequest, t searchResult, acceptsDraw bool, err error) {
	switch {
	case err != nil:
		forfeit, ok := errors.AsType[*bot.Forfeit](err)
		if !ok {
			forfeit = &bot.Forfeit{Ending: datasets.Crash, Note: err.Error()}
		}
		r.game.Note = forfeit.Note
		r.end(q.side.Opponent().Wins(), forfeit.Ending)
	case acceptsDraw:
		r.end(game.Draw, datasets.Agreement)
	default:
		if q.side == q.position.Side() {
			r.play(t.Move, datasets.Search{Score: int32(t.Score), Scored: t.Scored, Nodes: t.Nodes, Time: t.spent})
		}
		if q.draw && !r.over() {
			r.declineDraw(q.side)
		}
	}
}
