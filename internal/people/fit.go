package people

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"alquerque/internal/clustered"
	"alquerque/internal/progress"
	"alquerque/internal/regression"
)

// peopleFit is a model fitted to some records.
type peopleFit struct {
	model
	records []*record
	// parameters are the likeliest, and best is their forecast.
	parameters []float64
	best       forecast
	// curvature is that of the log posterior, and so the inverse of the parameters' covariance.
	curvature mat.Cholesky
	// bandOf gives each record's place in Result.Bands.
	bandOf []int
}

// mostFitted bounds the people from whom the population is learnt, and so the time.
const mostFitted = 1000

// newFit climbs by the method of Berndt, Hall, Hall and Hausman (1974): the squares of
// each person's slopes stand for the curvature, so no second derivative is needed.
func newFit(ctx context.Context, levels []float64, records []*record) (*peopleFit, error) {
	const mostSteps, leastGain = 50, 0.01
	f := &peopleFit{model: newModel(levels), records: records, parameters: make([]float64, parameters)}
	var sample []*record
	for chunk := range slices.Chunk(records, (len(records)+mostFitted-1)/mostFitted) {
		sample = append(sample, chunk[0])
	}
	for range mostSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		height, slope, curvature := f.survey(sample)
		var step mat.VecDense
		if !f.curvature.Factorize(curvature) || f.curvature.SolveVecTo(&step, mat.NewVecDense(parameters, slope)) != nil {
			return nil, errors.New("people's ratings cannot be fitted to these levels")
		}
		if f.climb(sample, step.RawVector().Data, height)-height < leastGain {
			break
		}
	}
	f.best = f.forecast(f.population(f.parameters))
	return f, nil
}

// nudge is the change in a parameter by which slopes are measured.
const nudge = 1e-4

// nudged returns the population with each parameter in turn a little larger.
func (f *peopleFit) nudged() (forecasts [parameters]forecast) {
	for i := range forecasts {
		z := slices.Clone(f.parameters)
		z[i] += nudge
		forecasts[i] = f.forecast(f.population(z))
	}
	return forecasts
}

// survey returns the log posterior of the parameters, with its slope and curvature.
func (f *peopleFit) survey(sample []*record) (height float64, slope []float64, curvature *mat.SymDense) {
	here, nudged := f.forecast(f.population(f.parameters)), f.nudged()
	height, slope = -floats.Dot(f.parameters, f.parameters)/2, floats.ScaleTo(make([]float64, parameters), -1, f.parameters)
	curvature = mat.NewSymDense(parameters, nil)
	for i := range parameters {
		curvature.SetSym(i, i, 1)
	}
	person, own := f.newPosterior(), make([]float64, parameters)
	for _, r := range sample {
		height += person.set(here, r)
		for i, other := range nudged {
			own[i] = floats.Dot(person.density, person.change(other, r))
		}
		floats.Add(slope, own)
		regression.AddSquare(curvature, 1, own)
	}
	return height, slope, curvature
}

// climb moves the parameters by as much of a step as gains height, and returns the new height.
func (f *peopleFit) climb(sample []*record, step []float64, height float64) float64 {
	person, z := f.newPosterior(), make([]float64, parameters)
	for share := 1.0; share > 1e-3; share /= 2 {
		floats.AddScaledTo(z, f.parameters, share, step)
		there, reached := f.forecast(f.population(z)), -floats.Dot(z, z)/2
		for _, r := range sample {
			reached += person.set(there, r)
		}
		if reached > height {
			f.parameters = z
			return reached
		}
	}
	return height
}

// posterior is what is known of one person's rating, on the grid.
type posterior struct{ density, logDensity, scratch []float64 }

func (m model) newPosterior() posterior {
	n := len(m.grid)
	return posterior{make([]float64, n), make([]float64, n), make([]float64, n)}
}

// set turns to a record, and returns the log of its chance.
func (p posterior) set(f forecast, r *record) float64 {
	copy(p.density, f.logPosterior(p.logDensity, r))
	return normalize(p.density)
}

// change returns the slope of the log density towards a nudged forecast, until the next call.
func (p posterior) change(nudged forecast, r *record) []float64 {
	floats.AddScaled(nudged.logPosterior(p.scratch, r), -1, p.logDensity)
	floats.Scale(1/nudge, p.scratch)
	return p.scratch
}

// doubt returns the variance that the parameters give to a figure with these slopes.
func (f *peopleFit) doubt(slopes []float64) float64 {
	var solved mat.VecDense
	_ = f.curvature.SolveVecTo(&solved, mat.NewVecDense(parameters, slopes)) // newFit has solved with it
	return floats.Dot(slopes, solved.RawVector().Data)
}

// addIntervals gives them to people, bands and Black's advantage. People's own luck
// averages out in a band, but the doubt about the population is the same for all.
func (f *peopleFit) addIntervals(ctx context.Context, result *Result, report progress.Func) error {
	bands := make([]struct {
		variance float64
		slopes   [parameters]float64
	}, len(result.Bands))
	person, nudged := f.newPosterior(), f.nudged()
	slopes, leverage := make([]float64, parameters), make([]float64, len(f.grid))
	for i, r := range f.records {
		if err := ctx.Err(); err != nil {
			return err
		}
		person.set(f.best, r)
		elo, variance := result.Players[i].Elo, 0.0
		for at, x := range f.grid {
			leverage[at] = person.density[at] * (x - elo)
			variance += leverage[at] * (x - elo)
		}
		for j, other := range nudged {
			slopes[j] = floats.Dot(leverage, person.change(other, r))
		}
		low, high := f.interval(person.density)
		shared := clustered.Z95 * math.Sqrt(f.doubt(slopes))
		result.Players[i].Rating = newRating(elo, elo-math.Hypot(elo-low, shared), elo+math.Hypot(high-elo, shared))
		band := &bands[f.bandOf[i]]
		band.variance += variance
		floats.Add(band.slopes[:], slopes)
		report.Report("rating people", int64(i+1), int64(len(f.records)))
	}
	for i, band := range result.Bands {
		if n := float64(band.People); n > 0 {
			result.Bands[i].Mean = around(band.Mean.Elo, (bands[i].variance+f.doubt(bands[i].slopes[:]))/(n*n))
		}
	}
	if result.shows(result.AsBlack) && result.shows(result.AsWhite) && min(result.AsBlack, result.AsWhite) >= enoughGames {
		elo := result.meanElo()
		advantage := f.best.population.advantage(elo)
		for j, other := range nudged {
			slopes[j] = (other.population.advantage(elo) - advantage) / nudge
		}
		result.BlackAdvantage = around(advantage, f.doubt(slopes))
	}
	return nil
}

func around(elo, variance float64) *Rating {
	half := clustered.Z95 * math.Sqrt(variance)
	return new(newRating(elo, elo-half, elo+half))
}
