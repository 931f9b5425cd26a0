package train

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"alquerque/internal/textfile"
	"alquerque/stats"
)

const (
	stateFormat  = "alquerque-training"
	stateVersion = 2 // version 1 has neither Settings.Features nor NoNetwork, and is written when it will do
	stateFile    = "train.json"
)

// State is a run so far, and the content of its train.json.
type State struct {
	Format   string   `json:"format"`
	Version  int      `json:"version"`
	Settings Settings `json:"settings"`
	// Generations starts with the starting weights, as number 0.
	Generations []Generation `json:"generations"`
	// Champion is the number of the generation that is the best so far.
	Champion int `json:"champion"`
	// Final is the champion against the starting weights, in games that played no
	// part in selection. It is nil until the run ends, or if nothing was promoted.
	Final *Final `json:"final,omitempty"`
}

// Generation is one turn of self-play, fit and match.
type Generation struct {
	Number    int `json:"number"`
	Positions int `json:"positions,omitempty"`
	// The losses are those of the generation before and of this one, on the same
	// held-out positions, less the loss of a perfect prediction.
	LossBefore float64 `json:"excess_loss_before,omitempty"`
	LossAfter  float64 `json:"excess_loss,omitempty"`
	// AgainstChampion decided Promoted. AgainstStart only draws the curve.
	AgainstChampion stats.Estimate `json:"against_champion,omitzero"`
	AgainstStart    stats.Estimate `json:"against_start,omitzero"`
	Promoted        bool           `json:"promoted"`
	// Errors is the share of critical endgames in which it gave up value.
	Errors  stats.Share `json:"errors"`
	Seconds float64     `json:"seconds"`
}

// Final is the last match.
type Final struct {
	Champion int   `json:"champion"`
	Games    int64 `json:"games"`
	stats.Estimate
}

// Settings records the [Options] that decide the generations. From is a hash of the weights.
type Settings struct {
	Games       int64   `json:"games"`
	Window      int     `json:"window"`
	Epochs      int     `json:"epochs"`
	Scores      float64 `json:"scores"`
	Nearby      int     `json:"nearby"`
	MatchGames  int64   `json:"match_games"`
	QuietLimit  int     `json:"quiet_limit"`
	Seed        uint64  `json:"seed"`
	Openings    string  `json:"openings"`
	Player      string  `json:"bot"`
	Judge       string  `json:"match_bot"`
	From        string  `json:"from_sha256"`
	TablePieces int     `json:"table_pieces"`
	Signature   string  `json:"signature"`
	// Features is empty for our own.
	Features  string `json:"features,omitempty"`
	NoNetwork bool   `json:"no_network,omitempty"`
}

func (s Settings) formatVersion() int {
	if s.Features == "" && !s.NoNetwork {
		return 1
	}
	return stateVersion
}

// Last returns the newest generation.
func (s *State) Last() Generation { return s.Generations[len(s.Generations)-1] }

// spent returns the time that the finished generations took.
func (s *State) spent() (spent time.Duration) {
	for _, g := range s.Generations {
		spent += time.Duration(g.Seconds * float64(time.Second))
	}
	return spent
}

// resume returns the state in dir, or a new one.
func resume(dir string, wanted Settings) (*State, error) {
	state, err := loadState(filepath.Join(dir, stateFile))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &State{Format: stateFormat, Version: wanted.formatVersion(), Settings: wanted}, nil
	case err != nil:
		return nil, err
	case state.Settings != wanted:
		return nil, fmt.Errorf("%s was trained with other settings (%s): repeat them, or go on in a new folder with --from %s",
			dir, difference(state.Settings, wanted), WeightsPath(dir))
	}
	return state, nil
}

func loadState(path string) (*State, error) {
	text, err := textfile.Read(path, 64<<20)
	if err != nil {
		return nil, err
	}
	var state State
	if err := textfile.DecodeJSON(path, text, stateFormat, stateVersion, &state); err != nil {
		return nil, err
	}
	if state.Champion < 0 || state.Champion >= max(1, len(state.Generations)) {
		return nil, fmt.Errorf("%s: the champion, %d, is not among the generations", path, state.Champion)
	}
	return &state, nil
}

// difference names the first setting that differs.
func difference(stored, wanted Settings) string {
	var fields [2]map[string]json.RawMessage
	for i, s := range [...]Settings{stored, wanted} {
		text, _ := json.Marshal(s)
		_ = json.Unmarshal(text, &fields[i])
	}
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(fields[0])), slices.Sorted(maps.Keys(fields[1]))) {
		if was, is := string(fields[0][key]), string(fields[1][key]); was != is {
			return fmt.Sprintf("%s was %s and is now %s", key, cmp.Or(was, "the default"), cmp.Or(is, "the default"))
		}
	}
	return "none"
}
