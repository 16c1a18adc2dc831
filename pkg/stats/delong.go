package stats

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Contrast is a difference between two models, with its 95% interval and a
// two-sided test that it is zero.
type Contrast struct {
	Difference, SE float64
	Lower, Upper   float64
	Statistic      float64 // z, or t when DF is above 0
	DF             float64
	P              float64
}

func newContrast(difference, se, df float64) Contrast {
	var null interface {
		CDF(float64) float64
		Quantile(float64) float64
	} = distuv.UnitNormal
	if df > 0 {
		null = distuv.StudentsT{Sigma: 1, Nu: df}
	}
	reach := null.Quantile(0.975) * se
	c := Contrast{Difference: difference, SE: se, Lower: difference - reach, Upper: difference + reach, DF: df, P: 1}
	if difference != 0 {
		c.Statistic = difference / se
		c.P = 2 * null.CDF(-math.Abs(c.Statistic))
	}
	return c
}

// CorrectedT is Nadeau and Bengio's corrected resampled t-test of a−b, two
// models' scores on the same folds. Folds share training rows, so the variance
// of the mean is widened by testToTrain, the ratio of test to training rows.
func CorrectedT(a, b []float64, testToTrain float64) (Contrast, error) {
	if err := checkPaired(a, b); err != nil {
		return Contrast{}, err
	}
	if len(a) < 2 || !(testToTrain > 0) {
		return Contrast{}, errors.New("the corrected t-test needs two or more folds and a positive ratio of test to training rows")
	}
	folds := float64(len(a))
	mean, variance := stat.MeanVariance(floats.SubTo(make([]float64, len(a)), a, b), nil)
	return newContrast(mean, math.Sqrt((1/folds+testToTrain)*variance), folds-1), nil
}

// DeLong compares the AUCs of two models that scored the same rows. actual
// holds each row's class, counted from 0, and a[k][i] is the first model's
// score for class k on row i. With two classes this is DeLong's test. With more
// it applies the same placement values to the mean of the one-against-rest AUCs.
//
// If rows repeat students, students numbers each row's, and the variance is
// Obuchowski's for clustered rows.
func DeLong(actual []int32, a, b [][]float64, students ...int32) (Contrast, error) {
	if len(a) != len(b) {
		return Contrast{}, fmt.Errorf("one model scores %d classes and the other %d", len(a), len(b))
	}
	areaA, sharesA, errA := placements(actual, a)
	areaB, sharesB, errB := placements(actual, b)
	if errA != nil {
		return Contrast{}, errA
	}
	if errB != nil {
		return Contrast{}, errB
	}
	floats.Sub(sharesA, sharesB)
	se, err := placementSE(actual, len(a), sharesA, students)
	if err != nil {
		return Contrast{}, err
	}
	return newContrast(areaA-areaB, se, 0), nil
}

// DeLongInterval returns the mean one-against-rest AUC of scores, laid out as
// for DeLong, and its 95% interval cut to the range 0 to 1.
func DeLongInterval(actual []int32, scores [][]float64, students ...int32) (auc, lower, upper float64, err error) {
	auc, shares, err := placements(actual, scores)
	if err != nil {
		return math.NaN(), math.NaN(), math.NaN(), err
	}
	se, err := placementSE(actual, len(scores), shares, students)
	if err != nil {
		return auc, math.NaN(), math.NaN(), err
	}
	c := newContrast(auc, se, 0)
	return auc, max(0, c.Lower), min(1, c.Upper), nil
}

// placements returns the mean AUC and each row's share in it.
func placements(actual []int32, scores [][]float64) (auc float64, shares []float64, err error) {
	classes := float64(len(scores))
	for i, class := range actual {
		if class < 0 || int(class) >= len(scores) {
			return 0, nil, fmt.Errorf("row %d is of a class that has no scores", i+1)
		}
	}
	shares = make([]float64, len(actual))
	for class, score := range scores {
		if len(score) != len(actual) || floats.HasNaN(score) {
			return 0, nil, fmt.Errorf("class %d needs a score on each of the %d rows", class+1, len(actual))
		}
		var inside, outside []float64
		for i, value := range score {
			if int(actual[i]) == class {
				inside = append(inside, value)
			} else {
				outside = append(outside, value)
			}
		}
		if len(inside) < 2 || len(outside) < 2 {
			return 0, nil, fmt.Errorf("DeLong's variance needs two or more rows of every class, and class %d has %d of %d", class+1, len(inside), len(actual))
		}
		all, _ := midranks(score, 0)
		inside, _ = midranks(inside, 0)
		outside, _ = midranks(outside, 0)
		others, pairs := float64(len(inside)), float64(len(inside))*float64(len(outside))
		for i, rank := range all {
			if int(actual[i]) == class {
				share := (rank - inside[0]) / pairs / classes
				shares[i], auc, inside = shares[i]+share, auc+share, inside[1:]
			} else {
				shares[i], outside = shares[i]+(others-rank+outside[0])/pairs/classes, outside[1:]
			}
		}
	}
	if classes < 2 {
		return 0, nil, errors.New("an AUC needs scores for two or more classes")
	}
	return auc, shares, nil
}

func placementSE(actual []int32, classes int, shares []float64, students []int32) (float64, error) {
	if len(students) > 0 {
		return clusteredSE(actual, classes, shares, students)
	}
	byClass := make([][]float64, classes)
	for i, class := range actual {
		byClass[class] = append(byClass[class], shares[i])
	}
	variance := 0.0
	for _, of := range byClass {
		variance += float64(len(of)) * stat.Variance(of, nil)
	}
	return math.Sqrt(variance), nil
}

func clusteredSE(actual []int32, classes int, shares []float64, students []int32) (float64, error) {
	if len(students) != len(actual) || slices.Min(students) < 0 {
		return 0, fmt.Errorf("each of the %d rows needs a student's number, from 0", len(actual))
	}
	totals, rows, members := make([]float64, classes), make([]float64, classes), make([]float64, classes)
	seen := map[[2]int32]bool{}
	for i, class := range actual {
		totals[class], rows[class] = totals[class]+shares[i], rows[class]+1
		if key := [2]int32{class, students[i]}; !seen[key] {
			seen[key], members[class] = true, members[class]+1
		}
	}
	if slices.Min(members) < 2 {
		return 0, errors.New("the variance of an AUC needs two or more students of every class")
	}
	sums := make([]float64, slices.Max(students)+1)
	for i, class := range actual {
		sums[students[i]] += (shares[i] - totals[class]/rows[class]) * math.Sqrt(members[class]/(members[class]-1))
	}
	return floats.Norm(sums, 2), nil
}
