package datasets

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"alquerque/game"
	"alquerque/internal/record"
)

// Settings is everything that decides a dataset's games. A writer may add to a
// dataset only under the same settings.
type Settings struct {
	// Kind names the job: "selfplay", "match", "tournament", "import", "serve"...
	Kind  string     `json:"kind"`
	Rules game.Rules `json:"rules"`
	Seed  uint64     `json:"seed"`
	Bots  []Bot      `json:"bots,omitempty"`
	// Openings names the generator, or a file's base name and hash.
	Openings string `json:"openings,omitempty"`
	// Clock is the time control, such as "10s+100ms".
	Clock string `json:"clock,omitempty"`
	// Refereeing names any clock for each bot, time margin and adjudication.
	Refereeing string `json:"refereeing,omitempty"`
	// Plan says who meets whom, or how a tuning run varies its bot.
	Plan string `json:"plan,omitempty"`
	// Signature changes when the built-in bots' play does.
	Signature string `json:"signature,omitempty"`
	// Shard is the share of a run that the dataset holds.
	Shard Shard `json:"shard,omitzero"`
}

// Bot describes a player of a dataset: its Name, its Spec, and hashes of what it
// is made of. Its method Same compares two.
type Bot = record.Bot

// differences says, a phrase for each, where other departs from s.
func (s Settings) differences(other Settings) string {
	var found []string
	compare := func(what, have, got string) {
		if have != got {
			found = append(found, fmt.Sprintf("%s is %s, not %s", what, cmp.Or(have, "none"), cmp.Or(got, "none")))
		}
	}
	compare("the kind", s.Kind, other.Kind)
	compare("the quiet limit", strconv.Itoa(s.Rules.Limit()), strconv.Itoa(other.Rules.Limit()))
	compare("the seed", strconv.FormatUint(s.Seed, 10), strconv.FormatUint(other.Seed, 10))
	compare("the number of bots", strconv.Itoa(len(s.Bots)), strconv.Itoa(len(other.Bots)))
	for i, have := range s.Bots[:min(len(s.Bots), len(other.Bots))] {
		bot, got := fmt.Sprintf("bot %d", i+1), other.Bots[i]
		switch changed := got.Folder.ChangedSince(have.Folder, have.Identity != got.Identity); {
		case have.Same(got) && have.Files == got.Files: // Files also holds an interpreter
			compare("the name of "+bot, have.Name, got.Name)
		case have.Spec != got.Spec:
			compare(bot, have.Spec, got.Spec)
		case have.Weights != got.Weights:
			found = append(found, fmt.Sprintf("the weights of %s (%s) are different", bot, have.Spec))
		case have.Files == got.Files && have.NamedFiles == got.NamedFiles && changed != "":
			if changed += " has changed"; have.Identity == got.Identity {
				changed += " (if the bot does not read that, list it under the bot's key ignore)"
			}
			found = append(found, fmt.Sprintf("the files of %s (%s) are different: %s", bot, have.Spec, changed))
		case have.Identity == got.Identity && have.Files == got.Files && have.Answers != got.Answers:
			found = append(found, fmt.Sprintf("%s (%s) plays differently, though its files are the same", bot, have.Spec))
		default:
			found = append(found, fmt.Sprintf("the program or files of %s (%s) are different", bot, have.Spec))
		}
	}
	compare("the source of openings", s.Openings, other.Openings)
	compare("the clock", s.Clock, other.Clock)
	compare("the refereeing", s.Refereeing, other.Refereeing)
	compare("the plan", s.Plan, other.Plan)
	compare("the program's bench signature", s.Signature, other.Signature)
	compare("the shard", s.Shard.String(), other.Shard.String())
	return strings.Join(found, "; ")
}

// lacksHashes reports whether s records too little of a bot to show that other's is unchanged.
func (s Settings) lacksHashes(other Settings) bool {
	for i, have := range s.Bots[:min(len(s.Bots), len(other.Bots))] {
		if got := other.Bots[i]; have.Spec == got.Spec && have.Identity == "" &&
			(have.NamedFiles == "" && got.NamedFiles != "" || have.Files != "" && got.Identity != "") {
			return true
		}
	}
	return false
}

// Shard is one of Count equal shares of a run. Pairs of games are dealt to the
// shards in turn. The zero Shard is the whole run.
type Shard struct {
	// Index runs from 1 to Count.
	Index, Count int
}

const maxShards = 1_000_000

// Holds reports whether the game with this id belongs to s.
func (s Shard) Holds(id int64) bool {
	return s.Count == 0 || id/2%int64(s.Count) == int64(s.Index-1)
}

// Len returns how many of a run's games belong to s.
func (s Shard) Len(games int64) int64 {
	if s.Count == 0 {
		return games
	}
	round := 2 * int64(s.Count)
	return games/round*2 + min(2, max(0, games%round-2*int64(s.Index-1)))
}

// ID returns the id of the shard's game number n, counted from zero.
func (s Shard) ID(n int64) int64 {
	if s.Count == 0 {
		return n
	}
	return 2*(n/2*int64(s.Count)+int64(s.Index-1)) + n%2
}

// String returns "I/N", or nothing for the whole run.
func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// MarshalText returns what String returns.
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads "I/N".
func (s *Shard) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	if indexErr != nil || countErr != nil || index < 1 || index > count || count > maxShards {
		return fmt.Errorf("%.40q is not a shard: write I/N, with I from 1 to N and N at most %d", text, maxShards)
	}
	*s = Shard{index, count}
	return nil
}
