package space

// Vote returns the commonest code among the rows; a tie goes to the code met first.
func Vote(codes, rows []int32) int32 {
	winner, most := int32(-1), 0
	for i, row := range rows {
		if most >= len(rows)-i {
			break
		}
		votes := 0
		for _, other := range rows[i:] {
			if codes[other] == codes[row] {
				votes++
			}
		}
		if votes > most {
			winner, most = codes[row], votes
		}
	}
	return winner
}
