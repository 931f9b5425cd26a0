package people

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"alquerque/datasets"
	"alquerque/game"
	"alquerque/internal/rng"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/stats"
)

var sites = flag.Int("sites", 3, "the number of sites of each kind to simulate")

var shipped = Levels{Elos: []float64{0, 128, 242, 327, 444, 548, 659, 773, 895, 986}, Shipped: true, Assumed: true}

// site simulates people of known ratings, who play the shipped levels.
type site struct {
	people int
	rating func(*rand.Rand) float64
	// draws is the chance of a draw over e(1-e), for the expected score e.
	draws float64
	// advantage is Black's, at a mean rating of the two players.
	advantage   func(elo float64) float64
	alwaysBlack bool
	// level chooses a person's next level, from 1, after a game at the last.
	level func(r *rand.Rand, elo float64, last int, score float64) int
}

func constant(elo float64) func(float64) float64 { return func(float64) float64 { return elo } }

// likeTheLevels is near the advantage that docs/reference/levels.md gives for the levels.
func likeTheLevels(elo float64) float64 { return 45 + 550*math.Pow(min(max(elo, 0), 1000)/1000, 2) }

func anyLevel(r *rand.Rand, _ float64, _ int, _ float64) int { return 1 + r.IntN(10) }

func nearOwnLevel(r *rand.Rand, elo float64, _ int, _ float64) int {
	return int(math.Round(1 + elo/110 + r.NormFloat64()))
}

func upAfterAWin(_ *rand.Rand, _ float64, last int, score float64) int {
	return last + int(2*score) - 1
}

// blackScore is what a person expects as Black.
func (s site) blackScore(elo float64, level int) float64 {
	return stats.ExpectedScore(elo - shipped.Elos[level-1] + s.advantage((elo+shipped.Elos[level-1])/2))
}

// play returns the log of people with 1 to 30 games each, and their true ratings.
func (s site) play(t *testing.T, seed uint64) (*siteLog, map[string]float64) {
	r, truth, log := rand.New(new(rng.Source(seed))), map[string]float64{}, newSiteLog(shipped)
	log.computers, _ = FindComputers(t.Context(), nil)
	for i := range s.people {
		name, elo := fmt.Sprint("p", i), s.rating(r)
		truth[name] = elo
		level, score := 5, 0.5
		for range 1 + int(30*math.Pow(r.Float64(), 2)) {
			level = min(max(s.level(r, elo, level, score), 1), 10)
			g := &datasets.Game{Black: name, White: fmt.Sprint("level:", level), Start: game.Start(), Ending: datasets.Resignation}
			person, expected := game.Black, s.blackScore(elo, level)
			if !s.alwaysBlack && r.IntN(2) == 0 {
				g.Black, g.White, person = g.White, g.Black, game.White
				expected = stats.ExpectedScore(elo - shipped.Elos[level-1] - s.advantage((elo+shipped.Elos[level-1])/2))
			}
			switch x, halfDraws := r.Float64(), s.draws/2*expected*(1-expected); {
			case x < expected-halfDraws:
				g.Result = person.Wins()
			case x < expected+halfDraws:
				g.Result = game.Draw
			default:
				g.Result = person.Opponent().Wins()
			}
			score = g.Result.Score(person)
			log.add(g)
		}
	}
	return log, truth
}

func TestKnownRatingsAndLevelsAreRecovered(t *testing.T) {
	for name, s := range map[string]site{
		"any level":           {60, normal(250), 0.5, likeTheLevels, false, anyLevel},
		"no advantage":        {60, normal(250), 0.5, constant(0), false, anyLevel},
		"own level":           {60, normal(250), 0.5, constant(100), false, nearOwnLevel},
		"up after a win":      {60, normal(250), 0.5, likeTheLevels, false, upAfterAWin},
		"always Black":        {60, normal(250), 0.5, likeTheLevels, true, upAfterAWin},
		"Black, worth little": {60, normal(250), 0.5, constant(30), true, anyLevel},
	} {
		if testing.Short() && name != "any level" {
			continue
		}
		var all, covered, few, fewCovered, squares, bands, misses, misfits float64
		for seed := range uint64(*sites) {
			log, truth := s.play(t, seed)
			result, err := log.rate(t.Context(), nil)
			testkit.Check(t, err)
			elos := members(result, truth)
			for _, p := range result.Players {
				elo, inside := truth[p.Name], 0.0
				if p.holds(elo) {
					inside = 1
				}
				all, covered, squares = all+1, covered+inside, squares+(p.Elo-elo)*(p.Elo-elo)
				if p.Games.Total() <= 3 {
					few, fewCovered = few+1, fewCovered+inside
				}
			}
			for _, b := range result.Bands {
				if b.People < 5 {
					continue
				}
				level, score := b.Suits.AsBlack.Level, 0.0
				for _, elo := range elos[b.Name] {
					score += s.blackScore(elo, level) / float64(b.People)
				}
				bands, misses = bands+1, misses+math.Abs(score-b.Suits.AsBlack.Score)
			}
			if (result.BlackAdvantage == nil) != s.alwaysBlack || (result.Players[0].Suits.AsWhite == nil) != s.alwaysBlack {
				t.Errorf("%s: Black's advantage is %v, and the advice %+v", name, result.BlackAdvantage, result.Players[0].Suits)
			}
			if strings.Contains(strings.Join(result.Warnings, " "), "where its rating predicts") {
				misfits++
			}
		}
		t.Logf("%s: intervals hold %.1f%% of ratings, and %.1f%% of the %.0f with up to 3 games; typical error %.0f Elo; a band's score is %.1f points off; %.0f misfits",
			name, 100*covered/all, 100*fewCovered/few, few, math.Sqrt(squares/all), 100*misses/bands, misfits)
		if covered/all < 0.9 || fewCovered/few < 0.87 || math.Sqrt(squares/all) > 190 || misses/bands > 0.09 || misfits > float64(*sites)/10 {
			t.Errorf("%s is not recovered", name)
		}
	}
}

