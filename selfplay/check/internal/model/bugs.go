// Package model plays Alquerque with a chosen bug and a chosen style of search. The
// checks' positions are found with it, and the checks are tested against it.
package model

// Bug is a way to get the rules wrong. The zero bug is none.
type Bug int

const (
	None Bug = iota
	ExitsAtGreeting
	CrashesAtNewGame
	AnswersTwice
	WritesNoMark
	RanksReversed
	AlwaysBlack
	MovesIgnored
	StartMirrored
	WhiteFirst
	StepsOnAnyDiagonal
	StepsRoundTheEdge
	StepsTwoPoints
	StepsOntoEnemy
	NoStepForward
	NoDiagonalStep
	NoStepSideways
	NoStepBack
	StepsBackward
	StepsDiagonallyBackward
	StepsOnFarRank
	Promotes
	CaptureOptional
	OtherPiecesMayStep
	NoCaptureBackward
	NoDiagonalCapture
	FrozenOnFarRank
	HopsOwnPieces
	LandsOnEnemy
	HopsOnAnyDiagonal
	HopsRoundTheEdge
	VictimsStay
	HopsTwice
	MayStopEarly
	SingleHops
	StraightChains
	OriginOccupied
	MergesPaths
	WritesOnlyEnds
	LongestOnly
	LongestOfEachPiece
	FirstPieceOnly
	NoPiecesDraws
	NoMovesDraws
	BlockedDraws
	BlockedEvaluated
	Limit80
	Limit41
	Limit39
	SearchLimit39
	SearchLimit20
	FenCountIgnored
	MovesUncounted
	OnlyBlackCounted
	NoReset
	LimitLoses
	LimitWins
	DrawEvaluated
	LimitBeforeBlock
	ThirdTimeEnds
	RepeatIllegal
	FailsOnFullBoard
	ScoresForBlack
	ScoresForWhite
	OptionIgnored
	BugCount
)

// Bugs are those of one bot.
type Bugs [2]Bug

func (b Bugs) has(bug Bug) bool { return b[0] == bug || b[1] == bug }

// Breaks names the check that each bug must fail.
var Breaks = [BugCount]string{
	ExitsAtGreeting: "handshake", CrashesAtNewGame: "new-game", AnswersTwice: "go", WritesNoMark: "go",
	RanksReversed: "position-fen", AlwaysBlack: "position-fen", MovesIgnored: "position-moves",
	StartMirrored: "start-position", WhiteFirst: "start-position",
	StepsOnAnyDiagonal: "step-lines", StepsRoundTheEdge: "step-lines", StepsTwoPoints: "step-lines", StepsOntoEnemy: "step-empty",
	NoStepForward: "step-forward", NoDiagonalStep: "step-diagonal", NoStepSideways: "step-sideways", NoStepBack: "step-return",
	StepsBackward: "step-backward", StepsDiagonallyBackward: "step-backward", StepsOnFarRank: "far-rank", Promotes: "no-promotion",
	CaptureOptional: "capture-compulsory", OtherPiecesMayStep: "capture-compulsory",
	NoCaptureBackward: "capture-directions", NoDiagonalCapture: "capture-directions", FrozenOnFarRank: "capture-far-rank",
	HopsOwnPieces: "capture-enemy", LandsOnEnemy: "capture-landing", HopsOnAnyDiagonal: "capture-landing", HopsRoundTheEdge: "capture-landing",
	VictimsStay: "capture-removes", HopsTwice: "capture-removes",
	MayStopEarly: "chain-continues", SingleHops: "chain-continues", StraightChains: "chain-turns", OriginOccupied: "chain-origin",
	MergesPaths: "capture-path", WritesOnlyEnds: "capture-path",
	LongestOnly: "capture-choice", LongestOfEachPiece: "capture-choice", FirstPieceOnly: "capture-choice",
	NoPiecesDraws: "no-pieces", NoMovesDraws: "no-pieces", BlockedDraws: "blocked", BlockedEvaluated: "blocked",
	Limit80: "quiet-limit", Limit41: "quiet-limit", Limit39: "quiet-limit",
	SearchLimit39: "quiet-limit", SearchLimit20: "quiet-limit", FenCountIgnored: "quiet-limit",
	MovesUncounted: "quiet-count", OnlyBlackCounted: "quiet-count", NoReset: "quiet-reset",
	LimitLoses: "draw-result", LimitWins: "draw-result", DrawEvaluated: "draw-score", LimitBeforeBlock: "fortieth-step",
	ThirdTimeEnds: "repetition", RepeatIllegal: "repetition", FailsOnFullBoard: "whole-games", OptionIgnored: "quiet-limit-option",
	ScoresForBlack: "score-side", ScoresForWhite: "score-side",
}
