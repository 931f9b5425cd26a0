package selfplay

import (
	"alquerque/datasets"
	"alquerque/stats"
)

func openingKey(games ...*datasets.Game) stats.OpeningKey {
	return stats.OpeningKey(datasets.OpeningHash(games...))
}
