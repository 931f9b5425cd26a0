package network

import "math/bits"

// forwardWords is the network's arithmetic on any processor. It works on several
// numbers at once, as the lanes of 64-bit words.
func forwardWords(tables []block, rows []uint16, layer *packedLayer) (output int64) {
	var x, y [Half / 4]uint64
	for i := range blocksPerRow / 2 {
		sumBlocks((*[8]uint64)(x[8*i:]), tables, rows, i)
		sumBlocks((*[8]uint64)(y[8*i:]), tables, rows, i+blocksPerRow/2)
	}

	// About seven inputs in ten are zero in both halves, and are skipped.
	var active uint64
	for i := range x {
		active |= nonZeroLanes(x[i]|y[i]) << (4 * i)
	}
	var factors [2][Half]int64
	for rest := active; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest) % Half
		a, b := int64(uint16(x[i/4]>>(i%4*16))), int64(uint16(y[i/4]>>(i%4*16)))
		factors[0][i], factors[1][i] = a+b, a-b
	}

	for half := range 2 {
		var sums, differences [Units / 4]int64
		weigh(&sums, &layer.byInput[0][half], &factors[0], active)
		weigh(&differences, &layer.byInput[1][half], &factors[1], active)
		biases, outputs := (*[Units / 2]int32)(layer.biases[half*Units/2:]), (*[Units / 2]int32)(layer.outputs[half*Units/2:])
		for i := range sums {
			// Both lanes are even, so halving the word halves each.
			first, nextFirst := splitLanes((sums[i] + differences[i]) >> 1)
			twin, nextTwin := splitLanes((sums[i] - differences[i]) >> 1)
			output += int64(max(first+biases[2*i], 0)+max(twin+biases[2*i], 0)) * int64(outputs[2*i])
			output += int64(max(nextFirst+biases[2*i+1], 0)+max(nextTwin+biases[2*i+1], 0)) * int64(outputs[2*i+1])
		}
	}
	return output
}

const (
	eachLane = 0x0001_0001_0001_0001
	laneTops = 0x8000 * eachLane
)

// sumBlocks adds up one block of each row, and cuts the sums off at zero. The rows
// of the mirror image have their halves swapped.
func sumBlocks(inputs *[8]uint64, tables []block, rows []uint16, place int) {
	const lowBytes = 0xFF * eachLane
	var all0, all1, all2, all3, high0, high1, high2, high3 uint64
	for _, row := range rows {
		b := &tables[int(row)*blocksPerRow+place]
		all0, high0 = all0+b[0], high0+b[0]>>8&lowBytes
		all1, high1 = all1+b[1], high1+b[1]>>8&lowBytes
		all2, high2 = all2+b[2], high2+b[2]>>8&lowBytes
		all3, high3 = all3+b[3], high3+b[3]>>8&lowBytes
		place ^= blocksPerRow / 2
	}
	raise := laneTops - uint64(len(rows))*tableOffset*eachLane
	rectify := func(sums uint64) uint64 {
		sums += raise // a lane's top bit now says that its sum is not negative
		tops := sums & laneTops
		return sums & (tops - tops>>15)
	}
	*inputs = [8]uint64{
		rectify(all0 - high0<<8), rectify(all1 - high1<<8), rectify(all2 - high2<<8), rectify(all3 - high3<<8),
		rectify(high0), rectify(high1), rectify(high2), rectify(high3),
	}
}

// nonZeroLanes returns a bit for each of four lanes, which are all below 2^15.
func nonZeroLanes(lanes uint64) uint64 {
	const gather = 1<<45 | 1<<30 | 1<<15 | 1 // moves the lanes' top bits to the top four
	return (lanes + (laneTops - eachLane)) & laneTops * gather >> 60
}

// weigh multiplies the active inputs by their weights, for 16 units in 8 words.
func weigh(totals *[Units / 4]int64, weights *[Half][Units / 4]int64, factors *[Half]int64, active uint64) {
	var t0, t1, t2, t3, t4, t5, t6, t7 int64
	for ; active != 0; active &= active - 1 {
		i := bits.TrailingZeros64(active) % Half
		w, factor := &weights[i], factors[i]
		t0, t1, t2, t3 = t0+factor*w[0], t1+factor*w[1], t2+factor*w[2], t3+factor*w[3]
		t4, t5, t6, t7 = t4+factor*w[4], t5+factor*w[5], t6+factor*w[6], t7+factor*w[7]
	}
	*totals = [...]int64{t0, t1, t2, t3, t4, t5, t6, t7}
}

// splitLanes returns the two signed numbers of a word that is low + high*2^32.
func splitLanes(word int64) (low, high int32) {
	return int32(word), int32((word - int64(int32(word))) >> 32)
}
