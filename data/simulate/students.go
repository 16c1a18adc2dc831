package simulate

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

// A StudentEffect is how much one unit more of a column adds to the log odds of
// dropping out, and of being still enrolled, each against graduating.
type StudentEffect struct {
	Column            string
	Dropout, Enrolled float64
}

// StudentEffects returns the true direct effects in [Students]. No other column
// has one, though many go with the outcome through these.
func StudentEffects() []StudentEffect {
	return []StudentEffect{
		{"Curricular units 1st sem (approved)", -0.35, -0.2},
		{"Curricular units 2nd sem (approved)", -0.6, -0.35},
		{"Debtor", 0.8, 0.5},
		{"Tuition fees up to date", -1.5, -0.4},
		{"Scholarship holder", -0.7, -0.5},
		{"Age at enrollment", 0.04, 0},
		{"Gender", 0.3, 0.1},
	}
}

// StudentChances returns the true chance of each outcome for rows of
// [Students], or for such rows with some values changed.
func StudentChances(d *frame.Frame) (*learn.Prediction, error) {
	const dropoutIntercept, enrolledIntercept = 3.6, 2
	chances := &learn.Prediction{Classes: []string{"Dropout", "Enrolled", "Graduate"}, Values: make([]float64, 3*d.Len())}
	for _, effect := range StudentEffects() {
		values, err := d.Floats(effect.Column)
		if err != nil {
			return nil, err
		}
		for i, value := range values {
			chances.Row(i)[0] += effect.Dropout * value
			chances.Row(i)[1] += effect.Enrolled * value
		}
	}
	for i := range d.Len() {
		row := chances.Row(i)
		row[0], row[1], row[2] = math.Exp(dropoutIntercept+row[0]), math.Exp(enrolledIntercept+row[1]), 1
		floats.Scale(1/floats.Sum(row), row)
	}
	return chances, nil
}

// Students returns n invented first-year students under the column names of UCI
// data set 697: 27 numbers (yes and no are 1 and 0), 9 category codes, and
// Target, which is Dropout, Enrolled or Graduate, drawn from [StudentChances].
//
// Unrecorded ability and hardship drive grades, units passed, debts and grants,
// so those columns are confounded with each other.
func Students(n int, seed uint64) *frame.Frame {
	if n <= 0 {
		return Students(1, seed).Head(0)
	}
	sheet := studentSheet{random: rand.New(rand.NewPCG(seed, 697)), rows: n}
	for range n {
		sheet.addStudent()
	}
	columns := make([]*frame.Column, len(sheet.columns))
	for j, c := range sheet.columns {
		if columns[j] = frame.Numbers(c.name, c.values); c.coded {
			columns[j] = columns[j].AsCategory()
		}
	}
	// The names are fixed and distinct, and the lengths equal, so nothing below can fail.
	inputs, _ := frame.New(columns...)
	chances, _ := StudentChances(inputs)
	outcomes := make([]int32, n)
	for i := range outcomes {
		for u := sheet.random.Float64(); outcomes[i] < 2 && u >= chances.Row(i)[outcomes[i]]; outcomes[i]++ {
			u -= chances.Row(i)[outcomes[i]]
		}
	}
	students, _ := inputs.With(frame.Coded("Target", outcomes, chances.Classes))
	return students
}

// A studentSheet is filled a cell at a time, row after row.
type studentSheet struct {
	random  *rand.Rand
	columns []studentColumn
	next    int
	rows    int
}

type studentColumn struct {
	name   string
	coded  bool
	values []float64
}

func (s *studentSheet) number(name string, value float64) float64 {
	if s.next == len(s.columns) {
		s.columns = append(s.columns, studentColumn{name: name, values: make([]float64, 0, s.rows)})
	}
	s.columns[s.next].values = append(s.columns[s.next].values, value)
	s.next++
	return value
}

