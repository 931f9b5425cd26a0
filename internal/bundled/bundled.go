//go:build bundled

package bundled

// Engine is true in the engine of a bundle.
const Engine = true
