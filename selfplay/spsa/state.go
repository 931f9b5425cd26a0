package spsa

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"alquerque/internal/atomicfile"
	"alquerque/internal/textfile"
)

// What a run's folder holds, besides the closing matches.
const (
	gamesFolder = "games"
	stateFile   = "tune.json"
	botFile     = "tuned.toml"

	stateFormat  = "alquerque-tune"
	stateVersion = 1
)

// state is what cannot be found again from the stored games.
type state struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Survey
	// Seconds is the time spent so far.
	Seconds float64 `json:"seconds"`
	Rounds  []round `json:"rounds"`
}

// round is an end of the tuning games, and the test of its values. A run that is extended has several.
type round struct {
	Games  int64     `json:"games"`
	Stop   Stop      `json:"stop"`
	Values []float64 `json:"values"`
	// Effects is [Result.Effects], once the round has passed.
	Effects []float64 `json:"effects,omitempty"`
	// TimeLimit is the Time of the options, in seconds.
	TimeLimit float64 `json:"time_limit"`
	// GamesLeft, unless zero, is how many games the closing matches have time for.
	GamesLeft int64 `json:"games_left"`
	Passed    bool  `json:"passed"`
	// Seconds is the time spent at the end of those matches, and zero until then.
	Seconds float64 `json:"seconds"`
}

// Stop says what ended the tuning games.
type Stop string

// The ends of a run.
const (
	Settled    Stop = "settled"
	OutOfTime  Stop = "time"
	OutOfGames Stop = "games"
)

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// last returns the zero round if there is none.
func (s *state) last() round {
	if len(s.Rounds) == 0 {
		return round{}
	}
	return s.Rounds[len(s.Rounds)-1]
}

// wantsRound reports whether the options ask for more than the rounds so far.
func (t *tuner) wantsRound() bool {
	switch last := t.state.last(); {
	case len(t.state.Rounds) == 0:
		return true
	case last.Seconds == 0, t.Games > 0 && t.Games <= last.Games, t.Time > 0 && t.Time.Seconds() <= max(last.TimeLimit, last.Seconds):
		return false
	default:
		return last.Stop != Settled || t.Games > 0 || t.Time > 0
	}
}

func (t *tuner) addRound(stop Stop) {
	r := round{Games: 2 * t.walk.done, Stop: stop, Values: t.walk.result(), TimeLimit: t.Time.Seconds()}
	if t.Time > 0 && t.played > 0 {
		const leastGames = 60 // with fewer, no test can pass
		r.GamesLeft = max(leastGames, int64((t.Time-t.spent())/max(t.timeFor(1), 1)))
	}
	t.state.Rounds = append(t.state.Rounds, r)
}

func (t *tuner) load() error {
	path := t.inDir(stateFile)
	text, err := textfile.Read(path, 1<<24)
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s is missing, so the run cannot be resumed: use another folder", path)
	} else if err != nil {
		return err
	}
	var s state
	if err := textfile.DecodeJSON(path, text, stateFormat, stateVersion, &s); err != nil {
		return err
	}
	misfit := func(r round) bool {
		return len(r.Values) != len(s.Parameters) || r.Effects != nil && len(r.Effects) != len(r.Values)
	}
	if len(s.Parameters) == 0 || slices.ContainsFunc(s.Rounds, misfit) || slices.ContainsFunc(s.Parameters, func(p Parameter) bool { return !(p.Step > 0) }) {
		return fmt.Errorf("%s is damaged: its parameters, steps and values do not fit together", path)
	}
	t.state, t.began = s, t.began.Add(-seconds(s.Seconds))
	return nil
}

func (t *tuner) save() error {
	if t.Dir == "" {
		return nil
	}
	t.state.Format, t.state.Version = stateFormat, stateVersion
	if last := t.state.last(); t.played > 0 || last.Seconds == 0 {
		t.state.Seconds = t.spent().Seconds()
	} else { // showing a finished run again uses none of its time
		t.state.Seconds = max(t.state.Seconds, last.Seconds)
	}
	return atomicfile.WriteJSON(t.inDir(stateFile), t.state)
}
