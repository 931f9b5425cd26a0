package spsa

import "context"

// effects returns, for each of the values, the share of the bot's moves that change when it
// alone goes back to its start. To tell each one's Elo would take more games than the tuning.
func (t *tuner) effects(ctx context.Context, values []float64) (shares []float64, err error) {
	tuned, err := t.handedBack(values)
	if err != nil {
		return nil, err
	}
	book, err := t.book(forTuning, t.Seed)
	if err != nil {
		return nil, err
	}
	var s sample
	if s.turns, err = t.sampleTurns(ctx, tuned, book.Shuffled(t.Seed), len(values)); err != nil {
		return nil, err
	}
	a := &asker{rules: t.Rules}
	defer a.close()
	if err := s.answer(ctx, a, tuned); err != nil {
		return nil, err
	}
	shares = make([]float64, len(values))
	for i, p := range t.state.Parameters {
		t.Progress.Report("effects", int64(i), int64(len(values)))
		if values[i] == p.Start {
			continue
		}
		undone, err := tuned.With(p.Name, number(p.Start))
		if err != nil {
			return nil, err
		}
		if t.state.Restarts {
			a.close()
		}
		var answers [2][]answer
		for half, turns := range s.turns {
			if answers[half], err = a.ask(ctx, undone, turns); err != nil {
				return nil, err
			}
		}
		shares[i] = s.change(answers, s.answers)
	}
	return shares, nil
}
