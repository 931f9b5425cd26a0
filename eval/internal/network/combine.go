package network

// combine sets sum to a weighted sum of runs of base: run k starts at
// offsets[k], and its weight is factors[k*stride]. Every product of training is
// one of these. The caller keeps the runs within base.
func combine(sum *[Half]float32, base []float32, offsets []int32, factors []float32, stride int) {
	if !hasCombineVectors || len(offsets) == 0 {
		combinePlain(sum, base, offsets, factors, stride)
		return
	}
	_ = factors[(len(offsets)-1)*stride]
	combineVectors(sum, &base[0], &offsets[0], len(offsets), &factors[0], stride)
}

func combinePlain(sum *[Half]float32, base []float32, offsets []int32, factors []float32, stride int) {
	*sum = [Half]float32{}
	for k, offset := range offsets {
		if factor := factors[k*stride]; factor != 0 {
			blas.Saxpy(Half, factor, base[offset:], 1, sum[:], 1)
		}
	}
}

// one is the factors of a plain sum, with a stride of zero.
var one = []float32{1}

// evenlySpaced returns the offsets 0, step, 2*step...
func evenlySpaced(count, step int) []int32 {
	offsets := make([]int32, count)
	for i := range offsets {
		offsets[i] = int32(i * step)
	}
	return offsets
}

func halves(row []float32) (first, second *[Half]float32) {
	return (*[Half]float32)(row), (*[Half]float32)(row[Half:])
}
