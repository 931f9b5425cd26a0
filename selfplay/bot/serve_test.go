package bot

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/testkit"
	"alquerque/selfplay/bot/internal/ugi"
)

func TestEverySpinTakesItsDefaultAndBounds(t *testing.T) {
	for _, text := range []string{"alphabeta", "alphabeta:depth=3,movetime=100us", "mcts", "perfect", "level:3"} {
		spec, err := Parse(text)
		testkit.Check(t, err)
		options := (&servedBot{spec: spec}).Options()
		for _, key := range spec.Keys() {
			if numeric := key.Type == Integer || key.Type == Number || key.Type == Duration; numeric && !slices.ContainsFunc(options, func(o ugi.Option) bool {
				return o.Whole() && strings.HasPrefix(o.Name, key.Name)
			}) {
				t.Errorf("%s has no spin for %s", text, key.Name)
			}
		}
		for _, option := range options {
			for _, value := range []string{option.Default, option.Min, option.Max} {
				if option.Type == "spin" {
					if err := (&servedBot{spec: spec}).SetOption(option.Name, value); err != nil {
						t.Errorf("%s: %v: %v", text, option, err)
					}
				}
			}
		}
	}
}

func TestServedOptions(t *testing.T) {
	for setting, want := range map[string]string{
		"noise 0.25":         "alphabeta:depth=3,noise=0.25",
		"Noise_Permille 250": "alphabeta:depth=3,noise=0.25",
		"movetime 1.5s":      "alphabeta:depth=3,movetime=1.5s",
		"movetime_ms 20":     "alphabeta:depth=3,movetime=20ms",
		"nodes 1e3":          "alphabeta:depth=3,nodes=1000",
		"Depth <empty>":      "alphabeta",
		"depth 0":            "alphabeta",
		"noise_permille 0":   "alphabeta:depth=3,noise=0",
	} {
		spec, err := Parse("alphabeta:depth=3")
		testkit.Check(t, err)
		served := &servedBot{spec: spec}
		name, value, _ := strings.Cut(setting, " ")
		if err := served.SetOption(name, value); err != nil || served.spec.String() != want {
			t.Errorf("%s gives %v, %v", setting, served.spec, err)
		}
	}
}

type resigner struct{ Player }

func (resigner) NewGame(context.Context, uint64) error        { return nil }
func (resigner) Choose(context.Context, Turn) (Choice, error) { return Choice{}, ErrResign }
func (resigner) Close() error                                 { return nil }

func TestServedBotResigns(t *testing.T) {
	spec, err := Define(Definition{Name: "resigner", Version: "1", NewPlayer: func(Spec, game.Rules) (Player, error) { return resigner{}, nil }})
	testkit.Check(t, err)
	var out strings.Builder
	testkit.Check(t, spec.ServeUGI(t.Context(), strings.NewReader("go depth 1\n"), &out, game.Rules{}, 0))
	if out.String() != "bestmove resign\n" {
		t.Errorf("got %q", out.String())
	}
}

func TestServedEvaluatorIsMadeAfterTheOptions(t *testing.T) {
	var nets []string
	spec, err := Define(Definition{Name: "own", Version: "1", Keys: []Key{{Name: "net", Type: Text}}, NewEvaluator: func(s Spec) (eval.Evaluator, error) {
		nets = append(nets, s.Value("net"))
		return nil, errors.New("no such net")
	}})
	testkit.Check(t, err)
	var out strings.Builder
	testkit.Check(t, spec.ServeUGI(t.Context(), strings.NewReader("ugi\nisready\nsetoption name net value a.bin\nuginewgame\n"), &out, game.Rules{}, 0))
	if !slices.Equal(nets, []string{"a.bin"}) || !strings.Contains(out.String(), ugi.ErrNoPlayer.Error()+": bot own@1:net=a.bin: no such net") {
		t.Errorf("made with %q, and said %q", nets, out.String())
	}
}
