package datasets

import (
	"slices"
	"time"

	"github.com/parquet-go/parquet-go"

	"alquerque/game"
	"alquerque/internal/record"
)

// row gives the Parquet files their schema. Games are converted column by
// column, which is several times faster than going through rows. A new column
// belongs in [record.Details].
type row struct {
	ID           int64             `parquet:"id,delta"`
	Pair         int64             `parquet:"pair,delta"`
	Black        string            `parquet:"black,dict"`
	White        string            `parquet:"white,dict"`
	Start        string            `parquet:"start,dict"`
	Moves        []string          `parquet:"moves,list" parquet-element:",dict"`
	OpeningPlies int32             `parquet:"opening_plies,delta"`
	Result       string            `parquet:"result,dict"`
	Ending       string            `parquet:"ending,dict"`
	Note         string            `parquet:"note,dict"`
	Scores       []*int32          `parquet:"scores,list"`
	Nodes        []int64           `parquet:"nodes,list" parquet-element:",delta"`
	Times        []int64           `parquet:"times,list" parquet-element:",delta"`
	Tags         map[string]string `parquet:"tags" parquet-key:",dict" parquet-value:",dict"`
	record.Details
}

var schema = parquet.SchemaOf(row{})

// The columns, in the order of row. Each version of the format adds some at the end.
const (
	idColumn = iota
	pairColumn
	blackColumn
	whiteColumn
	startColumn
	movesColumn
	openingColumn
	resultColumn
	endingColumn
	noteColumn
	scoresColumn
	nodesColumn
	timesColumn
	tagNamesColumn
	tagValuesColumn
	firstDetailColumn
)

// table holds a part's games by column. Rows are only ever appended, so a copy
// of the struct is a snapshot.
type table struct {
	ids, pairs           []int64
	black, white, notes  []string
	starts               []game.Position
	openings             []int32
	results              []game.Result
	endings              []game.Ending
	moveEnds, searchEnds ends

	moves        []game.Move
	scores       []int32
	scored       []bool
	nodes, times []int64

	tags    Tags
	tagEnds ends
	details []record.Details
}

// ends holds where each row's share of a list column ends.
type ends []int

func (e ends) span(row int) (from, to int) {
	if row > 0 {
		from = e[row-1]
	}
	return from, e[row]
}

func (t *table) len() int { return len(t.ids) }

// emptied returns a table without rows that reuses t's memory.
func (t *table) emptied() table {
	return table{
		t.ids[:0], t.pairs[:0], t.black[:0], t.white[:0], t.notes[:0], t.starts[:0], t.openings[:0],
		t.results[:0], t.endings[:0], t.moveEnds[:0], t.searchEnds[:0],
		t.moves[:0], t.scores[:0], t.scored[:0], t.nodes[:0], t.times[:0], t.tags[:0], t.tagEnds[:0], t.details[:0],
	}
}

func (t *table) add(g *Game) {
	t.ids, t.pairs = append(t.ids, g.ID), append(t.pairs, g.Pair)
	t.black, t.white, t.notes = append(t.black, g.Black), append(t.white, g.White), append(t.notes, g.Note)
	t.starts, t.openings = append(t.starts, g.Start), append(t.openings, int32(g.OpeningPlies))
	t.results, t.endings = append(t.results, g.Result), append(t.endings, g.Ending)
	t.moves = append(t.moves, g.Moves...)
	for _, s := range g.Searches {
		t.scores, t.scored = append(t.scores, s.Score), append(t.scored, s.Scored)
		t.nodes, t.times = append(t.nodes, s.Nodes), append(t.times, int64(s.Time))
	}
	t.moveEnds, t.searchEnds = append(t.moveEnds, len(t.moves)), append(t.searchEnds, len(t.nodes))
	t.tags = append(t.tags, g.Tags...)
	t.tagEnds = append(t.tagEnds, len(t.tags))
	t.details = append(t.details, g.Details)
	record.Detach(&t.details[t.len()-1], validText)
}

func (t *table) tagsOf(row int) Tags {
	if from, to := t.tagEnds.span(row); to > from {
		return t.tags[from:to]
	}
	return nil
}

// game returns a row in memory of its own, so that keeping it does not keep the table.
func (t *table) game(row int) *Game {
	g := &Game{
		ID: t.ids[row], Pair: t.pairs[row], Black: t.black[row], White: t.white[row], Start: t.starts[row],
		OpeningPlies: int(t.openings[row]), Result: t.results[row], Ending: t.endings[row], Note: t.notes[row],
		Tags: slices.Clone(t.tagsOf(row)), Details: t.details[row],
	}
	if from, to := t.moveEnds.span(row); to > from {
		g.Moves = slices.Clone(t.moves[from:to])
	}
	if from, to := t.searchEnds.span(row); to > from {
		g.Searches = make([]Search, to-from)
		for i := range g.Searches {
			at := from + i
			g.Searches[i] = Search{t.scores[at], t.scored[at], t.nodes[at], time.Duration(t.times[at])}
		}
	}
	return g
}
