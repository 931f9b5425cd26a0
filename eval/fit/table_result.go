package fit

import "alquerque/internal/atomicfile"

const tableFormat = "alquerque-table-fit"

// TableResult is the weights of a user's features, and the evidence for them.
type TableResult struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Table is the file, and Target and Group are columns of it.
	Table  string `json:"table"`
	Target string `json:"target"`
	Group  string `json:"group,omitempty"`
	// Rows were fitted, in so many Groups. HeldOut rows measured the fit, and
	// Incomplete ones were left out for an empty cell.
	Rows       int `json:"rows"`
	Groups     int `json:"groups"`
	HeldOut    int `json:"held_out_rows"`
	Incomplete int `json:"incomplete_rows"`
	// Coefficients holds each feature's log-odds per unit.
	Coefficients map[string]float64 `json:"coefficients"`
	// Unit is the feature whose weight is UnitWorth, or empty if weights are log-odds.
	Unit      string  `json:"unit,omitempty"`
	UnitWorth float64 `json:"unit_worth,omitempty"`
	// Scale is the weight of one log-odds: a row whose weighted features and intercept
	// sum to s has the expected result 1 / (1 + exp(-s/Scale)).
	Scale float64     `json:"scale"`
	Terms []TableTerm `json:"terms"`
	// Intercept is nil if a constant feature takes its place.
	Intercept *TableTerm `json:"intercept,omitempty"`
	// The losses are as in [Result], and zero if no row is held out. LossBefore is
	// that of always predicting the mean result.
	LossBefore  float64  `json:"loss_before"`
	LossAfter   float64  `json:"loss_after"`
	LossFloor   float64  `json:"loss_floor"`
	Calibration []Bin    `json:"calibration,omitempty"`
	Warnings    []string `json:"warnings,omitempty"`
}

// TableTerm is a feature's weight. Each error is half the 95% interval.
type TableTerm struct {
	Feature string `json:"feature"`
	// Weight is in the result's unit, whose own Error is zero.
	Weight float64 `json:"weight"`
	Error  float64 `json:"error"`
	// Coefficient is in log-odds.
	Coefficient      float64 `json:"coefficient"`
	CoefficientError float64 `json:"coefficient_error"`
	// LeftOut, unless empty, says why the feature was not fitted.
	LeftOut string `json:"left_out,omitempty"`
}

// Save writes the result as JSON.
func (r *TableResult) Save(path string) error { return atomicfile.WriteJSON(path, r) }