// If a game helped to choose its own band, the upper bands would score more than their true
// ratings predict, and the lower ones less. People who are all alike show that most clearly.
func TestBandsDoNotSelectByOutcome(t *testing.T) {
	if testing.Short() {
		t.Skip("fits twelve sites")
	}
	for name, s := range map[string]site{"any level": {60, normal(0), 0.5, constant(0), false, anyLevel}, "up after a win": {60, normal(0), 0.5, constant(0), false, upAfterAWin}} {
		var surplus, games [2]float64 // of the bands below 400, and of the others
		for seed := range uint64(2 * *sites) {
			log, _ := s.play(t, seed)
			fit, err := newFit(t.Context(), shipped.Elos, log.records())
			testkit.Check(t, err)
			result := Result{Levels: log.menu.list()}
			fit.makeBands(&result)
			for _, b := range result.Bands {
				upper := 1
				if slices.Contains([]string{"below 0", "0 to 199", "200 to 399"}, b.Name) {
					upper = 0
				}
				for _, r := range b.Results {
					n := float64(r.Games.Total())
					surplus[upper] += float64(r.Games[2]) + float64(r.Games[1])/2 - n*s.blackScore(420, r.Level)
					games[upper] += n
				}
			}
		}
		gap := surplus[1]/games[1] - surplus[0]/games[0]
		t.Logf("%s: the upper bands score %.1f points more, in %v games", name, 100*gap, games)
		if !(math.Abs(gap) < 0.05) {
			t.Errorf("%s: equal people differ by band", name)
		}
	}
}

func logged(black, white string, result game.Result, tags ...string) *datasets.Game {
	g := &datasets.Game{Black: black, White: white, Start: game.Start(), Result: result}
	if result != game.Unfinished {
		g.Ending = datasets.Resignation
	}
	for i := 0; i < len(tags); i += 2 {
		g.Tags = append(g.Tags, datasets.Tag{Name: tags[i], Value: tags[i+1]})
	}
	return g
}

func TestLogsOfEveryKind(t *testing.T) {
	black, white := game.Black.Wins(), game.White.Wins()
	for _, c := range []struct {
		name          string
		games         []*datasets.Game
		want, warning string
	}{
		{"serve", []*datasets.Game{logged("Ann", "level:3", black), logged("level:4,vary=true", "Ann", black), logged("Ann", "Bo", black)}, "Ann [1 0 1]", ""},
		{"a visitor named like a level", []*datasets.Game{logged("level:9", "level:3", white, "computer", "white", "level", "3")}, "level:9 [1 0 0]", ""},
		{"a computer of one name", []*datasets.Game{logged("Ann", "Alq", black, "Level", "3.0"), logged("Alq", "Bo", black, "Level", "2")},
			"Ann [0 0 1], Bo [1 0 0]", "does not say which ladder"},
		{"names in a column", []*datasets.Game{logged("Black", "White", white, "difficulty", "2", "human_color", "W", "user", "Ann")}, "Ann [0 0 1]", "which ladder"},
		{"no sign of the computer", []*datasets.Game{logged("Ann", "Alq", black, "level", "3")}, "", "nothing that says which side"},
		{"off the ladder", []*datasets.Game{logged("Ann", "computer", black, "level", "0"), logged("Ann", "computer", black, "level", "hard")}, "", `such as "0", "hard"`},
		{"left", []*datasets.Game{logged("Ann", "level:3", black), logged("Ann", "level:3", game.Unfinished), logged("Bo", "level:3", game.Unfinished)},
			"Ann [0 0 1]", "were all losses"},
		{"helped", []*datasets.Game{logged("Ann", "level:3", black, "takebacks", "2"), logged("Ann", "level:3", black, "hints", "1"), logged("Ann", "level:3", white, "hints", "0")},
			"Ann [1 0 0]", "2 games with hints or take-backs. People tend to leave a game, or take help"},
		{"two levels", []*datasets.Game{logged("level:1", "level:3", white)}, "", ""},
	} {
		for i, g := range c.games {
			g.ID, g.Pair = int64(i), int64(i)
		}
		set, err := datasets.OpenAll(testgames.Store(t, datasets.Settings{Kind: "import"}, c.games))
		testkit.Check(t, err)
		result, err := Rate(t.Context(), set, shipped, nil)
		testkit.Check(t, err)
		var got []string
		for _, p := range result.Players {
			got = append(got, fmt.Sprint(p.Name, " ", [3]int64(p.Games)))
			if p.EloError < 250 {
				t.Errorf("%s: %+v is too sure", c.name, p)
			}
		}
		if strings.Join(got, ", ") != c.want || !strings.Contains(strings.Join(result.Warnings, " "), c.warning) {
			t.Errorf("%s: got %q and %q", c.name, got, result.Warnings)
		}
	}
}
