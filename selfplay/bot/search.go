package bot

import (
	"alquerque/game"
	"alquerque/internal/bundled"
	"alquerque/solver"
)

var endgameKey = Key{Name: "tables", Type: Path, Help: "folder of endgame tables to play from (default none)"}

var varyKey = Key{Name: "vary", Type: Switch, Default: "false", Help: "let the game's seed choose among moves of about equal worth"}

// endgame holds the tables of a searching player, if its spec asks for any.
type endgame struct{ tables *solver.Tables }

func openEndgame(spec Spec, rules game.Rules) (e endgame, err error) {
	if dir := spec.Value(endgameKey.Name); dir != "" && !bundled.Engine {
		e.tables, err = solver.OpenTables(dir, rules)
	}
	return e, err
}

func (e endgame) Close() error {
	if e.tables == nil {
		return nil
	}
	return e.tables.Close()
}

// isForced reports whether there is only one move, and no one has asked for a
// search of a given size. A short search then saves the time.
func (t Turn) isForced() bool {
	var scratch [32]game.Move
	return t.Limits == (Limits{}) && len(t.Position.AppendMoves(scratch[:0])) == 1
}

func checked(choice Choice) (Choice, error) {
	if choice.Move == (game.Move{}) {
		return Choice{}, errGameOver
	}
	return choice, nil
}
