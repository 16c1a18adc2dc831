package early_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"edmlab/data/early"
	"edmlab/data/simulate"
	"edmlab/pkg/tabfile"
	"edmlab/pkg/warning"
)

func TestFilesThatDoNotGoTogether(t *testing.T) {
	file := filepath.Join(t.TempDir(), "students.csv")
	if err := tabfile.Write(file, simulate.Students(30, 1)); err != nil {
		t.Fatal(err)
	}
	for want, w := range map[string]early.Warning{
		"score needs file":     {Score: file},
		"set score":            {Model: file},
		"not both":             {File: file, Score: file, Model: file},
		"not a model":          {Score: file, Model: file},
		"set scoreSheet":       {File: file, Score: file, Options: tabfile.Options{Sheet: "past"}},
		"set outcome":          {File: file},
		"set atRisk to the va": {File: file, Task: warning.Task{Outcome: "Target"}},
	} {
		if _, err := w.Load(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func Example() {
	fitted, err := early.Warning{}.Load()
	if err != nil {
		panic(err)
	}
	inputs := strings.Join(fitted.Model.Inputs(), ", ")
	fmt.Println(strings.Contains(inputs, "1st sem"), strings.Contains(inputs, "2nd sem"), strings.Contains(inputs, "Gender"))
	// Output: true false false
}
