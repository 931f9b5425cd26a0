package check

// bug is a way to get the rules wrong. The zero bug is none.
type bug int

const (
	none bug = iota
	exitsAtGreeting
	crashesAtNewGame
	answersTwice
	writesNoMark
	ranksReversed
	alwaysBlack
	movesIgnored
	startMirrored
	whiteFirst
	stepsOnAnyDiagonal
	stepsRoundTheEdge
	stepsTwoPoints
	stepsOntoEnemy
	noStepForward
	noDiagonalStep
	noStepSideways
	stepsBackward
	stepsDiagonallyBackward
	stepsOnFarRank
	promotes
	captureOptional
	otherPiecesMayStep
	noCaptureBackward
	noDiagonalCapture
	frozenOnFarRank
	hopsOwnPieces
	landsOnEnemy
	hopsOnAnyDiagonal
	hopsRoundTheEdge
	victimsStay
	hopsTwice
	mayStopEarly
	singleHops
	straightChains
	originOccupied
	mergesPaths
	writesOnlyEnds
	longestOnly
	longestOfEachPiece
	firstPieceOnly
	noPiecesDraws
	noMovesDraws
	blockedDraws
	blockedEvaluated
	limit80
	limit41
	limit39
	searchLimit39
	searchLimit20
	fenCountIgnored
	movesUncounted
	onlyBlackCounted
	noReset
	limitLoses
	limitWins
	drawEvaluated
	limitBeforeBlock
	thirdTimeEnds
	repeatIllegal
	failsOnFullBoard
	optionIgnored
	bugCount
)

// breaks names the check that each bug must fail.
var breaks = [bugCount]string{
	exitsAtGreeting: "handshake", crashesAtNewGame: "new-game", answersTwice: "go", writesNoMark: "go",
	ranksReversed: "position-fen", alwaysBlack: "position-fen", movesIgnored: "position-moves",
	startMirrored: "start-position", whiteFirst: "start-position",
	stepsOnAnyDiagonal: "step-lines", stepsRoundTheEdge: "step-lines", stepsTwoPoints: "step-lines", stepsOntoEnemy: "step-empty",
	noStepForward: "step-forward", noDiagonalStep: "step-diagonal", noStepSideways: "step-sideways",
	stepsBackward: "step-backward", stepsDiagonallyBackward: "step-backward", stepsOnFarRank: "far-rank", promotes: "no-promotion",
	captureOptional: "capture-compulsory", otherPiecesMayStep: "capture-compulsory",
	noCaptureBackward: "capture-directions", noDiagonalCapture: "capture-directions", frozenOnFarRank: "capture-far-rank",
	hopsOwnPieces: "capture-enemy", landsOnEnemy: "capture-landing", hopsOnAnyDiagonal: "capture-landing", hopsRoundTheEdge: "capture-landing",
	victimsStay: "capture-removes", hopsTwice: "capture-removes",
	mayStopEarly: "chain-continues", singleHops: "chain-continues", straightChains: "chain-turns", originOccupied: "chain-origin",
	mergesPaths: "capture-path", writesOnlyEnds: "capture-path",
	longestOnly: "capture-choice", longestOfEachPiece: "capture-choice", firstPieceOnly: "capture-choice",
	noPiecesDraws: "no-pieces", noMovesDraws: "no-pieces", blockedDraws: "blocked", blockedEvaluated: "blocked",
	limit80: "quiet-limit", limit41: "quiet-limit", limit39: "quiet-limit",
	searchLimit39: "quiet-limit", searchLimit20: "quiet-limit", fenCountIgnored: "quiet-limit",
	movesUncounted: "quiet-count", onlyBlackCounted: "quiet-count", noReset: "quiet-reset",
	limitLoses: "draw-result", limitWins: "draw-result", drawEvaluated: "draw-score", limitBeforeBlock: "fortieth-step",
	thirdTimeEnds: "repetition", repeatIllegal: "repetition", failsOnFullBoard: "whole-games", optionIgnored: "quiet-limit-option",
}
