package train

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/progress"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
	"alquerque/solver"
)

// Options describes a run. The zero value trains from [eval.Plain] for ten minutes,
// on all cores.
type Options struct {
	// The run ends after Generations, or when another would not fit into Time. If
	// only one is set, it is the only limit. Both count earlier runs in the same folder.
	Generations int
	Time        time.Duration

	// From holds the starting weights.
	From *eval.Weights
	// Features are what each generation fits. Nil means those of From: our own, unless
	// a [eval.FeatureSet] made or loaded it.
	Features *eval.FeatureSet
	// NoNetwork fits the features alone, so that their weights are the whole evaluation.
	NoNetwork bool
	// Player plays the training games, and Judge the matches. Both are given each
	// generation's weights.
	Player, Judge bot.Spec
	// Games is the self-play of a generation, MatchGames its match against the
	// champion, and FinalGames the match that ends the run.
	Games, MatchGames, FinalGames int64
	// Window is the number of generations whose games a fit reads.
	Window int
	// Epochs, Scores and Nearby are as in [alquerque/eval/fit.Options]. The last two
	// may be zero, so nil stands for their defaults.
	Epochs int
	Scores *float64
	Nearby *int
	// Tables label endgames and grade each generation. Nil means the default set of
	// [solver.LoadTables], which is built in the user's cache on first use.
	Tables *solver.Tables

	Rules game.Rules
	Seed  uint64
	// Book is for the training games, and nil for generated openings. Matches always
	// generate their own.
	Book *openings.Book
	// Runner plays the games; nil means this machine.
	Runner selfplay.Runner
	// Workers is the number of threads on this machine; zero means one for each core.
	Workers int

	// Progress, unless nil, is told how far each stage has come.
	Progress progress.Func
	// Saved, unless nil, is called each time the state has been written, and must not
	// change it. Its error ends the run.
	Saved func(*State) error
}

// DefaultOptions returns what the counts, the time and the bots of zero [Options] stand for.
func DefaultOptions() Options {
	// Neither spec names a file, so neither can fail.
	player, _ := bot.Parse("alphabeta:nodes=300,random=0.05")
	judge, _ := bot.Parse("alphabeta:nodes=1000")
	return Options{
		Time: 10 * time.Minute, Player: player, Judge: judge, Games: 20_000, MatchGames: 1000, FinalGames: 2000,
		Window: 4, Epochs: 1, Scores: new(0.3), Nearby: new(2),
	}
}

// fillDefaults leaves out Tables, which have to be closed.
func (o *Options) fillDefaults() {
	d := DefaultOptions()
	if o.Generations == 0 {
		o.Time = cmp.Or(o.Time, d.Time)
	}
	o.From = cmp.Or(o.From, eval.Plain())
	o.Features = cmp.Or(o.Features, o.From.FeatureSet())
	o.Games, o.MatchGames, o.FinalGames = cmp.Or(o.Games, d.Games), cmp.Or(o.MatchGames, d.MatchGames), cmp.Or(o.FinalGames, d.FinalGames)
	o.Window, o.Epochs = cmp.Or(o.Window, d.Window), cmp.Or(o.Epochs, d.Epochs)
	o.Scores, o.Nearby = cmp.Or(o.Scores, d.Scores), cmp.Or(o.Nearby, d.Nearby)
	if o.Runner == nil {
		o.Runner = selfplay.Local{Workers: o.Workers}
	}
	if o.Player.Kind() == "" {
		o.Player = d.Player
	}
	if o.Judge.Kind() == "" {
		o.Judge = d.Judge
	}
}

func (o Options) check() error {
	for _, spec := range [...]bot.Spec{o.Player, o.Judge} {
		if spec.Weights() == nil {
			return fmt.Errorf("%v cannot be trained, because it takes no weights", spec)
		}
	}
	switch {
	case !(*o.Scores >= 0 && *o.Scores <= 1):
		return fmt.Errorf("the weight of search scores is %v (accepted: 0 to 1)", *o.Scores)
	case min(o.Games, o.FinalGames) < 0 || min(o.Generations, o.Window, o.Epochs, *o.Nearby) < 0 || o.Time < 0:
		return errors.New("a count or the time limit is negative")
	case o.MatchGames < 2:
		return fmt.Errorf("a generation's match needs at least 2 games, not %d", o.MatchGames)
	}
	if o.From.FeatureSet() != nil {
		if _, err := o.Features.Decode("the starting weights", o.From.Encode()); err != nil {
			return err
		}
	}
	return o.Rules.Validate()
}

func (o Options) settings() Settings {
	s := Settings{
		Games: o.Games, Window: o.Window, Epochs: o.Epochs, Scores: *o.Scores, Nearby: *o.Nearby, MatchGames: o.MatchGames,
		QuietLimit: o.Rules.Limit(), Seed: o.Seed, Openings: "generated", Player: o.Player.String(), Judge: o.Judge.String(),
		From: o.From.Hash(), TablePieces: o.Tables.Pieces(), Signature: selfplay.Signature(), NoNetwork: o.NoNetwork,
	}
	if names := o.Features.String(); names != (*eval.FeatureSet)(nil).String() {
		s.Features = names
	}
	if o.Book != nil {
		s.Openings = o.Book.String()
	}
	return s
}
