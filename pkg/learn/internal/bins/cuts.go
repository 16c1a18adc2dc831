package bins

import (
	"math"
	"slices"
)

// numberScale chooses the cuts of a column and writes its bins to codes.
func numberScale(values []float64, codes []uint8) Scale {
	distinct, few := numberDistinct(values, codes)
	if !few {
		s := Scale{Cuts: quantileCuts(values)}
		s.binNumbers(values, codes)
		return s
	}
	sorted := slices.Compact(sortedPresent(distinct, 1))
	s := Scale{ZeroOne: slices.Equal(sorted, []float64{0, 1})}
	for i := 1; i < len(sorted); i++ {
		s.Cuts = append(s.Cuts, cutBetween(sorted[i-1], sorted[i]))
	}
	var bin [256]uint8
	s.binNumbers(distinct, bin[:])
	for i, code := range codes {
		codes[i] = bin[code]
	}
	return s
}

// numberDistinct numbers the values by first appearance, giving up past 255.
// Go's map would take several times as long as the rest of binning.
func numberDistinct(values []float64, codes []uint8) (distinct []float64, few bool) {
	const slotBits = 11
	var (
		keys   [256]uint64
		number [1 << slotBits]uint8 // 0 marks a free slot
	)
	codes = codes[:len(values)]
	for i, v := range values {
		key := math.Float64bits(v)
		slot := (key ^ key>>32) * 0x9E3779B97F4A7C15 >> (64 - slotBits)
		for number[slot] != 0 && keys[number[slot]] != key {
			slot = (slot + 1) % (1 << slotBits)
		}
		if number[slot] == 0 {
			if len(distinct) == maxBins {
				return nil, false
			}
			distinct = append(distinct, v)
			number[slot] = uint8(len(distinct))
			keys[len(distinct)] = key
		}
		codes[i] = number[slot] - 1
	}
	return distinct, true
}

// quantileCuts makes bins of about equal counts, judged on an even sample of
// the present values. A value that is common enough gets a bin to itself.
func quantileCuts(values []float64) []float64 {
	const sample = 16384
	present := 0
	for _, v := range values {
		present += Bit(!math.IsNaN(v))
	}
	sorted := sortedPresent(values, (present/sample)|1)
	ends := make([]int, 0, len(sorted)) // of each run of equal values
	for i := range sorted {
		if i+1 == len(sorted) || sorted[i+1] != sorted[i] {
			ends = append(ends, i+1)
		}
	}
	// The bins that common values do not take are shared among the other rows.
	size := func(run int) int { return ends[run] - ends[max(run, 1)-1]*Bit(run > 0) }
	common := func(run int) bool { return size(run)*maxBins >= 2*len(sorted) }
	rowsLeft, commonLeft := len(sorted), 0
	for run := range ends {
		if common(run) {
			rowsLeft, commonLeft = rowsLeft-size(run), commonLeft+1
		}
	}
	cuts := make([]float64, 0, maxBins-1)
	rows := 0 // in the open bin
	for run := 0; run+1 < len(ends) && len(cuts) < maxBins-1; run++ {
		binsLeft := maxBins - len(cuts)
		if common(run) {
			commonLeft--
		} else {
			rows += size(run)
		}
		// A bin is full if the next run would take it further from its share.
		full := (2*rows+size(run+1))*(binsLeft-commonLeft) >= 2*rowsLeft
		if full || common(run) || common(run+1) || len(ends)-run <= binsLeft {
			cuts = append(cuts, cutBetween(sorted[ends[run]-1], sorted[ends[run]]))
			rowsLeft, rows = rowsLeft-rows, 0
		}
	}
	return cuts
}

// sortedPresent sorts every stride-th present value, by radix.
func sortedPresent(values []float64, stride int) []float64 {
	keys := make([]uint64, 0, len(values)/stride+1)
	skip := 0
	for _, v := range values {
		if math.IsNaN(v) {
			continue
		}
		if skip == 0 {
			key := math.Float64bits(v)
			keys = append(keys, key^(uint64(int64(key)>>63)|1<<63))
			skip = stride
		}
		skip--
	}
	if len(keys) < 256 {
		slices.Sort(keys)
	} else {
		radixSort(keys)
	}
	sorted := make([]float64, len(keys))
	for i, key := range keys {
		sorted[i] = math.Float64frombits(key ^ (uint64(int64(^key)>>63) | 1<<63))
	}
	return sorted
}

func radixSort(keys []uint64) {
	spare := make([]uint64, len(keys))
	for shift := 0; shift < 64; shift += 8 { // an even count of passes ends in keys
		var next [256]int32
		for _, key := range keys {
			next[uint8(key>>shift)]++
		}
		total := int32(0)
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		for _, key := range keys {
			digit := uint8(key >> shift)
			spare[next[digit]] = key
			next[digit]++
		}
		keys, spare = spare, keys
	}
}

// cutBetween returns a number above low and not above high: their midpoint,
// rounded to as few digits as keep it near the middle, so that rules read well.
func cutBetween(low, high float64) float64 {
	middle := low/2 + high/2
	cut := middle
	if power := math.Floor(math.Log10((high - low) / 4)); power >= 0 && power < 22 {
		cut = math.Round(middle/math.Pow10(int(power))) * math.Pow10(int(power))
	} else if power < 0 && power > -22 {
		cut = math.Round(middle*math.Pow10(int(-power))) / math.Pow10(int(-power))
	}
	if cut > low && cut <= high {
		return cut
	}
	return high
}
