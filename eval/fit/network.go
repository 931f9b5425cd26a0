package fit

import (
	"context"
	"math/rand/v2"

	"alquerque/eval"
	"alquerque/eval/internal/network"
	"alquerque/internal/rng"
)

func scorePerLogit(w *eval.Weights) float64 { return w.Scale() * float64(eval.Piece) }

// trainNetwork returns the features' weights with a network that has learned what
// they miss. It shuffles samples.
func trainNetwork(ctx context.Context, features *eval.Weights, samples []sample, options Options) (*eval.Weights, error) {
	var model *network.Model
	peak := 1.0
	if earlier := options.From.Network(); earlier != nil {
		model, peak = earlier.Model(scorePerLogit(options.From)), resumedRate
	} else if layout, err := network.NewLayout(network.DefaultGroups); err != nil {
		return nil, err
	} else {
		model = network.NewModel(layout, options.Seed)
	}
	trainer, source := network.NewTrainer(model, options.Workers), rng.Source(options.Seed)
	perLogit := float32(scorePerLogit(features))
	batches := (len(samples) + network.BatchSize - 1) / network.BatchSize
	steps := batches * options.Epochs
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if step%batches == 0 {
			rand.New(&source).Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
		}
		trainer.Step(peak*learningRate(step, steps), func(place int) network.Example {
			s := samples[(step%batches*network.BatchSize+place)%len(samples)]
			return network.Example{
				Own: s.own, Other: s.other, StepsLeft: int(s.stepsLeft),
				Base: float32(features.Evaluate(s.position())) / perLogit, Target: float32(s.expected()),
			}
		})
		options.Progress.Report("training the network", int64(step+1), int64(steps))
	}
	learned, err := model.Round(scorePerLogit(features))
	if err != nil {
		return nil, err
	}
	return features.WithNetwork(learned), nil
}

// resumedRate slows the training of a network that has learned already.
const resumedRate = 0.5

// learningRate rises over the first steps, while the optimiser learns the gradients'
// sizes, and falls evenly to nothing at the end.
func learningRate(step, steps int) float64 {
	const warmUp = 30
	return min(1, float64(step+1)/warmUp) * float64(steps-step) / float64(steps)
}
