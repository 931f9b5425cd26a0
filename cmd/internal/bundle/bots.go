package bundle

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"alquerque/cmd/internal/board"
	"alquerque/eval"
	"alquerque/internal/people"
	"alquerque/internal/sitelog"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/ladder"
)

// Bot is a bot of a bundle.
type Bot struct {
	// Name is what the page, the module, ugi.js and records call it.
	Name string `json:"name"`
	// Spec names the native bot that plays the same moves.
	Spec string `json:"spec"`
	// Elo is its rating on its ladder, or nil if it is a level of none.
	Elo *float64 `json:"elo,omitempty"`
}

// botEntry is a bot as the engine starts it. It names no file of the user's.
type botEntry struct {
	Name string `json:"name"`
	// Level is the step of a ladder that the bot is named after.
	Level   int    `json:"level,omitempty"`
	Spec    string `json:"spec"`
	Weights string `json:"weights"`
	// Tags go into each record, and say which bot this is.
	Tags map[string]string `json:"tags"`
}

// maxMemory, in MiB, leaves room in the memory that a phone gives to WebAssembly.
const maxMemory = 1024

// checkBot says why a bot cannot run in a page, or could not play the native bot's moves there.
func checkBot(spec bot.Spec) error {
	switch spec.Kind() {
	case "level", "alphabeta", "mcts", "random":
	case "perfect":
		return errors.New("it needs endgame tables on a disk and hundreds of MiB for its proofs; level:10 is nearly as strong")
	case "ugi":
		return errors.New("it is another program, which a web page cannot start")
	default:
		return errors.New("the WebAssembly engine has only levels, alphabeta, mcts and random")
	}
	memory, _ := strconv.Atoi(cmp.Or(spec.Value("hash"), spec.Value("memory")))
	switch {
	case spec.Value("tables") != "":
		return errors.New("its endgame tables are files on a disk, which a web page cannot open; leave out tables")
	case spec.Value("movetime") != "":
		return errors.New("with movetime its moves and strength would depend on the visitor's device; limit it by nodes, depth or iterations")
	case memory > maxMemory:
		return fmt.Errorf("it asks for %d MiB, and a bot in a web page may have %d", memory, maxMemory)
	}
	return nil
}

// addBot adds a bot and its weights.
func (s *Site) addBot(spec bot.Spec, vary bool) (err error) {
	name := spec.Name()
	if err := checkBot(spec); err != nil {
		return err
	}
	if vary {
		if spec, err = board.TurnOn(spec, "vary"); err != nil {
			return err
		}
	}
	// A bot without weights of its own still needs some for hints.
	resolved, weights := spec.Resolved(), eval.Plain()
	if own := resolved.Weights(); own != nil {
		weights = own
		if resolved, err = resolved.WithWeights(own); err != nil { // which drops their path from the spec
			return err
		}
	}
	entry := botEntry{Name: name, Level: board.Level(name), Spec: resolved.String()}
	if entry.Weights, err = s.addWeights(weights); err != nil {
		return err
	}
	s.Bots, s.manifest.Bots = append(s.Bots, Bot{Name: name, Spec: spec.String()}), append(s.manifest.Bots, entry)
	return nil
}

// rate gives each bot its tags, and its rating on the first ladder of which it is a level.
func (s *Site) rate(bots []bot.Spec, ladders []*ladder.Result) {
	var hashes []string
	for _, spec := range bots {
		hashes = append(hashes, people.BotHash(spec))
	}
	var known []people.Levels
	for _, l := range ladders {
		known = append(known, l.ForPeople())
	}
	for i, hash := range hashes {
		tags := map[string]string{sitelog.BotHash: hash}
		for _, levels := range known {
			if level := levels.Find(hash); level > 0 {
				maps.Copy(tags, levels.Tags(level, hashes))
				s.Bots[i].Elo = &levels.Elos[level-1]
				break
			}
		}
		s.manifest.Bots[i].Tags = tags
	}
}

// addWeights returns the name of their file.
func (s *Site) addWeights(weights *eval.Weights) (string, error) {
	if s.weightsFiles[weights.Hash()] == "" {
		packed, err := packWeights(weights)
		if err != nil {
			return "", err
		}
		name := nameByContent("weights.json", packed)
		s.files[name], s.weightsFiles[weights.Hash()] = packed, name
	}
	return s.weightsFiles[weights.Hash()], nil
}
