package cluster

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"time"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/record"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
)

// protocol numbers the messages below. A worker refuses a run with another.
const protocol = 3

// announcement describes a run to workers. It is repeated until the run is Over.
type announcement struct {
	Protocol  int         `json:"protocol"`
	Run       string      `json:"run"`
	Signature string      `json:"signature"`
	Over      bool        `json:"over,omitempty"`
	Bots      []botConfig `json:"bots,omitempty"`
	Rules     game.Rules  `json:"rules"`
	Seed      uint64      `json:"seed"`
	// Clock, Clocks and TimeMargin are those of [selfplay.Refereeing].
	Clock      bot.Clock     `json:"clock"`
	Clocks     []bot.Clock   `json:"clocks,omitempty"`
	TimeMargin time.Duration `json:"time_margin,omitempty"`
	// Series, unless empty, is shared by runs between which a worker may keep its engines running.
	Series string `json:"series,omitempty"`
	// AckWait is how long a worker may be silent before its batch goes to another.
	AckWait time.Duration `json:"ack_wait"`
}

// workerStatus is a worker's reply to an announcement. The worker takes part if
// Refused, Unable and Failure are empty.
type workerStatus struct {
	Worker string `json:"worker"`
	Cores  int    `json:"cores"`
	// Refused says why the worker's build does not fit, and Unable why it cannot
	// start the bots.
	Refused string `json:"refused,omitempty"`
	Unable  string `json:"unable,omitempty"`
	// Failure says why a batch has failed for good.
	Failure string `json:"failure,omitempty"`
}

// Batches are rows of variable-length integers and counted texts, because one
// submitter decodes what many workers encode.

type packer []byte

func (p *packer) number(n int64) { *p = binary.AppendVarint(*p, n) }

func (p *packer) text(text string) {
	p.number(int64(len(text)))
	*p = append(*p, text...)
}

func (p *packer) moves(moves []game.Move) {
	p.number(int64(len(moves)))
	for _, m := range moves {
		var buffer [64]byte
		text, _ := m.AppendText(buffer[:0])
		p.number(int64(len(text)))
		*p = append(*p, text...)
	}
}

var errMalformed = errors.New("the message is malformed")

// unpacker returns zeros after its first error.
type unpacker struct {
	rest []byte
	err  error
}

func (u *unpacker) fail(err error) {
	if u.err == nil && err != nil {
		u.rest, u.err = nil, err
	}
}

func (u *unpacker) number() int64 {
	n, size := binary.Varint(u.rest)
	if size <= 0 {
		u.fail(errMalformed)
		return 0
	}
	u.rest = u.rest[size:]
	return n
}

// upTo reads a number from zero to most.
func (u *unpacker) upTo(most int) int {
	n := u.number()
	if n < 0 || n > int64(most) {
		u.fail(errMalformed)
		return 0
	}
	return int(n)
}

// count reads the length of a list whose items take a byte or more each.
func (u *unpacker) count() int {
	n := u.upTo(math.MaxInt32)
	if n > len(u.rest) {
		u.fail(errMalformed)
		return 0
	}
	return n
}

func (u *unpacker) bytes() (text []byte) {
	n := u.count()
	text, u.rest = u.rest[:n], u.rest[n:]
	return text
}

// moves reads moves that follow those given.
func (u *unpacker) moves(before []game.Move) []game.Move {
	moves := make([]game.Move, len(before)+u.count())
	for i := copy(moves, before); i < len(moves) && u.err == nil; i++ {
		u.fail(moves[i].UnmarshalText(u.bytes()))
	}
	return moves
}

func packJob(number int64, fixtures []selfplay.Fixture) []byte {
	var p packer
	p.number(number)
	p.number(int64(len(fixtures)))
	for _, f := range fixtures {
		for _, n := range [...]int64{f.ID, f.Pair, int64(f.Black), int64(f.White)} {
			p.number(n)
		}
		p.text(f.Opening.Start.String())
		p.moves(f.Opening.Moves)
	}
	return p
}

func unpackJob(content []byte, setup selfplay.Setup) (number int64, fixtures []selfplay.Fixture, err error) {
	u := unpacker{rest: content}
	number = u.number()
	for n := u.upTo(maxBatchSize); n > 0 && u.err == nil; n-- {
		f := selfplay.Fixture{ID: u.number(), Pair: u.number(), Black: u.upTo(len(setup.Bots) - 1), White: u.upTo(len(setup.Bots) - 1)}
		f.Opening.Start, err = setup.Rules.ParseFEN(string(u.bytes()))
		u.fail(err)
		f.Opening.Moves = u.moves(nil)
		p := f.Opening.Start
		for _, m := range f.Opening.Moves {
			if !p.Legal(m) {
				u.fail(fmt.Errorf("the opening of game %d is not legal", f.ID))
				break
			}
			p = p.Play(m)
		}
		fixtures = append(fixtures, f)
	}
	return number, fixtures, u.err
}

// outcome is a played batch. Its games stay packed until their turn comes.
type outcome struct {
	number int64
	worker string
	spent  time.Duration
	games  []byte
}

func (o outcome) pack() []byte {
	var p packer
	p.number(o.number)
	p.text(o.worker)
	p.number(int64(o.spent))
	return append(p, o.games...)
}

func unpackOutcome(content []byte) (outcome, error) {
	u := unpacker{rest: content}
	o := outcome{number: u.number(), worker: string(u.bytes()), spent: time.Duration(u.number())}
	o.games = u.rest
	return o, u.err
}

// game packs what its fixture does not say of a game.
func (p *packer) game(g *datasets.Game) {
	p.number(g.ID)
	p.number(int64(g.Result))
	p.text(string(g.Ending))
	p.text(g.Note)
	for _, c := range record.Columns {
		p.text(c.JSON(&g.Details))
	}
	p.moves(g.Moves[g.OpeningPlies:])
	for _, s := range g.Searches[g.OpeningPlies:] {
		score := int64(s.Score) << 1
		if s.Scored {
			score |= 1
		}
		p.number(score)
		p.number(s.Nodes)
		p.number(int64(s.Time))
	}
}

// game returns the game of a fixture, once it has been replayed.
func (u *unpacker) game(f selfplay.Fixture, names []string) (*datasets.Game, error) {
	g := &datasets.Game{
		ID: u.number(), Pair: f.Pair, Black: names[f.Black], White: names[f.White],
		Start: f.Opening.Start, OpeningPlies: len(f.Opening.Moves),
		Result: game.Result(u.upTo(int(game.Draw))), Ending: game.Ending(u.bytes()), Note: string(u.bytes()),
	}
	for _, c := range record.Columns {
		if text := u.bytes(); len(text) > 0 && !c.Set(&g.Details, string(text)) {
			u.fail(errMalformed)
		}
	}
	g.Moves = u.moves(f.Opening.Moves)
	g.Searches = make([]datasets.Search, len(g.Moves))
	for i := g.OpeningPlies; i < len(g.Moves); i++ {
		score := u.number()
		g.Searches[i] = datasets.Search{Score: int32(score >> 1), Scored: score&1 == 1, Nodes: u.number(), Time: time.Duration(u.number())}
	}
	switch {
	case u.err != nil:
		return nil, u.err
	case g.ID != f.ID:
		return nil, fmt.Errorf("it is game %d", g.ID)
	case g.Result == game.Unfinished || g.Ending == datasets.Agreement || g.Ending == datasets.Adjudication:
		return nil, errors.New("it was not played out")
	}
	return g, g.Check()
}
