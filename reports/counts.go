package reports

import (
	"alquerque/internal/view"
	"alquerque/stats"
)

// Counts shows the strength that counts of results give and, if there is a test, its verdict on them. It has no page.
func Counts(counts stats.Counts, test *stats.SPRT) view.View {
	figures := countsFigures{Estimate: counts.Estimate()}
	switch c := counts.(type) {
	case stats.Pairs:
		figures.Cells, figures.N0, figures.N1, figures.N2, figures.N3, figures.N4 = len(c), c[0], c[1], c[2], &c[3], &c[4]
	case stats.Games:
		figures.Cells, figures.N0, figures.N1, figures.N2 = len(c), c[0], c[1], c[2]
	}
	var table view.Table
	addCounts(&table, counts)
	addEstimate(&table, figures.Estimate)
	if test != nil {
		figures.testFigures = judge(*test, counts)
		addTest(&table, *test, figures.Verdict, figures.LLR)
	}
	return view.Of(figures, table)
}

type countsFigures struct {
	Cells int    `json:"cells"`
	N0    int64  `json:"n0"`
	N1    int64  `json:"n1"`
	N2    int64  `json:"n2"`
	N3    *int64 `json:"n3"`
	N4    *int64 `json:"n4"`
	stats.Estimate
	*testFigures
}

type testFigures struct {
	stats.SPRT
	Logistic   float64       `json:"llr_logistic"`
	Normalized float64       `json:"llr_normalized"`
	Lower      float64       `json:"llr_lower"`
	Upper      float64       `json:"llr_upper"`
	LLR        float64       `json:"llr"`
	Verdict    stats.Verdict `json:"verdict"`
}

func judge(test stats.SPRT, counts stats.Counts) *testFigures {
	figures := &testFigures{SPRT: test}
	figures.Lower, figures.Upper = test.Limits()
	figures.Verdict, figures.LLR = test.Judge(counts)
	test.Model = stats.Logistic
	figures.Logistic = test.LLR(counts)
	test.Model = stats.Normalized
	figures.Normalized = test.LLR(counts)
	return figures
}
