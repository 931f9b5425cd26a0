package rooms

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"alquerque/alphabeta"
	"alquerque/cmd/internal/board"
	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
)

// botPool runs the bots. A player serves any room, and starts a new game before
// each search, so memory and processes grow with the workers and not with the rooms.
type botPool struct {
	rules     game.Rules
	thinkTime time.Duration
	names     []string
	specs     map[string]bot.Spec
	// named describes the bots that are not levels.
	named map[string]datasets.Bot
	// free holds the idle workers. Searches get them in the order of asking.
	free chan worker
}

// worker holds a player of each bot that it has been asked for.
type worker map[string]bot.Player

func newBotPool(ctx context.Context, options Options) (*botPool, error) {
	p := &botPool{
		rules: options.Rules, thinkTime: options.ThinkTime,
		specs: map[string]bot.Spec{}, named: map[string]datasets.Bot{}, free: make(chan worker, options.Workers),
	}
	for _, spec := range slices.Concat(options.Levels, options.Bots) {
		name := spec.Name()
		if name == anonymous || p.has(name) && p.specs[name].String() != spec.String() {
			return nil, fmt.Errorf("the name %q is taken: give the bot another with name=TEXT", name)
		} else if !p.has(name) {
			p.names, p.specs[name] = append(p.names, name), spec
		}
	}
	for name, spec := range p.specs {
		var err error
		if p.specs[name], err = asOpponent(spec, options); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	for _, spec := range options.Bots {
		if err := p.checkStart(ctx, p.specs[spec.Name()]); err != nil {
			return nil, fmt.Errorf("%s: %w", spec.Name(), err)
		}
		described := spec.Describe()
		described.Spec = spec.String() // as it was given; see asOpponent
		p.named[spec.Name()] = described
	}
	for range options.Workers {
		p.free <- worker{}
	}
	return p, nil
}

// asOpponent returns the bot as it plays here. It is named and described as it was
// given, so that a folder's games go on whichever way the switches stand.
func asOpponent(spec bot.Spec, options Options) (bot.Spec, error) {
	if options.NoVary {
		return spec, nil
	}
	return board.TurnOn(spec, "vary")
}

// checkStart reports a bot that cannot start, before any visitor chooses it.
func (p *botPool) checkStart(ctx context.Context, spec bot.Spec) error {
	player, err := spec.New(p.rules)
	if err != nil {
		return err
	}
	return errors.Join(player.NewGame(ctx, 0), player.Close())
}

func (p *botPool) has(name string) bool {
	_, ok := p.specs[name]
	return ok
}

// searchResult is a bot's choice, and the time that it took once a worker was free.
type searchResult struct {
	bot.Choice
	spent time.Duration
}

// search waits for a worker, and has a bot search for the think time at most.
func (p *botPool) search(ctx context.Context, name string, seed uint64, turn bot.Turn) (t searchResult, err error) {
	var w worker
	select {
	case w = <-p.free:
		defer func() { p.free <- w }()
	case <-ctx.Done():
		return t, ctx.Err()
	}
	player := w[name]
	if player == nil {
		if player, err = p.specs[name].New(p.rules); err != nil {
			return t, err
		}
		w[name] = player
	}
	if err := player.NewGame(ctx, seed); err != nil {
		return t, err
	}
	began := time.Now()
	t.Choice, err = bot.Ask(ctx, timedPlayer{player, p.thinkTime}, turn)
	t.spent = time.Since(began)
	return t, err
}

// timedPlayer stops a search at a time limit. A player that has no move by then forfeits.
type timedPlayer struct {
	bot.Player
	limit time.Duration
}

func (p timedPlayer) Choose(ctx context.Context, turn bot.Turn) (bot.Choice, error) {
	ctx, cancel := context.WithTimeout(ctx, p.limit)
	defer cancel()
	choice, err := p.Player.Choose(ctx, turn)
	if err != nil && ctx.Err() != nil {
		err = &bot.Forfeit{Ending: datasets.OutOfTime, Note: fmt.Sprintf("no move within the server's limit of %v", p.limit)}
	}
	return choice, err
}

// close must be called after every search has ended.
func (p *botPool) close() {
	for range len(p.free) {
		for _, player := range <-p.free {
			_ = player.Close() // a player that ends badly changes no game
		}
	}
}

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
	q = botRequest{r.position, rng.Derive(r.seed, uint64(len(r.game.Moves))), game.Side(at), r.DrawOffer != ""}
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
