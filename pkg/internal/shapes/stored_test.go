package shapes_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/learn"
	"edmlab/pkg/learn/bayes"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/tabfile"
	"edmlab/pkg/warning"
)

var store = flag.Bool("store", false, "write "+stored+", which must not exist yet")

// stored holds a model of every kind as the first release saved it, with its
// predictions for rows.parquet. It is never made again: a new format gets a new file.
const stored = "testdata/format-1.zip"

func TestModelsOfTheFirstFormatStillPredictTheSame(t *testing.T) {
	if *store {
		storeModels(t)
	}
	archive := learntest.Must(zip.OpenReader(stored))
	defer archive.Close()
	read := func(name string) []byte { return learntest.Must(fs.ReadFile(archive, name)) }
	rows := learntest.Must(tabfile.Parse("rows.parquet", read("rows.parquet"), tabfile.Options{}))
	names := learntest.Must(fs.Glob(archive, "*.model"))
	if len(names) < 30 {
		t.Fatalf("only %d models", len(names))
	}
	for _, name := range names {
		var want []float64
		if err := json.Unmarshal(read(strings.TrimSuffix(name, "model")+"json"), &want); err != nil {
			t.Fatal(err)
		}
		model, err := learn.Decode(bytes.NewReader(read(name)))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := learntest.Must(model.Predict(rows)).Values; !floats.EqualApprox(got, want, 1e-5) {
			t.Errorf("%s predicts %v, and did %v", name, got, want)
		}
	}
}

func storeModels(t *testing.T) {
	d := withGaps(learntest.Must(students(200).Select("Course", "Debtor", grade, "Curricular units 1st sem (approved)", target)), 0.05)
	rows := d.Head(20)
	models := map[string]learn.Model{
		"early-warning": learntest.Must(warning.Task{Outcome: target, AtRisk: []string{"Dropout"}}.Fit(d, nil)).Model,
	}
	for _, l := range learners {
		models[l.name] = learntest.Must(l.settings.Fit(d, target))
	}
	for _, s := range steps {
		models[s.name] = learntest.Must(learn.Pipeline{Steps: []learn.Step{s.settings}, Learner: bayes.Naive{}}.Fit(d, target))
	}
	file := learntest.Must(os.OpenFile(stored, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644))
	archive := zip.NewWriter(file)
	failures := []error{tabfile.WriteParquet(learntest.Must(archive.Create("rows.parquet")), rows)}
	for name, model := range models {
		failures = append(failures,
			learn.Encode(learntest.Must(archive.Create(name+".model")), model),
			json.NewEncoder(learntest.Must(archive.Create(name+".json"))).Encode(learntest.Must(model.Predict(rows)).Values))
	}
	for _, err := range append(failures, archive.Close(), file.Close()) {
		if err != nil {
			t.Fatal(err)
		}
	}
}
