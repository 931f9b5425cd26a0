package check

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"alquerque/internal/testkit"
	"alquerque/selfplay/bot"
	"alquerque/selfplay/check/internal/model"
)

// engineArgument makes the test program an engine.
const engineArgument = "be-an-engine"

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == engineArgument {
		var e model.Engine
		if err := json.Unmarshal([]byte(os.Args[2]), &e); err != nil {
			panic(err)
		}
		e.Serve()
		return
	}
	m.Run()
}

// specOf names the engine. Its style sets its depth, unless it has none and takes that of "go".
func specOf(t testing.TB, e model.Engine, keys string) bot.Spec {
	program, err := os.Executable()
	testkit.Check(t, err)
	settings, _ := json.Marshal(e)
	quote := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
	spec, err := bot.Parse(fmt.Sprintf("ugi:cmd=%s,arg=%s,arg=%s,%s", quote(program), engineArgument, quote(string(settings)), keys))
	testkit.Check(t, err)
	return spec
}
