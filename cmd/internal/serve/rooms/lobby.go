// Package rooms holds the games in progress of "alquerque serve": their seats,
// offers, bots and files. A game against a bot or on one device is a room that no
// one else can join.
package rooms

import (
	"cmp"
	"context"
	"crypto/rand"
	"iter"
	"runtime"
	"sync"
	"time"

	"alquerque/cmd/internal/serve/refusal"
	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

// The defaults of Options.
const (
	DefaultMaxRooms  = 1000
	DefaultIdle      = 24 * time.Hour
	DefaultThinkTime = 5 * time.Second
)

// DefaultWorkers is half of the cores, so that bots leave some for analysis.
func DefaultWorkers() int { return max(1, runtime.NumCPU()/2) }

// Options configures a Lobby. The zero value has no bots and saves nothing.
type Options struct {
	Rules game.Rules
	// Levels, weakest first, and Bots are all that a visitor can play against.
	Levels, Bots []bot.Spec
	// NoVary leaves the key vary off for the bots that do not set it.
	NoVary bool
	// Book, unless nil, supplies the openings of new games in turn.
	Book *openings.Book
	Seed uint64
	// Dir, unless empty, is the dataset of finished games, and keeps the others.
	Dir      string
	MaxRooms int
	// Idle is how long a room lasts after its last change.
	Idle time.Duration
	// Workers is the number of bots that think at once, each for ThinkTime at most.
	Workers   int
	ThinkTime time.Duration
	// Warn, unless nil, is told when saving or a bot fails.
	Warn func(error)
}

// Lobby holds all rooms. It is safe for concurrent use. With a folder, a call that
// changes a room returns when the change is on disk.
type Lobby struct {
	options Options
	bots    *botPool
	store   *store // nil without a folder
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	// mu guards all below and every room. It is never held for a search or a write.
	mu          sync.Mutex
	rooms       map[string]*room
	started     uint64
	nextOpening func() (openings.Opening, bool)
	closeBook   func()
}

// Open starts a lobby, with the games that options.Dir kept.
func Open(ctx context.Context, options Options) (*Lobby, error) {
	options.MaxRooms = cmp.Or(options.MaxRooms, DefaultMaxRooms)
	options.Idle = cmp.Or(options.Idle, DefaultIdle)
	options.Workers = cmp.Or(options.Workers, DefaultWorkers())
	options.ThinkTime = cmp.Or(options.ThinkTime, DefaultThinkTime)
	if options.Warn == nil {
		options.Warn = func(error) {}
	}
	bots, err := newBotPool(ctx, options)
	if err != nil {
		return nil, err
	}
	l := &Lobby{options: options, bots: bots, rooms: map[string]*room{}, closeBook: func() {}}
	if options.Dir != "" {
		if l.store, err = openStore(l); err != nil {
			return nil, err
		}
	}
	l.ctx, l.stop = context.WithCancel(context.Background())
	if options.Book != nil {
		l.nextOpening, l.closeBook = iter.Pull(options.Book.Endless())
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.rooms {
		l.updateTask(r)
	}
	l.running.Go(l.expireRegularly)
	return l, nil
}

// Options returns the lobby's options with their defaults filled in.
func (l *Lobby) Options() Options { return l.options }

// Close stops the bots and saves what is left.
func (l *Lobby) Close() error {
	l.mu.Lock()
	l.stop()
	l.closeBook()
	l.mu.Unlock()
	l.running.Wait()
	l.bots.close()
	return l.store.close()
}

// Create opens a room, and returns it with the token of its creator's seat.
func (l *Lobby) Create(setup Setup) (State, error) {
	r := &room{id: rand.Text(), changed: make(chan struct{})}
	token, err := r.assignSeats(setup, l.bots)
	if err != nil {
		return State{}, err
	}
	start, err := ParsePosition(l.options.Rules, setup.FEN)
	if err != nil {
		return State{}, err
	}
	if result, ending := start.Outcome(); result != game.Unfinished {
		return State{}, refusal.New(refusal.Invalid, "The game is already over in this position (%s).", ending)
	}
	opening := openings.Opening{Start: start}
	state, err := l.update(func() (*room, Token, error) {
		if len(l.rooms) >= l.options.MaxRooms && !l.evict() {
			return nil, "", refusal.New(refusal.Busy, "The server holds its limit of %d games. Try again later.", l.options.MaxRooms)
		}
		if setup.FEN == "" && l.options.Book != nil {
			opening, _ = l.nextOpening()
		}
		r.begin(opening, l.nextSeed())
		l.rooms[r.id] = r
		l.store.addBot(l.bots.named[setup.Bot])
		return r, token, nil
	})
	if err == nil {
		state.Token = token
	}
	return state, err
}

// Join gives the open seat of a room to a visitor, and returns its token. A visitor who
// brings a token keeps the seat even if the answer is lost, and may ask again.
func (l *Lobby) Join(id string, token Token, name string) (State, error) {
	if token = cmp.Or(token, newToken()); len(token) < minTokenLength {
		return State{}, refusal.New(refusal.Invalid, "A token has at least %d random characters.", minTokenLength)
	}
	state, err := l.update(func() (*room, Token, error) {
		r, err := l.find(id)
		if err == nil && len(r.held(token)) == 0 {
			err = r.seatGuest(token, name, l.bots)
		}
		return r, token, err
	})
	if err == nil {
		state.Token = token
	}
	return state, err
}

// Act does something for the seat that token holds.
func (l *Lobby) Act(id string, token Token, action Action) (State, error) {
	return l.update(func() (*room, Token, error) {
		r, err := l.find(id)
		if err == nil {
			err = l.apply(r, token, action)
		}
		return r, token, err
	})
}

// update makes a change, tells everyone of it, and waits until it is saved. It
// returns the room as the token's holder sees it.
func (l *Lobby) update(change func() (*room, Token, error)) (State, error) {
	state, saved, err := func() (State, <-chan struct{}, error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.ctx.Err() != nil {
			return State{}, nil, refusal.New(refusal.Busy, "The server is stopping.")
		}
		r, token, err := change()
		if err != nil {
			return State{}, nil, err
		}
		saved := l.publish(r)
		return l.state(r, token), saved, nil
	}()
	if saved != nil {
		<-saved
		state.Unsaved = l.store.failing()
	}
	return state, err
}

// publish is called after every change of a room. The channel, unless nil, is closed when
// the change has been saved.
func (l *Lobby) publish(r *room) (saved <-chan struct{}) {
	if r.over() && !r.recorded() {
		l.finish(r)
	}
	r.lastChange = time.Now()
	r.announce()
	l.updateTask(r)
	return l.store.request()
}

// announceAll wakes every visitor, when saving has begun to fail or works again.
func (l *Lobby) announceAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.rooms {
		r.announce()
	}
}

// Unsaved reports whether the lobby fails to write its folder.
func (l *Lobby) Unsaved() bool { return l.store.failing() }

// Claim is a room and the token of a seat in it.
type Claim struct {
	ID    string `json:"id"`
	Token Token  `json:"token"`
}

// Held returns, in their order, the rooms that are here and in which the claim holds a seat.
func (l *Lobby) Held(claims []Claim) []State {
	l.mu.Lock()
	defer l.mu.Unlock()
	states, seen := []State{}, map[*room]bool{}
	for _, claim := range claims {
		if r := l.rooms[claim.ID]; r != nil && !seen[r] && len(r.held(claim.Token)) > 0 {
			states, seen[r] = append(states, l.state(r, claim.Token)), true
		}
	}
	return states
}

// Watch returns a room as token's holder sees it. While the room's version is
// after, it waits for a change or for the end of ctx.
func (l *Lobby) Watch(ctx context.Context, id string, token Token, after int64) (State, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r := l.rooms[id]; r != nil && r.version == after {
		changed := r.changed
		l.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		l.mu.Lock()
	}
	r, err := l.find(id)
	if err != nil {
		return State{}, err
	}
	return l.state(r, token), nil
}

// Game returns the record of a room's game: that of a round, or the current one for zero.
func (l *Lobby) Game(id string, round int64) (*datasets.Game, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	r, err := l.find(id)
	if err != nil {
		return nil, err
	}
	return r.gameOf(round, l.options.Rules)
}

func (l *Lobby) find(id string) (*room, error) {
	if r := l.rooms[id]; r != nil {
		return r, nil
	}
	return nil, refusal.New(refusal.Missing, "There is no such game. Its link may be wrong, or it may have expired.")
}

func (l *Lobby) nextSeed() uint64 {
	l.started++
	return rng.Derive(l.options.Seed, l.started)
}

// ParsePosition reads a visitor's FEN. An empty one is the start position.
func ParsePosition(rules game.Rules, fen string) (game.Position, error) {
	if fen == "" {
		return rules.Start(), nil
	}
	p, err := rules.ParseFEN(fen)
	if err != nil {
		return p, refusal.New(refusal.Invalid, "The position cannot be read: %v.", err)
	}
	return p, nil
}
