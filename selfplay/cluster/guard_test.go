package cluster

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"alquerque/datasets"
	"alquerque/eval"
	"alquerque/game"
	"alquerque/internal/outdir"
	"alquerque/internal/testgames"
	"alquerque/internal/testkit"
	"alquerque/internal/testtables"
	"alquerque/selfplay"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/openings"
)

func noWeights(string) (*eval.Weights, error) { return nil, errors.New("none") }

func TestJobsNameNoCommandOrPath(t *testing.T) {
	program := testkit.Program(t, "false")
	offered := setupOf(t, "ugi:cmd="+program+",arg=a,option.Book=mine,nodes=9").Bots
	options, engine := WorkOptions{Engines: offered}, fingerprint(offered[0])
	botFile := testkit.File(t, "bot.toml", "kind = \"random\"\n")
	for _, c := range []struct {
		botConfig botConfig
		want      string
	}{
		{botConfig{Kind: botFile}, "do not play the kind"},
		{botConfig{Kind: "ugi:cmd=" + program}, "do not play the kind"},
		{botConfig{Kind: "ugi", Settings: []setting{{"cmd", program}}}, "no --engine"},
		{botConfig{Kind: "ugi", Engine: engine, Settings: []setting{{"cmd", program}}}, `may not set "cmd"`},
		{botConfig{Kind: "ugi", Engine: engine, Settings: []setting{{"ARG", "b"}}}, "may not set"},
		{botConfig{Kind: "ugi", Engine: engine, Settings: []setting{{"dir", t.TempDir()}}}, "may not set"},
		{botConfig{Kind: "ugi", Engine: engine, Settings: []setting{{"option.Book", botFile}}}, "may not set"},
		{botConfig{Kind: "ugi", Engine: engine, Settings: []setting{{"option.Book value x", "1"}}}, "may not set"},
		{botConfig{Kind: "ugi", Engine: engine, Settings: []setting{{"option.Book", "1"}}}, "may not set"},
		{botConfig{Kind: "ugi", Engine: engine, Settings: []setting{{"option.A\nquit", "1"}}}, "may not set"},
		{botConfig{Kind: "alphabeta", Settings: []setting{{"weights", botFile}}}, "may not set"},
		{botConfig{Kind: "alphabeta", Settings: []setting{{"tables", t.TempDir()}}}, "may not set"},
		{botConfig{Kind: "alphabeta", Settings: []setting{{"depth", "1,weights=" + botFile}}}, "depth cannot be"},
		{botConfig{Kind: "alphabeta", TablePieces: 4}, "no --tables"},
	} {
		_, err := options.build(c.botConfig, game.Rules{}, noWeights)
		wantError(t, err, c.want)
	}

	wanted := setupOf(t, "ugi:cmd="+program+",arg=a,option.Book=mine,option.Hash=4,depth=2,name=old").Bots[0]
	o, err := configOf(wanted, game.Rules{})
	testkit.Check(t, err)
	if sent, _ := json.Marshal(o); strings.Contains(string(sent), program) {
		t.Errorf("the order names the program: %s", sent)
	}
	built, err := options.build(o, game.Rules{}, noWeights)
	testkit.Check(t, err)
	if built.String() != wanted.String() {
		t.Errorf("got %v, want %v", built, wanted)
	}
}

func TestBotsUseTheWorkersOwnTables(t *testing.T) {
	tables := func(pieces int) string { return testtables.Dir(t, pieces, game.Rules{}) }
	o, err := configOf(setupOf(t, "alphabeta:tables="+tables(3)).Bots[0], game.Rules{})
	testkit.Check(t, err)
	own := tables(3)
	built, err := WorkOptions{Tables: own}.build(o, game.Rules{}, noWeights)
	testkit.Check(t, err)
	if built.Value("tables") != own {
		t.Errorf("got %v", built)
	}
	_, err = WorkOptions{Tables: tables(2)}.build(o, game.Rules{}, noWeights)
	wantError(t, err, "exactly 3 pieces")
}

