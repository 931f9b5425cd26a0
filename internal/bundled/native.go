//go:build !bundled

// Package bundled tells the WebAssembly engine of "alquerque bundle", which is
// built with the tag "bundled", from every other program. That engine is given
// resolved bots and their weights, so the compiler can drop the code that reads
// bot files or starts programs, and visitors need not download it.
package bundled

// Engine is true in the engine of a bundle.
const Engine = false
