package serve

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"alquerque/cmd/internal/serve/rooms"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
)

// load is many players who use a saving server as the page does: each move is picked
// point by point and sent, while both seats wait for the change. Meanwhile every worker
// has a bot that thinks, and one visitor asks for proofs without a break.
type load struct {
	rooms, movesPerRoom int
	// pause is the mean time that a player takes over a move.
	pause time.Duration

	*site
	botMoves atomic.Int64
	mu       sync.Mutex
	// times holds how long each move took to be answered.
	times []time.Duration
	// finished counts the games that the players saw end, and last holds each room's latest moves.
	finished map[string]int
	last     map[string][]game.Move
}

// shortState is the part of a state that the players read. Decoding more would compete with the server's.
type shortState struct {
	ID      string
	Token   rooms.Token
	Version int64
	Moves   []game.Move
}

func (l *load) run(t testing.TB) {
	options := Options{Options: rooms.Options{
		Dir: t.TempDir(), Workers: rooms.DefaultWorkers(), Levels: specs(t, "alphabeta:movetime=100ms,exact=true,name=thinker"),
	}}
	l.site, l.finished, l.last = start(t, options), map[string]int{}, map[string][]game.Move{}
	background, stop := context.WithCancel(t.Context())
	var busy sync.WaitGroup
	for range 4 * options.Workers {
		busy.Go(func() { l.keepBotThinking(background, t) })
	}
	busy.Go(func() {
		for background.Err() == nil {
			if _, err := try[struct{}](background, l.site, "api/analysis", "", `{"prove":true}`); err != nil && background.Err() == nil {
				t.Error(err)
			}
		}
	})
	players, ctx := errgroup.WithContext(t.Context())
	for i := range l.rooms {
		players.Go(func() error { return l.playRoom(ctx, rng.Source(rng.Mix(uint64(i)))) })
	}
	err := players.Wait()
	stop()
	busy.Wait()
	testkit.Check(t, err)
	l.stop()
	l.checkNothingIsLost(t, options)
}

func (l *load) keepBotThinking(ctx context.Context, t testing.TB) {
	state, err := try[shortState](ctx, l.site, "api/games", "", `{"mode":"bot","bot":"thinker","side":"white"}`)
	for route, token := "api/games/"+state.ID, state.Token; err == nil; {
		if _, err = try[shortState](ctx, l.site, fmt.Sprintf("%s?after=%d", route, state.Version), token, ""); err == nil {
			l.botMoves.Add(1)
			state, err = try[shortState](ctx, l.site, route+"/actions", token, `{"action":"again"}`)
		}
	}
	if ctx.Err() == nil {
		t.Error(err)
	}
}

func (l *load) playRoom(ctx context.Context, random rng.Source) error {
	host, err := try[shortState](ctx, l.site, "api/games", "", `{"mode":"room"}`)
	if err != nil {
		return err
	}
	route := "api/games/" + host.ID
	guest, err := try[shortState](ctx, l.site, route+"/seat", "", "{}")
	if err != nil {
		return err
	}
	seats := []rooms.Token{host.Token, guest.Token}
	p, version, moves := game.Start(), guest.Version, []game.Move(nil)
	for range l.movesPerRoom {
		legal := p.Moves()
		m := legal[random.IntN(len(legal))]
		moves = append(moves, m)
		var turn errgroup.Group
		for _, token := range seats {
			turn.Go(func() error { return l.awaitMoves(ctx, route, token, version, moves) })
		}
		time.Sleep(time.Duration(2 * random.Float64() * float64(l.pause)))
		if err := l.enter(ctx, route, seats[p.Side()], p, m); err != nil {
			return err
		} else if err := turn.Wait(); err != nil {
			return err
		}
		if p, version = p.Play(m), version+1; len(p.Moves()) > 0 {
			continue
		}
		l.note(func() { l.finished[fmt.Sprint(moves)]++ })
		for _, token := range seats {
			if _, err := try[shortState](ctx, l.site, route+"/actions", token, `{"action":"again"}`); err != nil {
				return err
			}
		}
		slices.Reverse(seats)
		p, version, moves = game.Start(), version+2, nil
	}
	l.note(func() { l.last[host.ID] = moves })
	return nil
}

func (l *load) enter(ctx context.Context, route string, token rooms.Token, p game.Position, m game.Move) error {
	var path []string
	for _, point := range m.Path() {
		body := fmt.Sprintf(`{"fen":"%v","path":[%s],"point":"%v"}`, p, strings.Join(path, ","), point)
		if _, err := try[struct{}](ctx, l.site, "api/pick", "", body); err != nil {
			return err
		}
		path = append(path, `"`+point.String()+`"`)
	}
	began := time.Now()
	_, err := try[struct{}](ctx, l.site, route+"/actions", token, fmt.Sprintf(`{"action":"move","move":"%v","fen":"%v"}`, m, p))
	spent := time.Since(began)
	l.note(func() { l.times = append(l.times, spent) })
	return err
}

func (l *load) awaitMoves(ctx context.Context, route string, token rooms.Token, version int64, want []game.Move) (err error) {
	seen := shortState{Version: version}
	for err == nil && seen.Version == version {
		seen, err = try[shortState](ctx, l.site, fmt.Sprintf("%s?after=%d", route, version), token, "")
	}
	if err == nil && !slices.Equal(seen.Moves, want) {
		return fmt.Errorf("a seat saw %v, want %v", seen.Moves, want)
	}
	return err
}

func (l *load) note(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

// checkNothingIsLost compares the players' own lists with the dataset and a restarted server.
func (l *load) checkNothingIsLost(t testing.TB, options Options) {
	for _, g := range testgames.Load(t, options.Dir) {
		l.finished[fmt.Sprint(g.Moves)]--
	}
	for moves, missing := range l.finished {
		if missing != 0 {
			t.Errorf("played %d times more than stored: %s", missing, moves)
		}
	}
	restarted := start(t, options)
	defer restarted.stop()
	for id, want := range l.last {
		if got := call[shortState](t, restarted, "api/games/"+id, "", "").Moves; !slices.Equal(got, want) {
			t.Errorf("after a restart a room has %v, want %v", got, want)
		}
	}
}

func TestBusyRoomsLoseNoMove(t *testing.T) {
	l := load{rooms: 20, movesPerRoom: 40}
	l.run(t)
	if len(l.times) != 800 || len(l.finished) == 0 {
		t.Errorf("%d moves were played, and %d games finished", len(l.times), len(l.finished))
	}
}

// BenchmarkBusyRooms plays b.N moves in each of 200 rooms. Run it with -benchtime 60x.
func BenchmarkBusyRooms(b *testing.B) {
	for _, pause := range []time.Duration{time.Second, 250 * time.Millisecond, 0} {
		b.Run(fmt.Sprint("pause=", pause), func(b *testing.B) {
			l := load{rooms: 200, movesPerRoom: b.N, pause: pause}
			l.run(b)
			slices.Sort(l.times)
			for unit, share := range map[string]float64{"p50-ms": 0.5, "p99-ms": 0.99, "max-ms": 1} {
				b.ReportMetric(l.times[int(share*float64(len(l.times)-1))].Seconds()*1000, unit)
			}
			b.ReportMetric(float64(len(l.times))/b.Elapsed().Seconds(), "moves/s")
			b.ReportMetric(float64(l.botMoves.Load()), "bot-moves")
			b.ReportMetric(0, "ns/op")
		})
	}
}
