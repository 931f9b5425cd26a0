//go:build bundled

package eval

import (
	"syscall/js"

	"alquerque/eval/internal/network"
)

// FromJS reads a weights file that JavaScript has parsed, with the network's tables in a
// Uint8Array. It spares a bundle's engine the size of encoding/json, and the time.
func FromJS(file js.Value) (*Weights, error) {
	features := map[Feature]float64{}
	for f := range Feature(featureCount) {
		if worth := file.Get("features").Get(f.String()); !worth.IsUndefined() {
			features[f] = worth.Float()
		}
	}
	w, err := New(features, file.Get("scale").Float())
	stored := file.Get("network")
	if err != nil || stored.IsUndefined() {
		return w, err
	}
	numbers := network.Numbers{Groups: listOf(stored.Get("groups"), js.Value.String), Phases: listOf(stored.Get("phases"), layerOf)}
	numbers.Tables = make([]byte, stored.Get("tables").Length())
	js.CopyBytesToGo(numbers.Tables, stored.Get("tables"))
	learned, err := network.New(numbers)
	return w.WithNetwork(learned), err
}

func layerOf(stored js.Value) network.Layer {
	return network.Layer{
		Weights: listOf(stored.Get("weights"), integerOf[int16]),
		Biases:  listOf(stored.Get("biases"), integerOf[int32]),
		Outputs: listOf(stored.Get("outputs"), integerOf[int32]),
	}
}

func integerOf[T int16 | int32](v js.Value) T { return T(v.Int()) }

func listOf[T any](array js.Value, convert func(js.Value) T) []T {
	list := make([]T, array.Length())
	for i := range list {
		list[i] = convert(array.Index(i))
	}
	return list
}
