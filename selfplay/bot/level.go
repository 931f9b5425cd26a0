package bot

import (
	"embed"
	"fmt"
	"sync"

	"alquerque/game"
	"alquerque/internal/tomlfile"
)

// The files are those that "alquerque levels" writes.
//
//go:embed levels/*.toml
var levelFiles embed.FS

const levelCount = 10

func init() {
	register(kind{
		name: "level",
		help: "level:1 (near random) to level:10 (strongest), at even steps of rating",
		keys: []Key{
			{Name: "level", Type: Integer, Min: 1, Max: levelCount, Default: "5", Help: "the step of the ladder; \"level=\" may be left out"},
			varyKey,
		},
		start: func(s Spec, rules game.Rules) (Player, error) {
			return s.Resolved().kind.start(s.Resolved(), rules)
		},
		seeded: func(s Spec) bool { return !s.Resolved().Deterministic() },
	})
}

// Levels returns level:1 to level:10, the weakest first.
func Levels() []Spec {
	levels := make([]Spec, levelCount)
	for i := range levels {
		levels[i] = Spec{kind: kinds["level"], settings: []setting{{"level", fmt.Sprint(i + 1)}}}
	}
	return levels
}

// Resolved returns the bot that a level stands for, and any other bot as it is.
func (s Spec) Resolved() Spec {
	if s.Kind() != "level" {
		return s
	}
	resolved := levelSpecs()[s.integer("level")-1]
	if s.on(varyKey.Name) {
		resolved, _ = resolved.With(varyKey.Name, "true") // every level is an alphabeta
	}
	return resolved
}

var levelSpecs = sync.OnceValue(func() (specs [levelCount]Spec) {
	for i := range specs {
		name := fmt.Sprintf("levels/level-%02d.toml", i+1)
		text, err := levelFiles.ReadFile(name)
		var settings []tomlfile.Setting
		if err == nil {
			settings, err = tomlfile.Parse(name, text, fileVersion)
		}
		if err == nil {
			specs[i], err = fromSettings(name, settings)
		}
		if err != nil {
			panic(err) // the files are part of the program, and a test starts each
		}
	}
	return specs
})
