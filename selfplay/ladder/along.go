package ladder

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/stats"
)

const (
	surveyValues = 7
	// A survey looks again, at most mostZooms times, at a stretch that holds much of the change.
	mostZooms, zoomValues = 8, 6
	// widestGap is the largest difference in Elo that games between two bots measure well.
	widestGap = 400
)

var firstSurvey = round{folder: "survey-1", stage: "surveying the range", number: 10}

// calibration learns how rating depends on the place along a scale, and puts levels on it.
type calibration struct {
	Options
	along    scale
	curve    curve
	warnings []string
}

func (o Options) calibrateAlong(ctx context.Context, along scale) (*Result, error) {
	c := &calibration{Options: o, along: along}
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	for number := 1; number <= placingRounds; number++ {
		m, err := c.measure(ctx, placingRound(number), c.levelPlaces())
		if err != nil {
			return nil, err
		}
		c.curve = c.curve.corrected(m.curve, 1/damping(number))
	}
	places := c.levelPlaces()
	m, err := c.measure(ctx, lastRound, places)
	if err != nil {
		return nil, err
	}
	return c.result(places, m)
}

// measurement is a tournament between neighbours. Its bots are those of its curve.
type measurement struct {
	played *selfplay.TournamentResult
	bots   []bot.Spec
	curve  curve
	// link is the anchor's match against the bot from which played is rated.
	link link
}

type link struct {
	stats.Estimate
	games    int64
	warnings []string
}

// bots names each bot after its value, or after its level if it is one.
func (c *calibration) bots(places, levels []float64) (bots []bot.Spec, err error) {
	bots = make([]bot.Spec, len(places))
	for i, place := range places {
		name := c.along.setting(place)
		if at := slices.Index(levels, place); at >= 0 {
			name = levelName(at + 1)
		}
		if bots[i], err = c.along.botWith(c.along.value(place), name); err != nil {
			return nil, err
		}
	}
	return bots, nil
}

// chain plays each bot against the next, and rates them from the one at index origin.
func (c *calibration) chain(ctx context.Context, r round, places []float64, bots []bot.Spec, origin int) (m measurement, err error) {
	m.bots = bots
	if m.played, err = c.play(ctx, r, bots, selfplay.TournamentOptions{Reach: 1, Anchor: bots[origin].Name()}); err != nil {
		return m, err
	}
	for i, place := range places {
		m.curve = append(m.curve, point{place, ratingOf(m.played, bots[i]).Elo})
	}
	return m, nil
}

// spread returns up to n different places, evenly from one to another.
func (c *calibration) spread(from, to float64, n int) []float64 {
	places := floats.Span(make([]float64, n), from, to)
	for i := 1; i < n-1; i++ {
		places[i] = c.along.snap(places[i])
	}
	places[n-1] = to
	return slices.Compact(places)
}

func (c *calibration) probe(ctx context.Context, r round, places []float64) (measurement, error) {
	bots, err := c.bots(places, nil)
	if err != nil {
		return measurement{}, err
	}
	return c.chain(ctx, r, places, bots, 0)
}

// survey finds which end of the range is the strong one, and a first curve.
func (c *calibration) survey(ctx context.Context) error {
	m, err := c.probe(ctx, firstSurvey, c.spread(0, 1, surveyValues))
	if err != nil {
		return err
	}
	if m.curve.span() < 0 {
		for i, p := range m.curve {
			m.curve[i].place = 1 - p.place // what the falling scale gives its value
		}
		c.along.falling = true
		slices.Reverse(m.curve)
		slices.Reverse(m.bots)
	}
	c.warnings, c.curve = c.surveyWarnings(m), m.curve.rising()
	for zoom := 1; zoom <= mostZooms; zoom++ {
		gap := c.curve.steepest()
		places := c.spread(gap[0].place, gap[1].place, zoomValues)
		if len(places) == 2 || gap.span() < min(widestGap, max(widestGap/3, c.curve.span()*0.4)) {
			break
		}
		closer, err := c.probe(ctx, round{folder: fmt.Sprint("survey-", zoom+1), stage: "surveying a steep part", number: firstSurvey.number + zoom}, places)
		if err != nil {
			return err
		}
		c.curve = c.curve.corrected(closer.curve.shifted(gap[0].elo), 1)
	}
	c.curve = c.curve.shifted(-c.curve[0].elo)
	if c.Anchor.Kind() == "" {
		return nil
	}
	nearest, l, err := c.meetAnchor(ctx, firstSurvey, m.bots)
	if err != nil {
		return err
	}
	c.curve = c.curve.shifted(c.originElo() + l.Elo - c.curve.elo(m.curve[nearest].place))
	return nil
}

