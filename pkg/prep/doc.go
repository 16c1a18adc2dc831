// Package prep prepares inputs for a learner: it fills gaps, drops mislabelled
// rows, scales numbers, encodes categories and cuts numbers into bands.
//
// Each type is a [learn.Step]. It learns from the training rows alone and does
// the same to any other rows, except that the noise filters only ever drop
// training rows. What a step did is in the notes of the frame that it returns.
//
// Neighbours are found by Euclidean distance between z-scores, in which a
// differing category counts as one standard deviation. A missing number stands
// at its column's mean, and ties go to the earlier row.
package prep
