package bot

import "alquerque/internal/record"

// ErrResign is what [Player.Choose] returns to give up the game. It is a
// [*Forfeit], so whatever handles those ends the game, but its record is a
// resignation: a plain loss, and no failure.
var ErrResign error = &Forfeit{Ending: record.Resignation, Note: "the bot resigned"}
