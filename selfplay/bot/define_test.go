package bot_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/record"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
)

// picker plays the move at a place in the list, and panics where it is told to.
type picker struct {
	place   int
	panicIn *string
	broken  bool
}

func (p *picker) at(stage string) {
	if p.broken {
		panic("used again after a panic")
	}
	if *p.panicIn == stage {
		p.broken = true
		panic("in " + stage)
	}
}

func (p *picker) NewGame(context.Context, uint64) error { p.at("NewGame"); return nil }
func (p *picker) Close() error                          { p.at("Close"); return nil }

func (p *picker) Choose(_ context.Context, turn bot.Turn) (bot.Choice, error) {
	p.at("Choose")
	clear(turn.Moves)
	return bot.Choice{Move: turn.Position.Moves()[p.place]}, nil
}

func pickerDefinition(panicIn *string) bot.Definition {
	return bot.Definition{
		Name: "picker", Version: "1.0",
		Keys: []bot.Key{{Name: "place", Type: bot.Integer, Min: 0, Max: 3, Default: "1.0"}},
		NewPlayer: func(s bot.Spec, _ game.Rules) (bot.Player, error) {
			p := &picker{place: int(s.Number("place")), panicIn: panicIn}
			p.at("NewPlayer")
			return p, nil
		},
	}
}

