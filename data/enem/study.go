package enem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"edmlab/data"
	"edmlab/data/simulate"
	"edmlab/pkg/frame"
	"edmlab/pkg/panel"
	"edmlab/pkg/tabfile"
)

// The built-in panels.
const (
	Michigan  = "michigan-schools"
	RioGrande = "enem-por-escola-rn"
	Simulated = "simulated"
)

// Request says which panel a study runs on.
type Request struct {
	// File is a table, or a folder of the official yearly files. Without it the panel
	// is BuiltIn.
	File    string
	Options tabfile.Options
	// BuiltIn is Michigan, RioGrande or Simulated; "" is the first if it is installed,
	// and otherwise the last.
	BuiltIn string
	// Roles needs no rows. Those left unset are a built-in panel's or a folder's usual ones.
	Roles     panel.Data
	Gathering panel.Gathering
	Folder    Folder // its Dir comes from File
	Seed      uint64
}

// Study is a panel with its roles settled.
type Study struct {
	panel.Gathered
	Origin data.Origin
	// Exam is the student-level stage: the folder's, or a simulated one beside a
	// built-in panel. It is nil for a user's table.
	Exam       *Exam
	ExamOrigin data.Origin
	// Focus is the input that the paper follows last, and Details the columns that
	// break it down. Both are empty for a panel with no teachers.
	Focus   string
	Details []string
}

// Load reads or builds the panel.
func (r Request) Load() (*Study, error) {
	s := &Study{}
	usual, err := r.source(s)
	if err != nil {
		return nil, err
	}
	p := r.Roles
	p.Rows, p.Unit, p.Period, p.Outcome = usual.Rows, cmp.Or(p.Unit, usual.Unit), cmp.Or(p.Period, usual.Period), cmp.Or(p.Outcome, usual.Outcome)
	taken := func(name string) bool {
		return len(frame.Match(append([]string{p.Unit, p.Period, p.Outcome}, p.Predictors...), name)) > 0
	}
	if p.Group == "" && !taken(usual.Group) {
		p.Group = usual.Group
	}
	if len(p.Predictors) == 0 {
		p.Predictors = slices.DeleteFunc(usual.Predictors, taken)
	}
	earlier := s.Funnel
	if s.Gathered, err = r.Gathering.Gather(p); err != nil {
		return nil, err
	}
	if s.Funnel = append(earlier, s.Funnel...); s.Origin == s.ExamOrigin && s.By == "" && slices.Contains(s.Predictors, TeacherEducation) {
		s.Focus, s.Details = TeacherEducation, s.Exam.Degrees()
	}
	return s, nil
}

// source returns the rows with their usual roles, and tells s where they came from.
func (r Request) source(s *Study) (p panel.Data, err error) {
	if r.File != "" {
		if info, err := os.Stat(r.File); err != nil || !info.IsDir() {
			s.Origin = data.YourFile
			p.Rows, err = tabfile.Read(r.File, r.Options)
			return p, err
		}
		r.Folder.Dir, r.Folder.LeastStudents = r.File, r.Gathering.Least
		s.Origin = data.Origin{Label: "your folder of exam and census files", Private: true}
		if s.Exam, err = r.Folder.Build(context.Background()); err != nil {
			return p, err
		}
		s.ExamOrigin = s.Origin
		return s.Exam.Panel()
	}
	name := r.BuiltIn
	if name == "" {
		if name = Simulated; Installed(Michigan) {
			name = Michigan
		}
	}
	s.ExamOrigin = data.Simulated
	if s.Exam, err = Simulate(simulate.Exam{Schools: 200, Candidates: 6000, Leavers: 0.1, Seed: r.Seed}, 2009, 2019); err != nil {
		return p, err
	}
	if name == Simulated {
		s.Origin = data.Simulated
		return s.Exam.Panel()
	}
	public, err := Public(name)
	s.Origin, s.Funnel = data.Public(name), public.Funnel
	return public.Data, err
}

var publicFiles = map[string]string{Michigan: "school93_98.csv", RioGrande: "escolas_rn_enem.csv"}

// Installed reports whether a public panel is in [data.Dir].
func Installed(name string) bool {
	_, found := data.Find(name, publicFiles[name])
	return found
}

// Public returns Michigan or RioGrande with its usual roles. These go by plain
// names, beside the file's own columns.
func Public(name string) (g panel.Gathered, err error) {
	if publicFiles[name] == "" {
		return g, fmt.Errorf("the built-in panels are %s, %s and %s, not %q", Michigan, RioGrande, Simulated, name)
	}
	path, found := data.Find(name, publicFiles[name])
	if !found {
		return g, errors.New("this panel is not installed: run `edmlab data get " + name + "`")
	}
	if g.Rows, err = tabfile.Read(path, tabfile.Options{Decimal: "point"}); err != nil {
		return g, err
	}
	type plain struct {
		name  string
		value frame.Expr
	}
	columns := []plain{
		{School, col("schid")}, {Year, col("year")}, {"district", col("distid")}, {"pass rate", col("math4")},
		{"log spending", col("lrexpp")}, {"poverty", col("lunch")}, {"log enrolment", col("lenrol")},
	}
	if name == RioGrande {
		columns = []plain{
			{School, col("CO_ESCOLA_EDUCACENSO")}, {Year, col("NU_ANO")}, {"town", col("NO_MUNICIPIO_ESCOLA")},
			{Score, frame.RowMean("NU_MEDIA_CN", "NU_MEDIA_CH", "NU_MEDIA_LP", "NU_MEDIA_MT", "NU_MEDIA_RED")},
			{"log enrolment", col("NU_MATRICULAS").Apply(math.Log)}, {"participation", col("NU_TAXA_PARTICIPACAO")},
			{"pass rate", col("NU_TAXA_APROVACAO")}, {"dropout rate", col("NU_TAXA_ABANDONO")},
		}
		if g.Rows, err = g.Funnel.Keep(g.Rows, schoolYears, "from 2009, when the five tests began", col("NU_ANO").AtLeast(2009)); err != nil {
			return g, err
		}
		if g.Rows, err = g.Funnel.Keep(g.Rows, schoolYears, "state or municipal school", col("TP_DEPENDENCIA_ADM_ESCOLA").Equals(2, 3)); err != nil {
			return g, err
		}
	}
	var names []string
	for _, c := range columns {
		if g.Rows, err = g.Rows.Derive(c.name, c.value); err != nil {
			return g, fmt.Errorf("%s: %w", path, err)
		}
		names = append(names, c.name)
	}
	g.Unit, g.Period, g.Group, g.Outcome, g.Predictors = names[0], names[1], names[2], names[3], names[4:]
	return g, nil
}
