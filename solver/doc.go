// Package solver gives exact values of positions under the quiet-step rule.
// [Tables] hold every position with few pieces, and answer in one look-up. A
// [Prover] proves the value of any other position from them, and can write the
// proof as a certificate. An [Oracle] puts the two together with a [Cache] of
// proved values, to value positions, moves and whole games; [Map] runs one on each
// core. docs/solving.md describes the methods and the formats.
package solver
