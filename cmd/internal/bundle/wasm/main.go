//go:build bundled

// Command wasm is the engine of a bundle: the rules and the bots, as functions that
// JavaScript calls. web/runtime.js starts it.
package main

import (
	"context"
	"io"
	"syscall/js"

	"alquerque/eval"
	"alquerque/game"
	"alquerque/selfplay/bot"
)

// object is what JavaScript receives as an object.
type object = map[string]any

type engine struct {
	rules   game.Rules
	weights map[string]*eval.Weights // by the name of their file
	players map[playerKey]*player
}

func main() {
	// JavaScript leaves this object for its settings and our functions.
	exports := js.Global().Get("alquerqueEngine")
	e := &engine{game.Rules{QuietLimit: exports.Get("quietLimit").Int()}, map[string]*eval.Weights{}, map[playerKey]*player{}}
	for name, call := range map[string]func(js.Value) (object, error){
		"describe": e.describe, "pick": e.pick, "addWeights": e.addWeights, "search": e.search, "serveUGI": e.serveUGI,
	} {
		exports.Set(name, js.FuncOf(func(_ js.Value, args []js.Value) any { return answer(call(args[0])) }))
	}
	select {}
}

func answer(value object, err error) object {
	if err != nil {
		return object{"error": err.Error()}
	}
	return object{"value": value}
}

func (e *engine) addWeights(request js.Value) (_ object, err error) {
	e.weights[request.Get("name").String()], err = eval.FromJS(request.Get("file"))
	return nil, err
}

// botOf reads a bot of the manifest, whose weights have been added.
func (e *engine) botOf(entry js.Value) (bot.Spec, error) {
	spec, err := bot.Parse(entry.Get("spec").String())
	if err != nil || spec.Value("weights") == "" {
		return spec, err
	}
	return spec.WithWeights(e.weights[entry.Get("weights").String()])
}

// serveUGI starts a session, and returns the function that takes its input.
func (e *engine) serveUGI(request js.Value) (object, error) {
	spec, err := e.botOf(request.Get("bot"))
	if err != nil {
		return nil, err
	}
	commands, input := io.Pipe()
	go func() {
		const seed = 1 // as for "alquerque engine"
		err := spec.ServeUGI(context.Background(), commands, textWriter(request.Get("write")), e.rules, seed)
		commands.Close()
		request.Call("done", answer(nil, err))
	}()
	return object{"send": js.FuncOf(func(_ js.Value, args []js.Value) any {
		_, _ = io.WriteString(input, args[0].String()) // it fails once the session has ended
		return nil
	})}, nil
}

// textWriter is a JavaScript function that takes text.
type textWriter js.Value

func (w textWriter) Write(text []byte) (int, error) {
	js.Value(w).Invoke(string(text))
	return len(text), nil
}
