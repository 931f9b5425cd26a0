package selfplay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/record"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
)

// Referee plays one game after another on one goroutine, and keeps the players
// between them. Every [Runner] is built on it.
type Referee struct {
	setup    Setup
	names    []string
	players  map[playerKey]bot.Player
	moves    []game.Move
	searches []datasets.Search
	visits   [][]int32
	counts   []int32 // the memory of visits
	log      protocolLog
}

// externalPlayer is a player in another process.
type externalPlayer interface {
	LogTo(func(line string))
	// Restarted returns the failure for which the last NewGame started it again, or nil.
	Restarted() *bot.Forfeit
}

// playerKey names a running player. A bot that meets itself needs a second one.
type playerKey struct {
	bot    int
	second bool
}

// NewReferee returns a referee that starts each bot when it is first needed.
func NewReferee(setup Setup) *Referee {
	r := &Referee{setup: setup, players: map[playerKey]bot.Player{}, log: protocolLog{out: setup.Refereeing.Log}}
	for _, spec := range setup.Bots {
		r.names = append(r.names, spec.Name())
	}
	return r
}

// Close stops the players.
func (r *Referee) Close() {
	for _, player := range r.players {
		_ = player.Close() // the games are played; a player that ends badly changes none
	}
}

func (r *Referee) player(s playerKey) (player bot.Player, err error) {
	if s.bot < 0 || s.bot >= len(r.setup.Bots) {
		return nil, fmt.Errorf("a fixture names bot %d of %d", s.bot, len(r.setup.Bots))
	}
	if player = r.players[s]; player == nil {
		if player, err = r.setup.Bots[s.bot].New(r.setup.Rules); err != nil {
			return nil, err
		}
		if external, ok := player.(externalPlayer); ok {
			external.LogTo(r.log.of(r.names[s.bot]))
		}
		r.players[s] = player
	}
	return player, nil
}

// Play plays one game. A player's forfeit is a result, not an error.
func (r *Referee) Play(ctx context.Context, f Fixture) (_ *datasets.Game, err error) {
	if err := r.setup.checkRefereeing(); err != nil {
		return nil, err
	}
	r.log.game.Store(f.ID)
	var players [2]bot.Player
	var clocks [2]gameClock
	for side, s := range [2]playerKey{{f.Black, false}, {f.White, f.White == f.Black}} {
		if players[side], err = r.player(s); err != nil {
			return nil, err
		}
		clocks[side] = newGameClock(r.setup.Refereeing.clockOf(s.bot), r.setup.Refereeing.margin())
	}
	if limit := f.Opening.Start.Rules().Limit(); limit != r.setup.Rules.Limit() {
		return nil, fmt.Errorf("the openings are for a quiet limit of %d, and the games for %d", limit, r.setup.Rules.Limit())
	}
	g := &datasets.Game{
		ID: f.ID, Pair: f.Pair, Black: r.names[f.Black], White: r.names[f.White],
		Start: f.Opening.Start, OpeningPlies: len(f.Opening.Moves),
	}
	r.moves = append(r.moves[:0], f.Opening.Moves...)
	r.searches = append(r.searches[:0], make([]datasets.Search, len(r.moves))...)
	r.visits, r.counts = append(r.visits[:0], make([][]int32, len(r.moves))...), r.counts[:0]
	restarts, failed, err := r.begin(ctx, g.ID, players)
	if err == nil {
		failed, err = r.playOut(ctx, g, players, clocks, f.Opening.Position())
	}
	if ctx.Err() != nil {
		return nil, ctx.Err() // a search that was cut short must not reach a record
	}
	if forfeit, ok := errors.AsType[*bot.Forfeit](err); ok {
		g.Result, g.Ending, g.Note = failed.Opponent().Wins(), forfeit.Ending, forfeit.Note
	} else if err != nil {
		return nil, fmt.Errorf("game %d, %s: %w", f.ID, g.Player(failed), err)
	}
	for _, restart := range restarts {
		g.AddRestart(restart)
	}
	g.Moves, g.Searches, g.Visits = slices.Clone(r.moves), slices.Clone(r.searches), record.CloneVisits(r.visits)
	return g, r.log.failure()
}

// begin readies the players for a game, or returns the side that failed.
func (r *Referee) begin(ctx context.Context, id int64, players [2]bot.Player) (restarts []datasets.Restart, failed game.Side, err error) {
	for side, player := range players {
		err := player.NewGame(ctx, rng.Derive(r.setup.Seed, uint64(id), uint64(side)))
		if external, ok := player.(externalPlayer); ok {
			if cause := external.Restarted(); cause != nil {
				restarts = append(restarts, datasets.Restart{Side: game.Side(side), Ending: cause.Ending, Note: cause.Note})
			}
		}
		if err != nil {
			return restarts, game.Side(side), err
		}
	}
	return restarts, failed, nil
}

// playOut plays from p to the end and sets g's result, or returns the side that failed.
func (r *Referee) playOut(ctx context.Context, g *datasets.Game, players [2]bot.Player, clocks [2]gameClock, p game.Position) (game.Side, error) {
	began := time.Now()
	for {
		side := p.Side()
		g.Result, g.Ending = p.Outcome()
		if g.Result != game.Unfinished {
			return side, nil
		}
		if g.Result = r.setup.Refereeing.adjudicate(p); g.Result != game.Unfinished {
			g.Ending = datasets.Adjudication
			return side, nil
		}
		turn := bot.Turn{
			Position: p, Start: g.Start, Moves: r.moves,
			Clocks: [2]bot.Clock{clocks[0].shown(), clocks[1].shown()}, TimeMargin: clocks[side].margin,
		}
		asked := time.Since(began)
		choice, err := bot.Ask(ctx, players[side], turn)
		spent := time.Since(began) - asked
		if err := clocks[side].charge(spent, err); err != nil {
			return side, err
		}
		if err := record.CheckVisits(p, choice.Visits); err != nil {
			return side, err
		}
		r.counts = append(r.counts, choice.Visits...)
		r.visits = append(r.visits, r.counts[len(r.counts)-len(choice.Visits):])
		r.moves = append(r.moves, choice.Move)
		r.searches = append(r.searches, datasets.Search{Score: int32(choice.Score), Scored: choice.Scored, Nodes: choice.Nodes, Time: spent})
		p = p.Play(choice.Move)
	}
}
