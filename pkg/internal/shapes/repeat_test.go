package shapes_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"edmlab/pkg/learn"
	"edmlab/pkg/learn/learntest"
)

// digests sums up, a line for each method, every bit of what it makes of one table.
func digests() (lines []string) {
	// Enough rows for work to be shared among the cores and for vectors to fill.
	d := withGaps(learntest.Must(withSchools(1500).Select("school", "Course", "Debtor", "Admission grade", "Age at enrollment",
		"Curricular units 1st sem (approved)", "Curricular units 1st sem (grade)", target)), 0.05)
	add := func(name string, result any) {
		lines = append(lines, fmt.Sprintf("%s %x", name, sha256.Sum256(fmt.Append(nil, result))))
	}
	for _, l := range learners {
		m := learntest.Must(l.settings.Fit(d, target))
		add(l.name, learntest.Must(m.Predict(d)).Values)
		if m, explains := m.(learn.Explainer); explains {
			add(l.name+" contributions", learntest.Must(m.Contributions(d.Head(40), "Dropout")).Values)
		}
	}
	for _, s := range steps {
		out, _, err := s.settings.Fit(d, target)
		add(s.name, learntest.Must(learntest.Must(out, err).MarshalBinary()))
	}
	return lines
}

// The instructions in use are settled as a program starts, so the test runs itself again.
func TestResultsDoNotDependOnCoresOrInstructions(t *testing.T) {
	const child = "EDMLAB_PRINT_DIGESTS"
	want := digests()
	if os.Getenv(child) != "" {
		fmt.Println(strings.Join(want, "\n"))
		return
	}
	const noAVX512 = "GODEBUG=cpu.avx512f=off,cpu.avx512bw=off"
	for name, settings := range map[string][]string{
		"one core with AVX2 at most": {"GOMAXPROCS=1", noAVX512},
		"three cores and no vectors": {"GOMAXPROCS=3", noAVX512 + ",cpu.avx2=off"},
	} {
		command := exec.CommandContext(t.Context(), learntest.Must(os.Executable()), "-test.run="+t.Name())
		command.Env = slices.Concat(os.Environ(), settings, []string{child + "=1"})
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", name, err, output)
		}
		for _, line := range want {
			if !strings.Contains(string(output), line) {
				t.Errorf("%s: the result differs from %s", name, line)
			}
		}
	}
}
