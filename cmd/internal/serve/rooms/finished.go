package rooms

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"alquerque/cmd/internal/board"
	"alquerque/cmd/internal/serve/refusal"
	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/people"
	"alquerque/internal/sitelog"
)

// maxFinished bounds the finished games that a room keeps for download.
const maxFinished = 10

// finishedRound is a room's game as the dataset got it, but without its searches.
// A later change of name does not reach it.
type finishedRound struct {
	Round int64 `json:"round"`
	finishedGame
}

// Earlier is a finished game that a room held before its current one.
type Earlier struct {
	Round  int64       `json:"round"`
	Black  string      `json:"black"`
	White  string      `json:"white"`
	Result game.Result `json:"result"`
}

// finish hands a game that has just ended to the store, and keeps it in its room.
func (l *Lobby) finish(r *room) {
	g := r.record()
	g.Tags = r.tags(time.Now(), l.bots).List()
	g.ID = l.store.finish(g)
	r.keepFinished(g)
}

func (r *room) keepFinished(g *datasets.Game) {
	g.Searches = nil
	r.finished = append(r.finished, finishedRound{r.round, finishedGame{g.ID, g.Black, g.White, saveGame(g)}})
	r.finished = r.finished[max(0, len(r.finished)-maxFinished):]
}

// recorded reports whether the current game has ended and been handed to the store.
func (r *room) recorded() bool {
	return len(r.finished) > 0 && r.finished[len(r.finished)-1].Round == r.round
}

// tags are those of a bundled page, so that reports can pool the games of both.
func (r *room) tags(ended time.Time, bots *botPool) Tags {
	tags := Tags{"date": ended.UTC().Format(time.DateOnly), "takebacks": strconv.Itoa(r.takebacks)}
	for side, s := range r.seats {
		if !s.Bot {
			continue
		}
		tags["computer"], tags["level"] = string(board.ColourOf(game.Side(side))), s.Name
		if bots.has(s.Name) {
			tags[sitelog.BotHash] = people.BotHash(bots.specs[s.Name])
		}
		if level := board.Level(s.Name); level > 0 {
			tags["level"] = strconv.Itoa(level)
		}
	}
	return tags
}

// earlier lists the finished games before the current one, the latest first.
func (r *room) earlier() (list []Earlier) {
	for _, f := range slices.Backward(r.finished) {
		if f.Round != r.round {
			list = append(list, Earlier{f.Round, f.Black, f.White, f.Game.Result})
		}
	}
	return list
}

// gameOf returns the game of a round, or the current one for zero.
func (r *room) gameOf(round int64, rules game.Rules) (*datasets.Game, error) {
	if round == 0 {
		round = r.round
	}
	if i := slices.IndexFunc(r.finished, func(f finishedRound) bool { return f.Round == round }); i >= 0 {
		return r.finished[i].restore(rules)
	} else if round != r.round {
		return nil, refusal.New(refusal.Missing, "Game %d is not here. Only the current game and the last %d finished ones are kept under this link.", round, maxFinished)
	}
	return r.record(), nil
}

// Tags is a game's tags as a JSON object.
type Tags map[string]string

// TagsOf converts a game's tags.
func TagsOf(list datasets.Tags) Tags {
	tags := Tags{}
	for _, tag := range list {
		tags[tag.Name] = tag.Value
	}
	return tags
}

// List returns the tags as a game holds them.
func (tags Tags) List() (list datasets.Tags) {
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		list = append(list, datasets.Tag{Name: name, Value: tags[name]})
	}
	return list
}
