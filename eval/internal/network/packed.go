package network

// block holds 32 entries of a table's row, laid out so that a kernel can add whole
// words. An entry is a byte, with tableOffset added to make it positive. Each 16-bit
// lane holds two entries:
//
//	lane        0      1     ...   15
//	high byte   16     17    ...   31
//	low byte    0      1     ...   15
//
// A kernel sums the lanes as they are, and also their high bytes alone. The low
// bytes' sums are then the first sums less 256 times the second.
type block [4]uint64

const (
	blockEntries = 32
	blocksPerRow = Width / blockEntries
	tableOffset  = 128
)

func packTables(entries []byte) []block {
	blocks := make([]block, len(entries)/blockEntries)
	for i := range blocks {
		from := (*[blockEntries]byte)(entries[i*blockEntries:])
		for lane := range blockEntries / 2 {
			low, high := from[lane]+tableOffset, from[lane+blockEntries/2]+tableOffset
			blocks[i][lane/4] |= (uint64(low) | uint64(high)<<8) << (lane % 4 * 16)
		}
	}
	return blocks
}

// packedLayer is a Layer laid out for the kernels. With A and B the halves of a
// unit's weights, and x and y those of its input, the unit and its twin are
// Ax+By and Ay+Bx. Those are half the sum and half the difference of (A+B)(x+y)
// and (A-B)(x-y), which take half the work.
type packedLayer struct {
	// byPair serves the vector kernels. It is indexed by sum or difference, pair of
	// inputs, unit, and input of the pair.
	byPair          [2][Half / 2][Units][2]int16
	biases, outputs [Units]int32
	// byInput serves forwardWords. It is indexed by sum or difference, half of the
	// units, and input. A word holds two units' weights, the second times 2^32.
	byInput [2][2][Half][Units / 4]int64
}

func (p *packedLayer) fill(layer Layer) {
	copy(p.biases[:], layer.Biases)
	copy(p.outputs[:], layer.Outputs)
	for unit := range Units {
		for i := range Half {
			a, b := layer.Weights[unit*Width+i], layer.Weights[unit*Width+Half+i]
			for kind, weight := range [2]int16{a + b, a - b} {
				p.byPair[kind][i/2][unit][i%2] = weight
				p.byInput[kind][unit/(Units/2)][i][unit%(Units/2)/2] += int64(weight) << (unit % 2 * 32)
			}
		}
	}
}