func TestEveryKindOfBotCanBeSent(t *testing.T) {
	for _, found := range regexp.MustCompile(`(?m)^(\w+):`).FindAllStringSubmatch(bot.Reference(), -1) {
		if kind := found[1]; kind != externalKind {
			spec, err := WorkOptions{}.base(botConfig{Kind: kind})
			testkit.Check(t, err)
			o, err := configOf(spec, game.Rules{})
			testkit.Check(t, err)
			_, err = WorkOptions{}.build(o, game.Rules{}, noWeights)
			testkit.Check(t, err)
		}
	}
}

func fixtureOf(g *datasets.Game) selfplay.Fixture {
	black := int(g.ID % 2)
	return selfplay.Fixture{ID: g.ID, Pair: g.Pair, Black: black, White: 1 - black, Opening: openings.Opening{Start: g.Start, Moves: g.Moves[:g.OpeningPlies]}}
}

func outcomeOf(number int64, g *datasets.Game) outcome {
	var games packer
	games.game(g)
	return outcome{number: number, worker: "w", games: games}
}

func scheduleOf(games []*datasets.Game, delivered *[]*datasets.Game) *schedule {
	s := &schedule{names: []string{"one", "two"}, deliver: func(g *datasets.Game) error {
		*delivered = append(*delivered, g)
		return nil
	}}
	for _, g := range games {
		s.cut(fixtureOf(g), 1)
	}
	return s
}

func TestOutcomesCountOnceAndInOrder(t *testing.T) {
	var delivered []*datasets.Game
	games := testgames.Many(3)
	s := scheduleOf(games, &delivered)
	for _, number := range []int64{2, 2, 0, 0, 7, -1, 1, 2} {
		testkit.Check(t, s.accept(outcomeOf(number, games[max(0, number)%3])))
	}
	testgames.Same(t, delivered, games)
}

