package grade

import "fmt"

func (p Phase) String() string {
	if p.MinPieces == 1 {
		return fmt.Sprintf("%s (up to %d pieces)", p.Name, p.MaxPieces)
	}
	return fmt.Sprintf("%s (%d-%d pieces)", p.Name, p.MinPieces, p.MaxPieces)
}
