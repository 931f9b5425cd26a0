package reports

import (
	"fmt"

	"alquerque/eval"
	"alquerque/eval/fit"
	"alquerque/internal/view"
)

// Fit shows the weights that were fitted and stored at path.
func Fit(path string, r *fit.Result) view.View {
	table := view.Table{Head: []string{"feature", "pieces", "95%", "counts"}}
	for _, term := range r.Terms {
		interval := fmt.Sprintf("±%.3f", term.Error)
		if term.Feature == eval.Material {
			interval = "unit"
		}
		table.Add(term.Feature.String(), fmt.Sprintf("%+.3f", term.Worth), interval, term.Feature.Meaning())
	}
	v := view.Of(r,
		view.Textf("Fitted %d positions of %d games, and held out %d more.", r.Positions, r.Games, r.HeldOut),
		view.Textf("Held-out loss: %.4f before, %.4f after (%.4f would be perfect).", r.LossBefore, r.LossAfter, r.LossFloor),
		table, view.Text("Weights: "+path), view.Text("For report --fit: "+fit.ResultPath(path)))
	v.Warnings = r.Warnings
	return v
}