func TestInvalidGamesAreRefused(t *testing.T) {
	for want, falsify := range map[string]func(*datasets.Game){
		"is not legal":          func(g *datasets.Game) { g.Moves[5] = g.Moves[4] },
		"contradicts the board": func(g *datasets.Game) { g.Result = game.Draw },
		"it is game 9":          func(g *datasets.Game) { g.ID = 9 },
		"not played out": func(g *datasets.Game) {
			g.Moves, g.Searches, g.Ending = g.Moves[:4], g.Searches[:4], datasets.Adjudication
		},
	} {
		var delivered []*datasets.Game
		s, g := scheduleOf(testgames.Many(1), &delivered), testgames.Many(1)[0]
		falsify(g)
		wantError(t, s.accept(outcomeOf(0, g)), want)
		if delivered != nil {
			t.Errorf("a game that %s was delivered", want)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	g := testgames.Many(1)[0]
	f.Add(packJob(0, []selfplay.Fixture{fixtureOf(g)}))
	f.Add(outcomeOf(0, g).pack())
	setup := setupOf(f, "random", "random")
	f.Fuzz(func(t *testing.T, content []byte) {
		var delivered []*datasets.Game
		if o, err := unpackOutcome(content); err == nil {
			_ = scheduleOf([]*datasets.Game{g}, &delivered).accept(o)
		}
		if _, fixtures, err := unpackJob(content, setup); err == nil {
			for _, f := range fixtures {
				played, err := selfplay.NewReferee(setup).Play(t.Context(), f)
				testkit.Check(t, err)
				played.ID, played.Pair = 0, 0
				delivered = append(delivered, played)
			}
		}
		for _, g := range delivered {
			testkit.Check(t, g.Check())
		}
	})
}

// This only builds the configuration, so nothing listens beyond loopback.
func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	for listen, open := range map[string]bool{"127.0.0.1:1": false, "[::1]:1": false, "LocalHost:1": false, ":1": true, "0.0.0.0:1": true, "[::]:1": true, "queue.example:1": true} {
		if _, err := (ServeOptions{Listen: listen}).config(); open != strings.Contains(fmt.Sprint(err), "needs a token") {
			t.Errorf("%s: %v", listen, err)
		}
		_, err := ServeOptions{Listen: listen, Token: "t", Log: func(string) {}}.config()
		testkit.Check(t, err)
	}
}

func TestZeroOptionsMeetAtTheDefaultAddress(t *testing.T) {
	config, err := ServeOptions{}.config()
	testkit.Check(t, err)
	testkit.Check(t, Access{}.check())
	if listen := fmt.Sprintf("%s:%d", config.Host, config.Port); listen != DefaultAddress || (Access{}).url() != listen {
		t.Errorf("the server listens on %s, and clients look at %v", listen, Access{})
	}
}

func selfSigned(t *testing.T) (certFile, keyFile string) {
	public, private, err := ed25519.GenerateKey(nil)
	testkit.Check(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	testkit.Check(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	testkit.Check(t, err)
	file := func(kind string, content []byte) string {
		return testkit.File(t, "file.pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content})))
	}
	return file("CERTIFICATE", certificate), file("PRIVATE KEY", key)
}

func TestTokenAndTLS(t *testing.T) {
	t.Parallel()
	certFile, keyFile := selfSigned(t)
	otherFile, _ := selfSigned(t)
	access, _ := startServer(t, ServeOptions{Token: "s3cret", CertFile: certFile, KeyFile: keyFile})
	access.CAFile = certFile
	startWorker(t, WorkOptions{Server: access})
	playsLikeLocal(t, connect(t, access, nil), setupOf(t, "random", "random"), 4, nil)

	plain, _ := startServer(t, ServeOptions{Token: "s3cret"})
	withSecret := func(secret string) string { return strings.Replace(access.URL, "//", "//"+secret+"@", 1) }
	for _, c := range []struct {
		access Access
		want   string
	}{
		{Access{URL: access.URL, CAFile: certFile}, "refused the credentials"},
		{Access{URL: withSecret("s3cret2"), CAFile: certFile}, "refused the credentials"},
		{Access{URL: withSecret("s3cret%zz")}, "malformed"},
		{Access{URL: access.URL, Token: "s3cret", CAFile: otherFile}, "certificate"},
		{Access{URL: plain.URL, Token: "s3cret", CAFile: certFile}, "secure connection not available"},
	} {
		_, err := Connect(t.Context(), ConnectOptions{Server: c.access})
		wantError(t, err, c.want)
		if strings.Contains(fmt.Sprint(err), "s3cret") {
			t.Errorf("the secret shows in %v", err)
		}
	}
}

func TestServerSaysWhyItCannotStart(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	defer taken.Close()
	store := t.TempDir()
	wantError(t, Serve(t.Context(), ServeOptions{Listen: taken.Addr().String(), Store: store}), "Error listening")
	lock, err := outdir.TryLock(store)
	testkit.Check(t, err)
	defer lock.Close()
	wantError(t, Serve(t.Context(), ServeOptions{Listen: "127.0.0.1:0", Store: store}), "is in use")
}

func TestWorkerTakesTheRightVersionWithItsOptionsInOrder(t *testing.T) {
	version := func(module, keys string) bot.Spec {
		script := testkit.File(t, "bot.sh", "load")
		testkit.Check(t, os.WriteFile(filepath.Join(filepath.Dir(script), "module"), []byte(module), 0o666))
		self, _ := os.Executable()
		spec, err := bot.Parse(`ugi:cmd="` + self + `",arg="` + script + `",` + keys)
		testkit.Check(t, err)
		return spec
	}
	own := WorkOptions{Engines: []bot.Spec{version("1", "option.style=wild"), version("2", "option.style=wild")}}
	config, err := configOf(version("2", "option.z=1,option.style=wild,option.a=2"), game.Rules{})
	testkit.Check(t, err)
	built, err := own.build(config, game.Rules{}, nil)
	testkit.Check(t, err)
	if built.Value("arg") != own.Engines[1].Value("arg") || !strings.HasSuffix(built.String(), "option.z=1,option.style=wild,option.a=2") {
		t.Errorf("the worker plays %v", built)
	}
}
