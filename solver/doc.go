// Package solver gives exact values of positions under the quiet-step rule.
// [Tables] hold every position with few pieces, and answer in one look-up. A
// [Prover] proves the value of any other position from them, and can write the
// proof as a certificate. An [Oracle] puts the two together with a [Cache] of
// proved values, to value positions, moves and whole games; [Map] runs one on each
// core.
//
// A win or a loss needs r steps if it holds while at least r quiet steps are left;
// with fewer, the position is a draw. A blocked mover needs 0, a mover who must
// capture needs 1, and each quiet step before that adds 1. Tables store that
// number, and so are exact at every quiet count. Each file of this package begins
// its subject with the method or the format: retrograde.go, search.go, fortress.go,
// tablefile.go, bookfile.go and cache.go.
package solver
