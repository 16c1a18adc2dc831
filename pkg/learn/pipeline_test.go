package learn_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/tree"
)

// firstRows keeps the first N training rows and, if Always, of other rows too.
type firstRows struct {
	N      int
	Always bool
}

func (f firstRows) Fit(d *frame.Frame, _ string) (*frame.Frame, learn.Transform, error) {
	if f.Always {
		return d.Head(f.N), f, nil
	}
	return d.Head(f.N).Noted("Kept the first rows."), learn.Unchanged{}, nil
}

func (f firstRows) Apply(d *frame.Frame) (*frame.Frame, error) { return d.Head(f.N), nil }

func fitChain(step learn.Step) (learn.Model, *frame.Frame) {
	d := learntest.Students(200, 3, 0.1, 1)
	return learntest.Must(learn.Pipeline{Steps: []learn.Step{nil, step}, Learner: tree.CART{}}.Fit(d, learntest.Target)), d
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

func TestPipelinePassesTheBattery(t *testing.T) {
	learntest.Run(t, learn.Pipeline{Steps: []learn.Step{firstRows{N: 1000}}, Learner: tree.CART{}}, learntest.Regression)
}

func TestPipelineResamplesTrainingRowsOnly(t *testing.T) {
	model, d := fitChain(firstRows{N: 100})
	direct := learntest.Must(tree.CART{}.Fit(d.Head(100), learntest.Target))
	if diff := cmp.Diff(learntest.Must(direct.Predict(d)), learntest.Must(model.Predict(d))); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"Kept the first rows."}, model.(*learn.Chain).Notes); diff != "" {
		t.Error(diff)
	}
	model, d = fitChain(firstRows{N: 100, Always: true})
	_, err := model.Predict(d)
	wantError(t, err, "only training rows may be resampled")
}

func TestSavedPipelinePredictsTheSame(t *testing.T) {
	model, d := fitChain(firstRows{N: 100})
	path := filepath.Join(t.TempDir(), "model.edm")
	if err := learn.Save(path, model); err != nil {
		t.Fatal(err)
	}
	unregistered, _ := fitChain(firstRows{N: 100, Always: true})
	wantError(t, learn.Save(path, unregistered), "firstRows is not registered")
	if diff := cmp.Diff(learntest.Must(model.Predict(d)), learntest.Must(learntest.Must(learn.Load(path)).Predict(d))); diff != "" {
		t.Error(diff)
	}
	if files := learntest.Must(os.ReadDir(filepath.Dir(path))); len(files) != 1 {
		t.Errorf("saving left %v", files)
	}
	if mode := learntest.Must(os.Stat(path)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("others can read the model: %v", mode)
	}
}

func TestAnyDamageToASavedModelIsAnError(t *testing.T) {
	model, _ := fitChain(nil)
	var saved bytes.Buffer
	if err := learn.Encode(&saved, model); err != nil {
		t.Fatal(err)
	}
	for at := range saved.Len() {
		flipped := bytes.Clone(saved.Bytes())
		flipped[at] ^= 4
		for _, damaged := range [][]byte{flipped, saved.Bytes()[:at]} {
			if _, err := learn.Decode(bytes.NewReader(damaged)); err == nil {
				t.Fatalf("damage at byte %d went unnoticed", at)
			}
		}
	}
	_, err := learn.Decode(strings.NewReader("edmlab model\n\x09"))
	wantError(t, err, "format 9")
	_, err = learn.Decode(strings.NewReader("id,mark,outcome\n1,5,left\n"))
	wantError(t, err, "not a model")
}

func ExampleMajority() {
	d, _ := frame.New(frame.Categories("outcome", []string{"stayed", "left", "stayed", "stayed"}))
	model, _ := learn.Majority{}.Fit(d, "outcome")
	prediction, _ := model.Predict(d)
	fmt.Println(prediction.Classes, prediction.Row(0))
	// Output: [left stayed] [0.25 0.75]
}