func defined(t *testing.T, d bot.Definition) bot.Spec {
	t.Helper()
	spec, err := bot.Define(d)
	testkit.Check(t, err)
	return spec
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func firstChoice(t *testing.T, spec bot.Spec, p game.Position) (bot.Choice, error) {
	player, err := spec.New(game.Rules{})
	testkit.Check(t, err)
	defer player.Close()
	testkit.Check(t, player.NewGame(t.Context(), 1))
	choice, err := bot.Ask(t.Context(), player, bot.At(p))
	choice.Line = nil
	return choice, err
}

func TestDefinedBotIsReadOnlyWhereItIsKnown(t *testing.T) {
	own := defined(t, pickerDefinition(new("")))
	if own.Kind() != "picker" || own.Name() != "picker@1.0" || own.Value("place") != "1" || own.Deterministic() || own.Weights() != nil {
		t.Errorf("defined as %v", own.Describe())
	}
	const text = "picker@1.0:place=2"
	spec, err := bot.ParseWith("Picker:PLACE=2", own)
	testkit.Check(t, err)
	path := filepath.Join(t.TempDir(), "tuned.toml")
	testkit.Check(t, spec.Save(path))
	newer := pickerDefinition(new(""))
	newer.Version = "2"
	for _, source := range []string{text, path} {
		if got, err := bot.ParseWith(source, defined(t, newer), own); err != nil || got.String() != text {
			t.Errorf("%s reads as %v, %v", source, got, err)
		}
		_, err = bot.Parse(source)
		wantError(t, err, "picker@1.0 is a bot that another Go program defines")
		_, err = bot.ParseWith(source, defined(t, newer))
		wantError(t, err, "is not this program's version, picker@2")
	}
	_, err = bot.ParseWith("pickr", own)
	wantError(t, err, "ugi, picker, or the path")
	_, err = own.With("place", "4")
	wantError(t, err, "a whole number from 0 to 3")
}

func TestBadDefinitionsAreRefused(t *testing.T) {
	evaluator := func(bot.Spec) (eval.Evaluator, error) { return eval.Plain(), nil }
	key := func(k bot.Key) func(*bot.Definition) { return func(d *bot.Definition) { d.Keys = append(d.Keys, k) } }
	for want, change := range map[string]func(*bot.Definition){
		"cannot name a kind":         func(d *bot.Definition) { d.Name = "My:bot" },
		"built-in kind":              func(d *bot.Definition) { d.Name = "mcts" },
		`Version cannot be ""`:       func(d *bot.Definition) { d.Version = "" },
		`Version cannot be "1,2"`:    func(d *bot.Definition) { d.Version = "1,2" },
		"needs either":               func(d *bot.Definition) { d.NewPlayer = nil },
		"NewPlayer or NewEvaluator":  func(d *bot.Definition) { d.NewEvaluator = evaluator },
		"Search goes with":           func(d *bot.Definition) { d.Search = "mcts" },
		"accepted: alphabeta, mcts":  func(d *bot.Definition) { d.NewPlayer, d.NewEvaluator, d.Search = nil, evaluator, "perfect" },
		"TakesWeights goes with":     func(d *bot.Definition) { d.NewPlayer, d.NewEvaluator, d.TakesWeights = nil, evaluator, true },
		"that is not a name":         key(bot.Key{Name: "a=b", Type: bot.Text}),
		`"place": the name is taken`: key(bot.Key{Name: "place", Type: bot.Text}),
		`"kind": the name is taken`:  key(bot.Key{Name: "kind", Type: bot.Text}),
		"set TakesWeights":           key(bot.Key{Name: "weights", Type: bot.Path}),
		"needs a Min":                key(bot.Key{Name: "x", Type: bot.Number}),
		"both finite":                key(bot.Key{Name: "x", Type: bot.Number, Max: math.Inf(1)}),
		"no type 9":                  key(bot.Key{Name: "x", Type: 9}),
		"in lower case":              key(bot.Key{Name: "x", Type: bot.Text, Choices: []string{"Bold"}}),
		"as its Default, x cannot":   key(bot.Key{Name: "x", Type: bot.Number, Max: 1, Default: "2"}),
	} {
		d := pickerDefinition(new(""))
		change(&d)
		_, err := bot.Define(d)
		wantError(t, err, want)
	}
}

func wantCrash(t *testing.T, err error, cause string) {
	t.Helper()
	forfeit, ok := errors.AsType[*bot.Forfeit](err)
	if !ok || forfeit.Ending != record.Crash || !strings.HasPrefix(forfeit.Note, "panic: "+cause+"\n") || !strings.Contains(forfeit.Note, "define_test.go:") {
		t.Errorf("got %v, want a crash with %q and the stack", err, cause)
	}
}

func TestPanicIsAForfeitAndThePlayerIsReplaced(t *testing.T) {
	ctx, panicIn := t.Context(), "NewPlayer"
	spec := defined(t, pickerDefinition(&panicIn))
	_, err := spec.New(game.Rules{})
	wantError(t, err, "bot picker@1.0: panic: in NewPlayer")

	panicIn = "NewGame"
	player, err := spec.New(game.Rules{})
	testkit.Check(t, err)
	wantCrash(t, player.NewGame(ctx, 1), "in NewGame")
	panicIn = "Choose"
	testkit.Check(t, player.NewGame(ctx, 1))
	_, err = player.Choose(ctx, bot.At(game.Start()))
	wantCrash(t, err, "in Choose")

	panicIn = "Close"
	turn := bot.At(game.Start())
	turn.Moves = game.Start().Moves()[:1]
	if _, err := bot.Ask(ctx, player, turn); err != nil || turn.Moves[0] == (game.Move{}) {
		t.Errorf("the next player gave %v, and left the game's moves as %v", err, turn.Moves)
	}
	wantError(t, player.Close(), "panic: in Close")
}

func TestDefinedBotServesUGIWithItsKeysAsOptions(t *testing.T) {
	var out strings.Builder
	in := strings.NewReader("ugi\nsetoption name Place value 3\nuginewgame\nposition startpos\ngo nodes 1\n")
	testkit.Check(t, defined(t, pickerDefinition(new(""))).ServeUGI(t.Context(), in, &out, game.Rules{}, 0))
	for _, want := range []string{"picker@1.0\n", "option name place type spin default 1 min 0 max 3\n", "bestmove " + game.Start().Moves()[3].String()} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}

const middleGame = "ww1ww/w1w1w/5/b1b1b/bb1bb b 0"

var searches = map[string]string{"alphabeta": "nodes=500", "mcts": "iterations=200"}

func TestOwnEvaluationPlaysInBothSearches(t *testing.T) {
	for search, limit := range searches {
		own := defined(t, bot.Definition{
			Name: "mine", Version: "1", Search: search,
			Keys: []bot.Key{{Name: "tempo", Type: bot.Number, Min: -1, Max: 1, Default: "0"}},
			NewEvaluator: func(s bot.Spec) (eval.Evaluator, error) {
				return eval.EvaluatorFunc(func(p game.Position) eval.Score {
					if s.Number("tempo") < 0 {
						panic("negative")
					}
					return eval.Plain().Evaluate(p) + eval.Score(100*s.Number("tempo"))
				}), nil
			},
		})
		choice := func(text string) (bot.Choice, error) {
			spec, err := bot.ParseWith(text+limit, own)
			testkit.Check(t, err)
			return firstChoice(t, spec, testkit.FEN(t, middleGame))
		}
		want, _ := choice(search + ":weights=plain,")
		if got, err := choice("mine:"); err != nil || got.Move != want.Move || got.Score != want.Score || got.Nodes != want.Nodes {
			t.Errorf("%s: counting material gives %+v (%v), want %+v", search, got, err, want)
		}
		if got, _ := choice("mine:tempo=0.5,"); got.Score == want.Score {
			t.Errorf("%s: the key left the score at %d", search, got.Score)
		}
		_, err := choice("mine:tempo=-1,")
		wantCrash(t, err, "negative")
		_, err = own.WithWeights(eval.Plain())
		wantError(t, err, `mine has no key "weights"`)
	}
}

func TestCustomFeaturesPlayInBothSearches(t *testing.T) {
	broken := false
	features, err := eval.NewFeatureSet(nil, eval.CustomFeature{Name: "lead", Count: func(p game.Position) int {
		if broken {
			panic("broken")
		}
		return p.Mover().Count() - p.Other().Count()
	}})
	testkit.Check(t, err)
	weights, err := features.New(map[string]float64{"lead": 1}, 1)
	testkit.Check(t, err)
	path, p := filepath.Join(t.TempDir(), "w.json"), testkit.FEN(t, middleGame)
	testkit.Check(t, os.WriteFile(path, weights.Encode(), 0o666))
	for search, limit := range searches {
		plain, err := bot.Parse(search + ":weights=plain," + limit)
		testkit.Check(t, err)
		_, err = plain.With("weights", path)
		wantError(t, err, `w.json: the weights need a custom feature, "lead"`)
		spec, err := plain.WithWeights(weights)
		testkit.Check(t, err)
		spec, err = spec.With("weights", path)
		testkit.Check(t, err)
		want, _ := firstChoice(t, plain, p)
		if got, err := firstChoice(t, spec, p); err != nil || got.Move != want.Move || got.Score != want.Score || got.Depth != want.Depth {
			t.Errorf("%s: counting material gives %+v (%v), want %+v", search, got, err, want)
		}
		broken = true
		_, err = firstChoice(t, spec, p)
		wantCrash(t, err, "broken")
		broken = false
	}
}

func TestAChangeToAFileThatAKeyNamesIsNoticed(t *testing.T) {
	d, path := pickerDefinition(new("")), testkit.File(t, "book.txt", "c2-c3")
	d.Keys = append(d.Keys, bot.Key{Name: "book", Type: bot.Path, Default: path})
	before := defined(t, d).Describe()
	testkit.Check(t, os.WriteFile(path, []byte("b2-c3"), 0o666))
	if after := defined(t, d).Describe(); after == before {
		t.Errorf("both are described as %+v", after)
	}
}

func TestServedWeightsWithoutAFileSurviveTheirDefault(t *testing.T) {
	spec, err := bot.Parse("alphabeta")
	testkit.Check(t, err)
	spec, err = spec.WithWeights(eval.Plain())
	testkit.Check(t, err)
	var out strings.Builder
	in := strings.NewReader("ugi\nsetoption name weights value <empty>\nposition fen ww3/5/5/5/4b w 0\ngo depth 1\n")
	testkit.Check(t, spec.ServeUGI(t.Context(), in, &out, game.Rules{}, 0))
	if !strings.Contains(out.String(), "name weights type string default <empty>\n") || !strings.Contains(out.String(), "score cp 100 ") {
		t.Error(&out)
	}
}

func TestPanicEndsAUGISessionWithoutAMove(t *testing.T) {
	var out strings.Builder
	in := strings.NewReader("position startpos\ngo nodes 1\n")
	wantCrash(t, defined(t, pickerDefinition(new("Choose"))).ServeUGI(t.Context(), in, &out, game.Rules{}, 0), "in Choose")
	if text := out.String(); !strings.Contains(text, "define_test.go:") || strings.Contains(text, "bestmove") {
		t.Error(text)
	}
}
