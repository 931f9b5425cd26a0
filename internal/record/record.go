// Package record holds the parts of a game's record that bots produce, among them the
// columns of [Details]. Package datasets exports them; they live here so that a bot
// links no Parquet.
package record

import "alquerque/game"

// Bot describes a player of a dataset.
type Bot struct {
	Name string `json:"name"`
	Spec string `json:"spec"`
	// Weights is the SHA-256 of the evaluation weights it plays with.
	Weights string `json:"weights_sha256,omitempty"`
	// Files is the SHA-256 of an external engine's program and the files that its arguments name.
	Files string `json:"files_sha256,omitempty"`
	// NamedFiles is the SHA-256 of the other files that the spec names, such as those in options.
	NamedFiles string `json:"named_files_sha256,omitempty"`
	// Identity is the SHA-256 of the bot's settings and the files that they lead to, without its name or any path.
	Identity string `json:"identity,omitempty"`
	// Folder holds those files one by one, and the others beside or below an engine's script.
	Folder Folder `json:"folder,omitzero"`
	// Answers is the SHA-256 of how an engine or a user's player answers some fixed
	// positions. It is empty if those answers did not repeat.
	Answers string `json:"answers_sha256,omitempty"`
}

// Same reports whether b and other are one version of one bot, whatever their names and
// folders. If one has no Identity it goes by the spec, and by the files that this names.
func (b Bot) Same(other Bot) bool {
	if b.Identity != "" && other.Identity != "" {
		return b.Identity == other.Identity && !b.Folder.conflicts(other.Folder) && (b.Answers == other.Answers || b.Answers == "" || other.Answers == "")
	}
	// An engine that is known only by the files it names may have been any version.
	comparable := b.Identity == other.Identity || b.Files == ""
	return comparable && b.Spec == other.Spec && b.Weights == other.Weights && b.Files == other.Files && b.NamedFiles == other.NamedFiles
}

// Resignation is the ending of a game that the loser gave up.
const Resignation game.Ending = "resignation"

// The ways in which a player forfeits a game.
const (
	Crash       game.Ending = "crash"
	Hang        game.Ending = "hang"
	Flood       game.Ending = "flood"
	IllegalMove game.Ending = "illegal-move"
	OutOfTime   game.Ending = "time"
)