// meetAnchor plays the anchor against bots, and returns the one that came nearest to half.
func (c *calibration) meetAnchor(ctx context.Context, r round, bots []bot.Spec) (nearest int, l link, err error) {
	anchor, err := c.Anchor.With("name", "anchor")
	if err != nil {
		return 0, l, err
	}
	// Another seed makes these games independent of the round's own.
	r.folder, r.stage, r.number = r.folder+"-anchor", "playing the anchor", r.number+100
	played, err := c.play(ctx, r, append([]bot.Spec{anchor}, bots...), selfplay.TournamentOptions{Gauntlet: true})
	if err != nil {
		return 0, l, err
	}
	for i, spec := range bots {
		if e := pairingOf(played, spec, anchor); i == 0 || math.Abs(e.Elo) < math.Abs(l.Elo) {
			nearest, l = i, link{*e, played.Games, played.Warnings}
		}
	}
	return nearest, l, nil
}

func (c *calibration) originElo() float64 {
	if c.Anchor.Kind() != "level" {
		return 0
	}
	return shippedRatings[int(c.Anchor.Number("level"))-1]
}

// levelPlaces returns where the curve has the ratings that the levels should have.
func (c *calibration) levelPlaces() []float64 {
	targets := c.Ratings
	if targets == nil {
		targets = floats.Span(make([]float64, c.Levels), c.curve[0].elo, c.curve[len(c.curve)-1].elo)
	}
	places := make([]float64, len(targets))
	for i, elo := range targets {
		places[i] = c.placeOf(elo)
	}
	if c.Ratings != nil {
		return places
	}
	last := len(places) - 1
	places[0], places[last] = 0, 1
	if c.along.whole { // even steps may be impossible, but the levels can at least differ
		for i := 1; i < last; i++ {
			places[i] = min(max(places[i], c.along.next(places[i-1], 1)), c.along.next(1, float64(i-last)))
		}
	}
	return places
}

func (c *calibration) placeOf(elo float64) float64 {
	if c.Anchor.Kind() == "" && elo <= 0 {
		return 0
	}
	return c.along.snap(c.curve.place(elo))
}

// entrants adds to the levels the bots that link them to the origin, and across wide gaps.
func (c *calibration) entrants(levels []float64) []float64 {
	places := slices.Clone(levels)
	origin := c.originElo()
	if c.Anchor.Kind() == "" || origin < c.curve.elo(levels[0])-widestGap/2 || origin > c.curve.elo(levels[len(levels)-1])+widestGap/2 {
		places = append(places, c.placeOf(origin))
	}
	slices.Sort(places)
	for i := range len(places) - 1 {
		low, high := c.curve.elo(places[i]), c.curve.elo(places[i+1])
		parts := math.Ceil((high - low) / widestGap)
		for part := 1.0; part < parts; part++ {
			places = append(places, c.placeOf(low+(high-low)*part/parts))
		}
	}
	slices.Sort(places)
	if places = slices.Compact(places); len(places) == 1 { // every level is at one end, and a tournament takes two
		return slices.Compact(slices.Sorted(slices.Values([]float64{0, places[0], 1})))
	}
	return places
}

// measure rates the bots at the levels' places, from the origin.
func (c *calibration) measure(ctx context.Context, r round, levels []float64) (measurement, error) {
	places := c.entrants(levels)
	bots, err := c.bots(places, levels)
	if err != nil {
		return measurement{}, err
	}
	origin, l := 0, link{}
	if c.Anchor.Kind() != "" {
		distance := func(place float64) float64 { return math.Abs(c.curve.elo(place) - c.originElo()) }
		origin = slices.Index(places, slices.MinFunc(places, func(a, b float64) int { return cmp.Compare(distance(a), distance(b)) }))
		if _, l, err = c.meetAnchor(ctx, r, bots[origin:origin+1]); err != nil {
			return measurement{}, err
		}
	}
	m, err := c.chain(ctx, r, places, bots, origin)
	m.curve, m.link = m.curve.shifted(c.originElo()+l.Elo), l
	return m, err
}

func (c *calibration) result(places []float64, m measurement) (*Result, error) {
	result := &Result{Games: m.played.Games + m.link.games, OriginElo: c.originElo()}
	if c.Anchor.Kind() != "" {
		result.Origin = c.Anchor.Name()
	} else if places[0] > 0 {
		result.Origin = c.along.setting(0)
	}
	for i, place := range places {
		spec, err := c.along.botWith(c.along.value(place), levelName(i+1))
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(m.curve, func(p point) bool { return p.place == place })
		level := Level{Level: i + 1, Bot: spec, Spec: spec.String(), Elo: m.curve[at].elo}
		level.EloError = math.Hypot(ratingOf(m.played, m.bots[at]).EloError, m.link.EloError)
		if at > 0 && i > 0 && m.curve[at-1].place == places[i-1] {
			level.Step = pairingOf(m.played, m.bots[at], m.bots[at-1])
		}
		if c.Bot.Kind() != "" {
			result.Key, level.Value = c.along.Name, c.along.text(place)
		}
		if c.Ratings != nil {
			level.Target = &c.Ratings[i]
		}
		result.Levels = append(result.Levels, level)
	}
	result.Warnings = append([]string{}, slices.Concat(m.played.Warnings, m.link.warnings, c.warnings, c.missWarnings(result, places, m))...)
	return result, nil
}
