package enem

import (
	"maps"
	"math"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/scan"
)

// subjects are in the order of the column map's codes for a course.
var subjects = []struct{ name, domain string }{
	{"portuguese", "languages"}, {"english", "languages"}, {"mathematics", "mathematics"},
	{"history", "humanities"}, {"geography", "humanities"}, {"philosophy", "humanities"}, {"sociology", "humanities"},
	{"biology", "sciences"}, {"physics", "sciences"}, {"chemistry", "sciences"},
}

// degrees gives the years of schooling that each of a teacher's degrees stands for.
var degrees = []struct {
	name, flag string
	years      float64
}{{"no degree", "", 0}, {"graduates", "", 16}, {"specialists", "specialist", 17}, {"masters", "master", 18}, {"doctors", "doctor", 22}}

// trait belongs to a teacher in a school if any of their classes there meets its condition.
type trait struct {
	name      string
	condition frame.Condition
}

func teacherTraits() []trait {
	var trained []frame.Condition
	domains := map[string][]frame.Condition{}
	for k, subject := range subjects {
		teaches := col(subject.name).Equals(1)
		trained = append(trained, frame.All(teaches, col("course").Equals(float64(k+1))))
		domains[subject.domain] = append(domains[subject.domain], teaches)
	}
	traits := []trait{{"trained for subject", frame.Any(trained...)}, {"pedagogical training", col("pedagogy").Equals(1)}}
	for _, domain := range slices.Sorted(maps.Keys(domains)) {
		traits = append(traits, trait{"teaching " + domain, frame.Any(domains[domain]...)})
	}
	return traits
}

// yesOrNo takes a gap for a no, as the census leaves empty what does not apply.
func yesOrNo(condition frame.Condition, yes float64, no frame.Expr) frame.Expr {
	return frame.If(condition, frame.Num(yes), no).Or(no)
}

// joinTeachers counts each teacher once in a school, however many classes they take.
func (p *prepared) joinTeachers(teachers *table) error {
	inScope, err := p.Schools.Select(School)
	if err != nil {
		return err
	}
	q := teachers.query()
	q.steps = append(q.steps, scan.Join(inScope, School))
	q.keep("", col("teacher").Present())
	var taught []frame.Summary
	offered := frame.Num(0)
	for _, subject := range subjects {
		taught = append(taught, frame.Sum(subject.name).As(subject.name))
		offered = offered.Plus(yesOrNo(col(subject.name).Above(0), 1, frame.Num(0)))
	}
	q.summarise(bySchool, taught...)
	q.derive("years", col("schooling"))
	for _, degree := range degrees[2:] {
		q.derive("years", yesOrNo(col(degree.flag).Equals(1), degree.years, col("years")))
	}
	// The traits travel as the bits of one key: a summary for each, in each of a
	// country's million posts, would double the memory.
	bits := frame.Num(0)
	for k, t := range teacherTraits() {
		bits = bits.Plus(yesOrNo(t.condition, float64(int(1)<<k), frame.Num(0)))
	}
	q.derive("traits", bits)
	q.summarise([]string{School, "teacher", "traits", "years"})
	tables, _, err := q.result("")
	if err != nil {
		return err
	}
	workload, err := offered.Eval(tables[0])
	if err != nil {
		return err
	}
	posts, people := postsOf(tables[1])
	staff, err := posts.Aggregate(bySchool, staffSummaries()...)
	if err == nil {
		staff, err = staff.Rename("n", teacherCount)
	}
	if err == nil { // both tables have a row for each school with a teacher, in the same order
		staff, err = staff.With(workload.Named("workload"))
	}
	if err == nil {
		staff, err = staff.Derive("workload", col(teacherCount).Over(col("workload")))
	}
	if err != nil {
		return err
	}
	p.Counts.Teachers = people
	p.Schools, err = p.Schools.LeftJoin(staff, School)
	return err
}

// postsOf turns rows of school, teacher, traits and years, sorted so, into a row for
// each teacher in each school. It also counts the different teachers.
func postsOf(d *frame.Frame) (posts *frame.Frame, people int) {
	c := d.Columns()
	schools, rowTraits, rowYears := c[0].Floats(), c[2].Floats(), c[3].Floats()
	teachers, people := c[1].Ranks()
	jobs := make([]int, people)
	var first, traits []int
	var years []float64
	for i, teacher := range teachers {
		if i == 0 || teacher != teachers[i-1] || schools[i] != schools[i-1] {
			first, traits, years = append(first, i), append(traits, 0), append(years, math.NaN())
			jobs[teacher]++
		}
		last := len(first) - 1
		if traits[last] |= int(rowTraits[i]); rowYears[i] > years[last] || math.IsNaN(years[last]) {
			years[last] = rowYears[i]
		}
	}
	workplaces := make([]int, len(first))
	for k, row := range first {
		workplaces[k] = jobs[teachers[row]]
	}
	return frame.Table("", c[0].Take(first), frame.Ints("traits", traits), frame.Numbers("years", years), frame.Ints("schools", workplaces)), people
}

func staffSummaries() []frame.Summary {
	summaries := []frame.Summary{frame.Mean("years").As(TeacherEducation), frame.Mean("schools").As("schools per teacher")}
	for k, t := range teacherTraits() {
		summaries = append(summaries, frame.Summary{Name: t.name, Statistic: frame.StatMean,
			Of: col("traits").Apply(func(bits float64) float64 { return float64(int(bits) >> k & 1) })})
	}
	for k, degree := range degrees {
		holds := []frame.Condition{col("years").AtLeast(degree.years)}
		if k+1 < len(degrees) {
			holds = append(holds, col("years").Below(degrees[k+1].years))
		}
		summaries = append(summaries, frame.Share(degree.name, frame.All(holds...)))
	}
	return summaries
}
