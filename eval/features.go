package eval

import (
	"fmt"
	"slices"
	"strings"

	"alquerque/game"
)

// Feature is a readable term of the evaluation. All but Tempo are the mover's
// count less the other side's, so each is the same in a mirror image or with
// the colours swapped.
type Feature int

// The features. [Feature.Meaning] says what each counts.
const (
	Material Feature = iota
	EndgameLead
	FadingLead
	BackRank
	ThirdRank
	FourthRank
	Stranded
	Centre
	InnerCrossings
	Edge
	Mobility
	SafeMobility
	Support
	Threats
	Passed
	Tempo
	featureCount
)

var featureTexts = [featureCount]struct{ name, meaning string }{
	Material:       {"material", "a piece on the second rank, with 16 pieces on the board"},
	EndgameLead:    {"endgame_lead", "added to a piece's worth for every 8 pieces fewer on the board"},
	FadingLead:     {"fading_lead", "added to a piece's worth as the last 32 quiet steps run out"},
	BackRank:       {"back_rank", "a piece that guards its own back rank"},
	ThirdRank:      {"third_rank", "a piece on the middle rank"},
	FourthRank:     {"fourth_rank", "a piece one step from the far rank"},
	Stranded:       {"stranded", "a piece on the far rank, where it cannot step"},
	Centre:         {"centre", "a piece on c3"},
	InnerCrossings: {"inner_crossings", "a piece on b2, d2, b4 or d4"},
	Edge:           {"edge", "a piece on file a or e"},
	Mobility:       {"mobility", "an empty point that a piece can step to"},
	SafeMobility:   {"safe_mobility", "such a point where no enemy is ready to hop the piece"},
	Support:        {"support", "a piece with a friend on a point just behind it"},
	Threats:        {"threats", "a piece that could capture if it were its turn"},
	Passed:         {"passed", "a piece that can still step, with no enemy on a rank ahead"},
	Tempo:          {"tempo", "having the move"},
}

// Features lists every feature, in order.
func Features() []Feature {
	all := make([]Feature, featureCount)
	for i := range all {
		all[i] = Feature(i)
	}
	return all
}

func (f Feature) validate() error {
	if f < 0 || f >= featureCount {
		return fmt.Errorf("there is no feature %d", int(f))
	}
	return nil
}

// String returns the feature's name in a weights file.
func (f Feature) String() string { return featureTexts[f].name }

// Meaning says what one unit of the feature is.
func (f Feature) Meaning() string { return featureTexts[f].meaning }

// MarshalText returns the feature's name.
func (f Feature) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a feature's name, in any case.
func (f *Feature) UnmarshalText(text []byte) error {
	var names []string
	for i, known := range featureTexts {
		if strings.EqualFold(known.name, string(text)) {
			*f = Feature(i)
			return nil
		}
		names = append(names, known.name)
	}
	return fmt.Errorf("unknown feature %.40q (accepted: %s)", text, strings.Join(names, ", "))
}

// AppendValues appends the value of each feature in p, in the order of [Features].
func AppendValues(values []float64, p game.Position) []float64 {
	values = slices.Grow(values, int(featureCount))[:len(values)+int(featureCount)]
	v := (*[featureCount]float64)(values[len(values)-int(featureCount):])
	mine, theirs := viewsOf(p)
	for f, points := range &places {
		v[f] = float64((mine & points).lead())
	}
	v[EndgameLead] = float64(mine.lead()*belowPar(p)) / piecesPerStep
	v[FadingLead] = float64(mine.lead()*faded(p)) / fadingSteps
	reach, safe, supported, threatening, passed := patternsOf(mine, theirs)
	v[Mobility], v[SafeMobility], v[Support] = float64(reach.lead()), float64(safe.lead()), float64(supported.lead())
	v[Threats], v[Passed], v[Tempo] = float64(threatening.lead()), float64(passed.lead()), 1
	return values
}

// places gives the points of each feature that counts pieces by where they stand.
var places = [...]views{
	Material: board, BackRank: firstRank, ThirdRank: firstRank << (2 * up), FourthRank: firstRank << (3 * up),
	Stranded: farRank, Centre: centre, InnerCrossings: innerCrossings, Edge: edges,
}

const (
	piecesAtPar   = 16
	piecesPerStep = 8
	fadingSteps   = 32
)

func (f Feature) divisor() int32 {
	switch f {
	case EndgameLead:
		return piecesPerStep
	case FadingLead:
		return fadingSteps
	}
	return 1
}

func belowPar(p game.Position) int32 { return int32(piecesAtPar - p.PieceCount()) }

func faded(p game.Position) int32 { return int32(max(0, fadingSteps-p.StepsLeft())) }

// patternsOf returns the points that the features from Mobility to Passed count.
func patternsOf(mine, theirs views) (reach, safe, supported, threatening, passed views) {
	empty := board &^ (mine | theirs)
	// Along a line, a piece is exposed between an enemy and an empty point. It can hop from a
	// point that has an enemy next to it, and an empty point beyond.
	along := func(by uint, middles views) (exposed, origins views) {
		emptyAfter, emptyBefore := empty>>by&middles, empty<<by&middles
		return theirs<<by&emptyAfter | theirs>>by&emptyBefore, (theirs&emptyAfter)>>by | (theirs&emptyBefore)<<by
	}
	const inner = board &^ (firstRank | farRank)
	exposed, origins := along(1, ^views(0))
	e, o := along(up, inner)
	exposed, origins = exposed|e, origins|o
	e, o = along(up-1, inner&crossings)
	exposed, origins = exposed|e, origins|o
	e, o = along(up+1, inner&crossings)
	exposed, origins = exposed|e, origins|o

	walkers := mine &^ farRank
	ahead := walkers.ahead()
	reach = (ahead | walkers<<1 | walkers>>1) & empty
	return reach, reach &^ exposed, mine & ahead, mine & origins, walkers &^ theirs.ranksBelow()
}
