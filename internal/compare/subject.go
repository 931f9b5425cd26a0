package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/format"
	"alquerque/internal/parallel"
	"alquerque/internal/record"
	"alquerque/selfplay/bot"
)

// subject is one of the two bots.
type subject struct {
	spec  bot.Spec
	rules game.Rules
	// own are the limits of its spec. If it goes by the time, asked replace them; else those are zero.
	own, asked bot.Limits
	// scale is how it writes a win, once claims has found that out.
	scale scale
	// forfeits holds the games in which it crashed, hung or played an illegal move.
	forfeits []answers
}

// A bot that goes by the time is asked for a small search, because the questions are many.
var quickSearch = bot.Limits{Nodes: 2000, Time: 5 * time.Millisecond}

func newSubject(spec bot.Spec, rules game.Rules) *subject {
	s := &subject{spec: spec, rules: rules, own: spec.Limits()}
	if GoesByTime(spec) {
		s.asked = bot.Limits{Depth: s.own.Depth, Nodes: cmp.Or(s.own.Nodes, quickSearch.Nodes), Time: quickSearch.Time}
	}
	return s
}

// GoesByTime reports whether a bot's answers depend on the machine's speed, even without a clock.
func GoesByTime(spec bot.Spec) bool {
	return spec.Limits().Time > 0 || spec.External() && spec.Limits() == bot.Limits{}
}

// question is a turn, which may open a game.
type question struct {
	bot.Turn
	// newGame says that the bot is first told to forget all, and given seed.
	newGame bool
	seed    uint64
}

func opening(p game.Position, seed uint64) question { return question{bot.At(p), true, seed} }

// then returns the question after some more moves of the same game.
func (q question) then(moves ...game.Move) question {
	for _, m := range moves {
		q.Position, q.Moves = q.Position.Play(m), append(slices.Clip(q.Moves), m)
	}
	q.newGame = false
	return q
}

// shallow returns q for a search of at most so many plies. The bot's other limits stay, in case it ignores a depth.
func (s *subject) shallow(q question, depth int) question {
	q.Limits = cmp.Or(s.asked, s.own)
	q.Limits.Depth = min(depth, cmp.Or(q.Limits.Depth, depth))
	return q
}

// reply is what a bot said. Its score is zero if it gave none.
type reply struct {
	move   game.Move
	score  eval.Score
	scored bool
	nodes  int64
}

func (r reply) String() string {
	if r.move == (game.Move{}) {
		return "no move"
	}
	text := r.move.String()
	if r.scored {
		text += fmt.Sprintf(", score %d", r.score)
	}
	if r.nodes > 0 {
		text += ", " + format.Plural(r.nodes, "node")
	}
	return text
}

// answer is a question and its reply. The move is zero if the bot resigned or forfeited.
type answer struct {
	question
	reply
	depth int
	// spent is the processor time of the search, if it was timed.
	spent   time.Duration
	forfeit *bot.Forfeit
}

// answers are those that one copy of a bot gave in a row.
type answers []answer

func (list answers) last() answer { return list[len(list)-1] }

// interview puts questions to one copy of a bot. After a forfeit or an error it asks no more.
type interview struct {
	*subject
	ctx     context.Context
	player  bot.Player
	answers answers
	err     error
	timed   bool
}

func (s *subject) interview(ctx context.Context) *interview {
	player, err := s.spec.New(s.rules)
	return &interview{subject: s, ctx: ctx, player: player, err: err}
}

func (in *interview) close() {
	if in.player != nil {
		_ = in.player.Close() // the answers are in
	}
}

