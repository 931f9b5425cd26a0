package bundle

import (
	"bytes"
	"encoding/json"
	"slices"

	"alquerque/eval"
)

// packedWeights is a weights file whose network's tables are rewritten, without loss, so that
// they gzip well. As they are, those of a short training take 1 MB. web/weights.js unpacks them.
//
// A row of a group's table stands for the pieces on its points, as digits in base 3. It is
// often close to a guess: the row without the last piece, plus what that piece adds to the
// empty row. Each number is stored less a share of its guess, as one character.
type packedWeights struct {
	Scale    json.RawMessage `json:"scale"`
	Features json.RawMessage `json:"features"`
	Network  *struct {
		Groups json.RawMessage `json:"groups"`
		Phases json.RawMessage `json:"phases"`
		Width  int             `json:"width"`
		Packed []packedTable   `json:"packed"`
	} `json:"network,omitempty"`
}

type packedTable struct {
	// Shares holds each row's share of the guess, in eighths.
	Shares []int  `json:"shares"`
	Text   string `json:"text"`
}

// firstCharacter stands for zero, and those after it for -1, 1, -2 and so on.
const firstCharacter = '#'

func packWeights(w *eval.Weights) ([]byte, error) {
	var file packedWeights
	if err := json.Unmarshal(w.Encode(), &file); err != nil {
		return nil, err
	}
	if network := w.Network(); network != nil {
		layout, numbers := network.Layout(), network.Numbers().Tables
		width := len(numbers) / layout.Rows()
		file.Network.Width = width
		for i := range layout.Tables() {
			start, end, _ := layout.Table(i)
			file.Network.Packed = append(file.Network.Packed, packTable(numbers[start*width:end*width], width))
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(file)
	return text.Bytes(), err
}

// packTable tries the whole guess for every row too. That leaves larger numbers, but
// rows that training never met then repeat each other, which gzip can use.
func packTable(table []byte, width int) packedTable {
	nearest, whole := packRows(table, width, 0), packRows(table, width, wholeShare)
	if gzippedSize([]byte(whole.Text)) < gzippedSize([]byte(nearest.Text)) {
		return whole
	}
	return nearest
}

const wholeShare = 8

// packRows gives each row the share, from leastShare up, that leaves the smallest numbers.
func packRows(table []byte, width, leastShare int) (packed packedTable) {
	var text []rune
	guesses := make([]int, width)
	for row, place := 0, 1; row*width < len(table); row++ {
		if row == 3*place {
			place = row
		}
		value := func(row, column int) int { return int(int8(table[row*width+column])) }
		for column := range guesses {
			if rest := row % place; rest != 0 {
				guesses[column] = value(rest, column) + value(row-rest, column) - value(0, column)
			} else if row > 0 {
				guesses[column] = value(0, column)
			}
		}
		code := func(column, share int) int {
			left := int8(value(row, column) - (guesses[column]*share+4)>>3)
			return int(uint8(left<<1 ^ left>>7))
		}
		var costs [wholeShare + 1]int
		for share := range costs {
			for column := range width {
				costs[share] += code(column, share)
			}
		}
		best := leastShare + slices.Index(costs[leastShare:], slices.Min(costs[leastShare:]))
		packed.Shares = append(packed.Shares, best)
		for column := range width {
			text = append(text, firstCharacter+rune(code(column, best)))
		}
	}
	packed.Text = string(text)
	return packed
}
