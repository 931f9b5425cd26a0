package strategy

import (
	"math"
	"slices"
	"testing"

	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/reports/internal/tally"
)

// invented returns pairs whose twelve positions are much alike and share a result.
// A stranded piece changes the score by effect. Material and the better player
// matter far more, and both go with stranded pieces, to mislead a naive average.
func invented(dice *rng.Source, pairs int32, effect float64) (all []observation) {
	scatter := func(n int, allowed game.Points) (points game.Points) {
		for points.Count() < n {
			points |= game.PointAt(dice.IntN(5), dice.IntN(5)).Set() & allowed
		}
		return points
	}
	for pair := range pairs {
		extra, better := dice.IntN(2), dice.IntN(2)
		stranded := dice.IntN(2 + extra + better)
		o := observation{pair: tally.Unit{Serial: pair}, players: uint8(better), mover: scatter(stranded, farRank) | scatter(4+extra-stranded, game.Board&^farRank)}
		if dice.Float64() < 0.35+0.25*float64(extra+better)+effect*float64(stranded) {
			o.halfPoints = 2
		}
		for range 12 {
			o.other = scatter(4, game.Board&^farRank)
			all = append(all, o)
		}
	}
	return all
}

func everything(observation) bool { return true }

func TestModelRecoversAPlantedEffect(t *testing.T) {
	dice := rng.Source(1)
	e := fitModel(invented(&dice, 8000, -0.1), everything).difference(farRank, game.Board&^farRank)
	if math.Abs(e.Value+0.1) > 0.02 || e.ClearSign(0) != -1 {
		t.Errorf("got %+v, want -0.1", e)
	}
}

func TestModelFindsNothingWhereThereIsNothing(t *testing.T) {
	const trials = 300
	dice := rng.Source(2)
	var missed, claimed int
	for range trials {
		e := fitModel(invented(&dice, 150, 0), everything).difference(farRank, game.Board&^farRank)
		if e.N == 0 || e.Low > 0 || e.High < 0 {
			missed++
		}
		claimed += e.ClearSign(0) * e.ClearSign(0)
	}
	if missed < trials/100 || missed > trials*9/100 || claimed > 3 {
		t.Errorf("in %d trials, %d intervals miss the truth and %d claims are made", trials, missed, claimed)
	}
}

func TestModelNeedsEvidence(t *testing.T) {
	dice := rng.Source(3)
	for _, pairs := range []int32{0, 1, 20} {
		if e := fitModel(invented(&dice, pairs, -0.1), everything).difference(farRank, backRank); e.N != 0 {
			t.Errorf("%d pairs give %+v", pairs, e)
		}
	}
}

func TestReusedOpeningsDoNotNarrowTheModel(t *testing.T) {
	dice := rng.Source(4)
	once := invented(&dice, 200, -0.1)
	for i := range once {
		once[i].pair.Opening = once[i].pair.Serial + 1
	}
	twice := slices.Clone(once)
	for _, o := range once {
		o.pair.Serial += 200
		twice = append(twice, o)
	}
	a, b := fitModel(once, everything).difference(farRank, backRank), fitModel(twice, everything).difference(farRank, backRank)
	if a.N == 0 || b.N != 2*a.N || b.Pairs != a.Pairs || math.Abs(a.Low-b.Low) > 1e-6 {
		t.Errorf("once %+v, twice %+v", a, b)
	}
}

func TestPlayersThatAreNotComparedApartGiveNoAdvice(t *testing.T) {
	a := Advice{InPlay: tally.Estimate{Value: 0.1, Low: 0.09, High: 0.11, N: 1000, Pairs: 100}}
	if claim := a.judge(maxims[0], Solving{}).claim; claim != maxims[0].better {
		t.Errorf("a clear figure gives %q", claim)
	}
	a.confounded = true
	if claim := a.judge(maxims[0], Solving{}).claim; claim != "" {
		t.Errorf("a confounded figure gives %q", claim)
	}
}
