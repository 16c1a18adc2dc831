package simulate

import (
	"io"
	"math"
	"strings"
)

var (
	examStates   = strings.Fields("CE MG PA PR SP BA GO RS AC AL AM AP DF ES MA MS MT PB PE PI RJ RN RO RR SC SE TO")
	subjectFlags = strings.Fields(`IN_DISC_LINGUA_PORTUGUESA IN_DISC_MATEMATICA IN_DISC_HISTORIA IN_DISC_GEOGRAFIA IN_DISC_BIOLOGIA
		IN_DISC_FISICA IN_DISC_QUIMICA IN_DISC_LINGUA_INGLES IN_DISC_FILOSOFIA IN_DISC_SOCIOLOGIA`)
	subjectCourses = strings.Fields("0115L131 0114M011 0114H011 0114G011 0114B011 0114F021 0114Q011 0115L081 0114F011 0114C031")
)

// examSchool is a school in one year.
type examSchool struct {
	code, state, owner   int
	size                 int // 0 before it opens
	trait                float64
	families, incomes    float64 // this year's intake, in standard deviations
	lab, noSewage        bool
	employees, computers int
	teachers             []examTeacher
	level                float64 // the expected score, less the part that mothers add
}

// examTeacher's degree runs from 0, school only, through graduate, specialist and
// master to 4, doctor.
type examTeacher struct{ id, subject, course, degree int }

func (e Exam) schools(year int) []examSchool {
	age := float64(year - 2009)
	shock := 2*age + 4*e.stream(ofYear, 0, year).NormFloat64()
	states := min(len(examStates), 1+e.Schools/40)
	schools := make([]examSchool, e.Schools)
	for k := range schools {
		lasting, now := e.stream(ofSchool, k, 0), e.stream(ofSchool, k, year)
		s := examSchool{code: 11_000_000 + 1499*k, state: k / 2 % states, owner: []int{1, 2, 2, 2, 2, 2, 2, 2, 3, 4, 4}[k%11], trait: lasting.NormFloat64()}
		if opens, size := 2009+max(0, lasting.IntN(50)-41), 3+lasting.IntN(8); year >= opens {
			s.size = size
		}
		s.families = 0.5*s.trait + 0.03*lasting.NormFloat64()*age + 0.2*now.NormFloat64()
		s.incomes = 0.5*s.trait + 0.04*age + 0.2*now.NormFloat64()
		s.lab, s.noSewage = age > 4-3*s.trait+6*lasting.NormFloat64(), now.IntN(100) == 0
		s.employees = max(3, int(40+6*s.trait+age+4*now.NormFloat64()))
		s.computers = max(0, int(15+4*s.trait+1.5*age+4*now.NormFloat64()))
		schooling := 0.0
		for post := range 8 + lasting.IntN(6) + now.IntN(3) {
			s.teachers = append(s.teachers, e.teacher(k, post, year, s))
			schooling += [...]float64{12, 16, 17, 18, 22}[s.teachers[post].degree]
		}
		schooling /= float64(len(s.teachers))
		s.level = 440 + 20*s.trait + shock + ExamTeacherEffect*(schooling-16) + ExamLabEffect*float64(oneIf(s.lab)) + 3*now.NormFloat64()
		schools[k] = s
	}
	return schools
}

// teacher returns who holds a post. Neighbouring schools share their first, and
// teachers in the first state gain degrees faster.
func (e Exam) teacher(school, post, year int, s examSchool) examTeacher {
	if post == 0 {
		school, s.trait = school&^1, 0
	}
	id := 100*school + 5*post + (year+post+school)/7%5
	random := e.stream(ofTeacher, id, 0)
	t := examTeacher{id: id, subject: post % len(subjectFlags)}
	if t.course = t.subject; random.IntN(4) == 0 {
		t.course = random.IntN(len(subjectCourses))
	}
	pace := (0.04 + 0.16*float64(oneIf(s.state == 0))) * random.Float64()
	t.degree = rung(1.1+0.15*s.trait+0.5*random.NormFloat64()+pace*math.Max(0, float64(year-2009)), 5)
	return t
}

// WriteSchools writes a year's census of schools, with bars between its cells.
func (e Exam) WriteSchools(w io.Writer, year int) error {
	out := newSheet(w, '|', `NU_ANO_CENSO CO_ENTIDADE TP_DEPENDENCIA IN_AGUA_INEXISTENTE IN_ENERGIA_INEXISTENTE IN_ESGOTO_INEXISTENTE
		IN_LABORATORIO_CIENCIAS QT_FUNCIONARIOS QT_DESKTOP_ALUNO QT_COMP_PORTATIL_ALUNO QT_TABLET_ALUNO`)
	for _, s := range e.schools(year) {
		if s.size > 0 {
			out.whole(year, s.code, s.owner, 0, 0, oneIf(s.noSewage), oneIf(s.lab), s.employees, s.computers-s.computers/4-s.computers/8, s.computers/4, s.computers/8)
			out.endRow()
		}
	}
	return out.out.Flush()
}

// WriteTeachers writes a year's census of teachers: a row for each teacher and class.
func (e Exam) WriteTeachers(w io.Writer, year int) error {
	out := newSheet(w, '|', `NU_ANO_CENSO ID_DOCENTE CO_ENTIDADE ID_TURMA TP_ESCOLARIDADE CO_CURSO_1 IN_LICENCIATURA_1
		IN_ESPECIALIZACAO IN_MESTRADO IN_DOUTORADO `+strings.Join(subjectFlags, " "))
	for _, s := range e.schools(year) {
		for _, t := range s.teachers {
			for class := range min(s.size, 1+t.id%3) {
				out.whole(year, t.id, s.code, 10*s.code+class, 3+oneIf(t.degree > 0))
				if t.degree > 0 {
					out.text(subjectCourses[t.course])
					out.whole(oneIf(t.id%7 > 0), oneIf(t.degree == 2), oneIf(t.degree >= 3), oneIf(t.degree == 4))
				} else {
					out.empty(5)
				}
				for subject := range subjectFlags {
					out.whole(oneIf(subject == t.subject))
				}
				out.endRow()
			}
		}
	}
	return out.out.Flush()
}
