package fit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/optimize"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/regression"
)

// survey is what a dataset's first games say about the rest.
type survey struct {
	samplesPerGame float64
	// variedOpenings says that there are enough openings to hold some out.
	variedOpenings bool
	// logitPerScore is by player. Each engine has its own idea of what a score
	// means, so it is measured against the results.
	logitPerScore map[string]float64
	// reversed are the scores that must be turned round first.
	reversed datasets.Reversals
}

// forecast is a search score, and the result that followed.
type forecast struct{ score, result float64 }

func surveyOf(ctx context.Context, dataset *datasets.Dataset, options Options) (s *survey, err error) {
	const surveyedGames, enoughOpenings = 2000, 50
	s = &survey{logitPerScore: map[string]float64{}}
	if options.Scores > 0 {
		if s.reversed, err = dataset.ReversedScores(ctx); err != nil {
			return nil, err
		}
	}
	counter := labeller{options: options, survey: s, kept: 1}
	forecasts, openings := map[string][]forecast{}, map[game.Position]bool{}
	games, samples := 0, 0
	for g, err := range dataset.Games() {
		if err != nil {
			return nil, err
		}
		openings[g.After(g.OpeningPlies).Canonical()] = true
		samples += len(counter.label(g))
		if options.Scores > 0 && len(g.Searches) > 0 && g.Result != game.Unfinished && !g.Forfeited() {
			addForecasts(forecasts, g)
		}
		games++
		if games == surveyedGames {
			break
		}
	}
	s.samplesPerGame = float64(samples) / float64(max(1, games))
	s.variedOpenings = len(openings) >= max(enoughOpenings, games/10)
	for player, made := range forecasts {
		s.logitPerScore[player] = calibrate(made)
	}
	return s, nil
}

// addForecasts takes the scores after a game's last unscored move. An earlier one
// could not foresee that random move.
func addForecasts(forecasts map[string][]forecast, g *datasets.Game) {
	var made [2][]forecast
	for ply, p := range g.Positions() {
		side, search := p.Side(), g.Searches[ply]
		if !search.Scored {
			made[side] = nil
			if len(made[side.Opponent()]) > 0 && len(forecasts[g.Player(side)]) > 0 {
				made[side.Opponent()] = nil
			}
		} else if !eval.Score(search.Score).Decisive() {
			made[side] = append(made[side], forecast{float64(search.Score), g.Result.Score(side)})
		}
	}
	for side, own := range made {
		player := g.Player(game.Side(side))
		forecasts[player] = append(forecasts[player], own...)
	}
}

// calibrate returns the logit per unit of score that fits the results best, or
// zero if the scores say nothing or the search for it does not converge.
func calibrate(forecasts []forecast) float64 {
	const unit, prior = float64(eval.Piece), 1.0
	found, _ := optimize.Minimize(optimize.Problem{
		Func: func(x []float64) float64 {
			loss := prior * x[0] * x[0] / 2
			for _, f := range forecasts {
				loss += regression.CrossEntropy(x[0]*f.score/unit, f.result)
			}
			return loss
		},
		Grad: func(gradient, x []float64) {
			gradient[0] = prior * x[0]
			for _, f := range forecasts {
				gradient[0] += (regression.Logistic(x[0]*f.score/unit) - f.result) * f.score / unit
			}
		},
	}, []float64{0}, &optimize.Settings{GradientThreshold: 1e-4 * float64(len(forecasts)+1), MajorIterations: 50}, &optimize.BFGS{})
	if found == nil || found.Status == optimize.IterationLimit || math.IsNaN(found.X[0]) {
		return 0
	}
	return max(0, found.X[0]/unit)
}
