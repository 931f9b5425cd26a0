package eval

import (
	"fmt"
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
	var counts featureCounts
	mine, theirs := viewsOf(p)
	counts.measure(mine, theirs, p.StepsLeft())
	for f, count := range counts[:featureCount] {
		values = append(values, float64(count)/float64(Feature(f).divisor()))
	}
	return values
}

// featureCounts holds each feature's value times its divisor.
type featureCounts [paddedCount]int32

// paddedCount rounds the features up to a multiple of four, which is how many
// [Weights.Evaluate] takes at a time.
const paddedCount = (featureCount + 3) / 4 * 4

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

func (c *featureCounts) measure(mine, theirs views, stepsLeft int) {
	lead := mine.lead()
	c[Material] = lead
	c[EndgameLead] = lead * int32(piecesAtPar-(mine|theirs).first().Count())
	c[FadingLead] = lead * int32(max(0, fadingSteps-stepsLeft))
	c[BackRank] = (mine & firstRank).lead()
	c[ThirdRank] = (mine & (firstRank << (2 * up))).lead()
	c[FourthRank] = (mine & (firstRank << (3 * up))).lead()
	c[Stranded] = (mine & farRank).lead()
	c[Centre] = (mine & centre).lead()
	c[InnerCrossings] = (mine & innerCrossings).lead()
	c[Edge] = (mine & edges).lead()

	empty := board &^ (mine | theirs)
	walkers := mine &^ farRank
	reach := (walkers.ahead() | walkers<<1 | walkers>>1) & empty
	c[Mobility] = reach.lead()
	c[SafeMobility] = (reach &^ exposed(theirs, empty)).lead()
	c[Support] = (mine & walkers.ahead()).lead()
	c[Threats] = (mine & hopOrigins(theirs, empty)).lead()
	c[Passed] = (walkers &^ theirs.ranksBelow()).lead()
	c[Tempo] = 1
}
