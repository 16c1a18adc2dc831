package whatif_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"edmlab/data/simulate"
	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/warning"
	"edmlab/pkg/whatif"
)

const (
	passed   = "Curricular units 2nd sem (approved)"
	enrolled = "Curricular units 2nd sem (enrolled)"
	fees     = "Tuition fees up to date"
)

var study = sync.OnceValue(func() *warning.Study {
	rows := testenv.Must(simulate.Students(2000, 1).Select("Target", "Curricular units 1st sem (approved)", passed, enrolled,
		"Debtor", fees, "Scholarship holder", "Age at enrollment", "Gender", "Course", "Admission grade"))
	return testenv.Must(warning.Task{Outcome: "Target", AtRisk: []string{"Dropout"}, Protected: []string{"Gender"}, Seed: 1}.Fit(rows, nil))
})

var risk = sync.OnceValue(func() *whatif.RiskModel { return whatif.Risk(study(), 1) })

func ask(model whatif.Model, scenario string) whatif.Answer {
	return testenv.Must(whatif.Ask([]string{scenario}, model))[0]
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func wantRefusal(t *testing.T, a whatif.Answer, want string) {
	t.Helper()
	if !strings.Contains(a.Refusal, want) || !math.IsNaN(a.Effect) || !math.IsNaN(a.Lower) {
		t.Errorf("got %v, want no number and %q", a, want)
	}
}

func logistic(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// A school gives tutoring and study hours to its weaker students, who also leave
// more, so both look harmful although both help.
type school struct {
	steering float64 // how firmly weakness decides who is tutored
	calm     float64 // lowers everyone's log odds of leaving
	bent     bool    // both who is tutored and who leaves follow weakness along a curve
}

type student struct{ weakness, evening, tutored, hours float64 }

func (s school) need(p student) float64 {
	if s.bent {
		return p.weakness*p.weakness - 1
	}
	return p.weakness
}

func (s school) risk(p student) float64 {
	return logistic(-0.3 - s.calm + 1.2*s.need(p) + 0.5*p.evening - 0.8*p.tutored - 0.25*(p.hours-5))
}

func (s school) draw(random *rand.Rand) student {
	toss := func(chance float64) float64 { return math.Ceil(chance - random.Float64()) }
	p := student{weakness: random.NormFloat64(), evening: toss(0.3)}
	p.tutored = toss(logistic(-0.4 + s.steering*s.need(p) + 0.4*p.evening))
	p.hours = 5 + 1.2*p.weakness + 1.5*random.NormFloat64()
	return p
}

// truth is a change's effect on the population's share at risk.
func (s school) truth(change func(student) student) (effect float64) {
	const n = 200_000
	random := rand.New(rand.NewPCG(0, 0))
	for range n {
		p := s.draw(random)
		effect += (s.risk(change(p)) - s.risk(p)) / n
	}
	return effect
}

func (s school) rows(n int, seed uint64) (*frame.Frame, []bool) {
	random, events := rand.New(rand.NewPCG(seed, 1)), make([]bool, n)
	rows := frame.Rows("weakness", "evening", "tutored", "hours", "left")
	for i := range events {
		p := s.draw(random)
		events[i] = random.Float64() < s.risk(p)
		rows.Add(p.weakness, p.evening, p.tutored, p.hours, map[bool]string{true: "yes", false: "no"}[events[i]])
	}
	return testenv.Must(frame.New(rows.Columns()...)), events
}

// causal skips the study's own model, which a causal answer does not use.
func (s school) causal(n int, seed uint64) whatif.Model {
	rows, events := s.rows(n, seed)
	return testenv.Must(whatif.Causal(&warning.Study{Rows: rows, Events: events}, whatif.Adjustment{Columns: []string{"weakness", "evening", "tutored", "hours"}, Seed: seed}))
}

func tutorAll(p student) student { p.tutored = 1; return p }

func addHour(p student) student { p.hours++; return p }
