package mainjob

import (
	"alquerque/internal/view"
	"alquerque/reports"
)

// View gives a line or two for each stage.
func (r *Result) View() view.View {
	var later view.Section
	if r.Fit != nil {
		later.Add(view.Textf("%s: held-out loss %.4f before the fit, %.4f after", r.Weights, r.Fit.LossBefore, r.Fit.LossAfter),
			view.Textf("fitted against plain weights: %v in %d games", r.Match.Estimate, r.Match.Games))
	}
	later.Add(view.Text("Report: " + r.Report))
	return view.View{Data: r, Warnings: r.Warnings, Sections: append(reports.SelfPlay(r.Dataset, r.SelfPlay).Sections, later)}
}
