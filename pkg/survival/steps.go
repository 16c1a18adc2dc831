package survival

// step is what happened in one group at one time.
type step struct {
	time   int32 // a place in the sample's times
	atRisk int32
	exits  [3]int32 // by kind of exit
}

func (s step) gone() int32 { return s.exits[censored] + s.exits[dropout] + s.exits[graduated] }

// steps counts, for each group, the times at which any of the rows ended. The
// rows must be in ascending time.
func (s *sample) steps(rows []int32) [][]step {
	byGroup, sizes := make([][]step, len(s.group.levels)), make([]int, len(s.group.levels))
	for _, row := range rows {
		sizes[s.group.codes[row]]++
	}
	for g, size := range sizes {
		byGroup[g] = make([]step, 0, min(size, len(s.times)))
	}
	for _, row := range rows {
		steps, time := &byGroup[s.group.codes[row]], s.timeCodes[row]
		if n := len(*steps); n == 0 || (*steps)[n-1].time != time {
			*steps = append(*steps, step{time: time})
		}
		(*steps)[len(*steps)-1].exits[s.exits[row]]++
	}
	return withRisks(byGroup)
}

// allSteps is steps for the whole sample. Time counted in terms or days has few
// values, and then a table of counts spares the sort.
func (s *sample) allSteps() [][]step {
	width := len(s.times)
	if len(s.group.levels)*width > len(s.exits) {
		order, _ := countingSort(nil, s.timeCodes, width)
		return s.steps(order)
	}
	table := make([]step, len(s.group.levels)*width)
	for row, how := range s.exits {
		table[int(s.group.codes[row])*width+int(s.timeCodes[row])].exits[how]++
	}
	byGroup := make([][]step, len(s.group.levels))
	for g := range byGroup {
		cells := table[g*width : (g+1)*width]
		byGroup[g] = cells[:0]
		for time, cell := range cells {
			if cell.time = int32(time); cell.gone() > 0 {
				byGroup[g] = append(byGroup[g], cell)
			}
		}
	}
	return withRisks(byGroup)
}

// stepsByStratum is steps for each stratum.
func (s *sample) stepsByStratum() [][][]step {
	if len(s.strata.levels) == 1 {
		return [][][]step{s.allSteps()}
	}
	order, ends := s.ordered()
	strata := make([][][]step, len(ends))
	start := int32(0)
	for k, end := range ends {
		strata[k], start = s.steps(order[start:end]), end
	}
	return strata
}

func withRisks(byGroup [][]step) [][]step {
	for _, steps := range byGroup {
		remaining := int32(0)
		for i := len(steps) - 1; i >= 0; i-- {
			remaining += steps[i].gone()
			steps[i].atRisk = remaining
		}
	}
	return byGroup
}