// code draws one of the codes 1 to levels; a higher skew favours the low ones.
func (s *studentSheet) code(name string, levels, skew float64) float64 {
	value := s.number(name, 1+math.Floor(levels*math.Pow(s.random.Float64(), skew)))
	s.columns[s.next-1].coded = true
	return value
}

// toss is 1 with the given log odds, and otherwise 0.
func (s *studentSheet) toss(logOdds float64) float64 { return s.successes(1, logOdds) }

func (s *studentSheet) successes(tries, logOdds float64) (won float64) {
	chance := 1 / (1 + math.Exp(-logOdds))
	for range int(tries) {
		if s.random.Float64() < chance {
			won++
		}
	}
	return won
}

// mark is a normal draw kept between low and high, to one decimal place.
func (s *studentSheet) mark(mean, sd, low, high float64) float64 {
	return math.Round(10*max(low, min(high, mean+sd*s.random.NormFloat64()))) / 10
}

func (s *studentSheet) addStudent() {
	s.next = 0
	ability, hardship, mature := s.random.NormFloat64(), s.random.NormFloat64(), s.toss(-1.1)
	s.code("Marital status", 6, 30-27*mature)
	s.code("Application mode", 18, 3-1.8*mature)
	s.number("Application order", 1+s.successes(5, -1.6-mature))
	course := s.code("Course", 17, 1.2)
	s.number("Daytime/evening attendance", s.toss(3.2-2.6*mature))
	s.code("Previous qualification", 17, 20-14*mature)
	s.number("Previous qualification (grade)", s.mark(132+6*ability, 11, 95, 190))
	foreign := min(1, s.code("Nacionality", 21, 90)-1)
	s.code("Mother's qualification", 29, 3*math.Exp(-0.3*hardship))
	s.code("Father's qualification", 34, 3*math.Exp(-0.3*hardship))
	s.code("Mother's occupation", 32, 3.5)
	s.code("Father's occupation", 46, 3.5)
	s.number("Admission grade", s.mark(127+7*ability, 12, 95, 190))
	s.number("Displaced", s.toss(0.7-1.9*mature))
	s.number("Educational special needs", s.toss(-4))
	debtor := s.number("Debtor", s.toss(-2.5+hardship+0.5*mature-0.3*ability))
	s.number("Tuition fees up to date", s.toss(2.9-2.4*debtor-0.6*hardship+0.3*ability))
	s.number("Gender", s.toss(-0.7+0.4*mature))
	s.number("Scholarship holder", s.toss(-1.1+0.5*ability+0.3*hardship-mature))
	s.number("Age at enrollment", min(70, math.Floor(18+1.5*s.random.ExpFloat64()+mature*(4+9*s.random.ExpFloat64()))))
	s.number("International", foreign)
	ease := 1.4 + 1.7*ability - 0.4*hardship - 0.4*mature + 0.5*math.Sin(course)
	load := 5 + math.Mod(course, 3)
	for _, semester := range []string{"1st", "2nd"} {
		s.addSemester(semester, load, ease+0.5*s.random.NormFloat64(), mature)
	}
	year := float64(s.random.IntN(10))
	s.number("Unemployment rate", math.Round(115+40*math.Sin(year))/10)
	s.number("Inflation rate", math.Round(12+20*math.Cos(2*year))/10)
	s.number("GDP", math.Round(-300*math.Sin(year+0.8))/100)
}

func (s *studentSheet) addSemester(semester string, load, ease, mature float64) {
	name := func(what string) string { return "Curricular units " + semester + " sem (" + what + ")" }
	credited := s.number(name("credited"), s.toss(-2.6+1.2*mature)*s.successes(4, 0))
	enrolled := s.number(name("enrolled"), load+credited)
	passed := credited + s.successes(load, ease)
	absent := s.successes(enrolled-passed, -2.2)
	s.number(name("evaluations"), enrolled-absent+s.successes(load, -0.5-0.4*ease))
	s.number(name("approved"), passed)
	s.number(name("grade"), min(1, passed)*s.mark(12+0.4*ease, 1, 10, 19))
	s.number(name("without evaluations"), absent)
}