func (in *interview) ask(q question) answer {
	if in.err != nil || len(in.answers) > 0 && in.answers.last().forfeit != nil {
		return answer{}
	}
	q.Limits = cmp.Or(q.Limits, in.asked)
	a := answer{question: q}
	var choice bot.Choice
	var err error
	if q.newGame {
		err = in.player.NewGame(in.ctx, q.seed)
	}
	if search := func() { choice, err = bot.Ask(in.ctx, in.player, q.Turn) }; err == nil && in.timed {
		a.spent = bot.ProcessorTime(in.player, search)
	} else if err == nil {
		search()
	}
	if forfeit, ok := errors.AsType[*bot.Forfeit](err); ok && forfeit.Ending != record.Resignation {
		a.forfeit = forfeit
	} else if !ok && err != nil {
		in.err = fmt.Errorf("%s: %w", in.spec.Name(), err)
	} else if err == nil {
		a.reply, a.depth = reply{move: choice.Move, scored: choice.Scored, nodes: choice.Nodes}, choice.Depth
		if choice.Scored {
			a.score = choice.Score
		}
	}
	in.answers = append(in.answers, a)
	return a
}

// take returns the answers since it was last called.
func (in *interview) take() (taken answers) {
	taken, in.answers = in.answers, nil
	return taken
}

// errForfeits ends the questions, because each forfeit costs a restart or a long wait.
var errForfeits = errors.New("a bot failed to answer too often")

// tooManyForfeits reports whether it is time to give up. A hang counts as ten.
func tooManyForfeits(forfeits []answers) bool {
	const most = 30
	weight := len(forfeits)
	for _, list := range forfeits {
		if list.last().forfeit.Ending == record.Hang {
			weight += 9
		}
	}
	return weight >= most
}

// setForfeitAside returns the answers, or none if they end in a forfeit.
func (s *subject) setForfeitAside(list answers) (answers, error) {
	if len(list) == 0 || list.last().forfeit == nil {
		return list, nil
	}
	if s.forfeits = append(s.forfeits, list); tooManyForfeits(s.forfeits) {
		return nil, errForfeits
	}
	return nil, nil
}

// askEach runs a script for each job with each bot, and adds the answers to all.
func askEach[J any](ctx context.Context, c *comparison, kind Kind, all map[*subject][]answers, jobs []J, script func(*interview, J)) error {
	done := int64(0)
	for _, s := range c.subjects() {
		start := func() parallel.Worker[J, answers] {
			in := s.interview(ctx)
			return parallel.Worker[J, answers]{Close: in.close, Do: func(ctx context.Context, job J) (answers, error) {
				in.ctx = ctx
				script(in, job)
				return in.take(), in.err
			}}
		}
		for list, err := range parallel.Ordered(ctx, c.Workers, parallel.Jobs(slices.Values(jobs)), start) {
			if err == nil {
				list, err = s.setForfeitAside(list)
			}
			if err != nil {
				return err
			}
			all[s], done = append(all[s], list), done+1
			c.Progress.Report(string(kind), done, 2*int64(len(jobs)))
		}
	}
	return nil
}

// commands returns the UGI lines that ask for some answers again.
func (s *subject) commands(ctx context.Context, list answers) []string {
	lines, seeded := []string{"ugi"}, !s.spec.Deterministic()
	if session, err := s.spec.OpenSession(ctx, s.rules); err == nil {
		seeded = session.HasOption("GameSeed")
		_ = session.Close()
	}
	if limit := list[0].Position.Rules().Limit(); limit != game.DefaultQuietLimit {
		lines = append(lines, fmt.Sprint("setoption name QuietLimit value ", limit))
	}
	for key, value := range s.spec.Settings() {
		if name, ok := strings.CutPrefix(key, "option."); ok {
			lines = append(lines, "setoption name "+name+" value "+value)
		}
	}
	for _, a := range list {
		if a.newGame && seeded {
			lines = append(lines, fmt.Sprint("setoption name GameSeed value ", a.seed))
		}
		if a.newGame {
			lines = append(lines, "uginewgame")
		}
		position, search, limits := "position fen "+a.Start.String(), "go", cmp.Or(a.Limits, s.own)
		if len(a.Moves) > 0 {
			position += " moves " + strings.Trim(fmt.Sprint(a.Moves), "[]")
		}
		for i, limit := range []int64{int64(limits.Depth), limits.Nodes, limits.Time.Milliseconds()} {
			if limit > 0 {
				search += fmt.Sprintf(" %s %d", [...]string{"depth", "nodes", "movetime"}[i], limit)
			}
		}
		lines = append(lines, position, search)
	}
	return lines
}
