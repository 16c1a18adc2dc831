package main

import (
	"slices"

	"edmlab/data/simulate"
	"edmlab/pkg/balance"
	"edmlab/pkg/feature"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/mlp"
	"edmlab/pkg/learn/svm"
)

func init() {
	python := func(name, function string) []peer {
		return []peer{{name: name, script: "methods.py", function: function}}
	}
	register(task{
		name: "svm", work: "radial SVM with probabilities", targets: map[size]float64{small: 4},
		quality: "AUC", peers: python("scikit-learn", "svm"),
		prepare: func(w workspace) (work, error) { return fitOnNumbers(w, svm.Radial{}) },
	})
	register(task{
		name: "mlp", work: "100 hidden units; 50 epochs (S), 5 (L)", targets: map[size]float64{small: 2, large: 2},
		quality: "AUC", peers: python("scikit-learn", "mlp"),
		prepare: func(w workspace) (work, error) {
			return fitOnNumbers(w, mlp.Perceptron{Epochs: map[size]int{small: 50, large: 5}[w.size], AllEpochs: true})
		},
	})
	for _, b := range []struct {
		name, work string
		step       learn.Step
	}{
		{"smote", "SMOTE, k = 5", balance.SMOTE{}},
		{"smote-enn", "SMOTE, k = 5, then editing, k = 3", balance.SMOTEENN{}},
		{"tomek", "Tomek links", balance.Tomek{}},
	} {
		register(task{
			name: b.name, work: b.work, targets: map[size]float64{small: 3, large: 3},
			quality: "rows after / before", peers: python("imbalanced-learn", b.name),
			prepare: func(w workspace) (work, error) { return resampleNumbers(w, b.step) },
		})
	}
	register(task{
		name: "relieff", work: "ReliefF, k = 10, all rows", targets: map[size]float64{small: 300},
		quality: "top weight", peers: python("skrebate", "relieff"), prepare: weighNumbers,
	})
}

// numberedStudents returns simulated students with categories as plain numbers.
// The peers are at their fastest on those, with no indicator columns to add.
func numberedStudents(rows int, seed uint64) *frame.Frame {
	columns := slices.Clone(simulate.Students(rows, seed).Columns())
	for j, c := range columns {
		if c.Kind() == frame.Category && c.Name() != studentTarget {
			codes, _ := c.Factor()
			values := make([]float64, len(codes))
			for i, code := range codes {
				values[i] = float64(code)
			}
			columns[j] = frame.Numbers(c.Name(), values)
		}
	}
	return frame.Table("", columns...)
}

func fitOnNumbers(w workspace, l learn.Learner) (work, error) {
	return classifyRows(w, l, numberedStudents(w.size.rows(), 1), numberedStudents(heldOutRows, 2))
}

func resampleNumbers(w workspace, step learn.Step) (work, error) {
	d := numberedStudents(w.size.rows(), 1)
	var out *frame.Frame
	return work{
		reset:   func() error { out = nil; return nil },
		run:     func() (err error) { out, _, err = step.Fit(d, studentTarget); return err },
		quality: func() (float64, error) { return float64(out.Len()) / float64(d.Len()), nil },
	}, w.share("train", d)
}

// weighNumbers uses two classes, as skrebate does not weigh more by their size.
func weighNumbers(w workspace) (work, error) {
	d, err := numberedStudents(w.size.rows(), 1).Derive(studentTarget, frame.Col(studentTarget).Recode(map[string]string{"Enrolled": "Graduate"}))
	if err != nil {
		return work{}, err
	}
	var chosen *feature.Selection
	return work{
		run:     func() (err error) { chosen, err = feature.ReliefF{K: 10}.Select(d, studentTarget); return err },
		quality: func() (float64, error) { return slices.Max(chosen.Weights), nil },
	}, w.share("train", d)
}
