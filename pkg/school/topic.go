package school

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"edmlab/pkg/frame"
)

// Topic is what a column is about.
type Topic string

// The topics that a column can have.
const (
	Mark     Topic = "mark"
	Absences Topic = "absences"

	Attendance   Topic = "attendance"
	StudyTime    Topic = "study time"
	GoingOut     Topic = "going out"
	Alcohol      Topic = "alcohol"
	PastFailures Topic = "past failures"
	Travel       Topic = "travel time"
	Internet     Topic = "internet"
	Year         Topic = "year"
	Class        Topic = "class"

	Sex             Topic = "sex"
	Age             Topic = "age"
	Origin          Topic = "origin"
	Income          Topic = "income"
	FatherAge       Topic = "father's age"
	MotherAge       Topic = "mother's age"
	ParentEducation Topic = "parent's education"
	ParentJob       Topic = "parent's job"

	Other Topic = "other"

	// MeanMark and MeanAbsences are those of the columns that [Roles.Read] derives.
	MeanMark     Topic = "mean mark"
	MeanAbsences Topic = "mean absences"

	unused Topic = "not used"
)

// Given reports whether the topic is something about a pupil that nobody
// chooses, or should be asked to change.
func (t Topic) Given() bool {
	switch t {
	case Sex, Age, Origin, Income, FatherAge, MotherAge, ParentEducation, ParentJob:
		return true
	}
	return false
}

// Nominal reports whether the topic's values have no order, even as numbers.
func (t Topic) Nominal() bool { return t == Class || t == ParentJob || t == Sex || t == Origin }

func phrase(name string) string { return strings.Join(frame.Words(name), " ") }

// The vocabulary is English, Portuguese and Spanish, without accents.
const (
	fatherWords   = `\b(father|pai|padre)s?\b`
	motherWords   = `\b(mother|mae|madre)s?\b`
	parentWords   = fatherWords + `|` + motherWords + `|\b(parent|guardian|responsavel)`
	ageWords      = `\b(age|idade|edad)\b`
	absenceWords  = `\b(absen|faltas?\b|ausenc|inasist|missed\b)`
	languageWords = `\b(portugu|lengua|language|lingua|reading|leitura|lectura|literacy|castellano|nlp\b)`
	subjectWords  = languageWords + `|\b(math|matem|mates\b|english|ingles|spanish|espanhol|french|frances|science|ciencia|histor|geogra|biolog|physic|fisica|chemi|quimica|arte?s?\b|music|religi|tecnolog|technolog|writing|redac)`
	failWords     = `\b(fail|reprov|reprob|suspen|retid|retain|repit|repet|drop ?(ped )?out|withdr|abandon|desert|evad|evasao|desist|insuficiente|desaprob|at risk\b)|^(no|nao|not|did not) (aprob|aprov|apto|pass|promo)`
	passWords     = `\b(pass|aprov|aprob|aprueb|approv|apto\b|promo|titula|graduat|success)`
	pastWords     = `\b(past|previ|prior|before|last|anterior|antes)`
	// resultWords are stricter than those for values: a column "suspended" or "passport" is no result.
	resultWords = `\b(pass(ed)?|fail(ed)?|(ap|rep)ro[bv]ad[oa]s?|aprueba|suspens[oa]s?|promociona|promoted|promovid[oa]|titula|graduated|drop ?(ped )?out)\b|(^|(unit|credit|subject|course).*)approved`
	finalWords  = `\b(result|status|estado|situa|outcome|target|decisi|overall|promo|titula)`
)

type meaning struct {
	topic Topic
	all   []*regexp.Regexp // must match
}

// vocabulary is tried in order.
var vocabulary = sync.OnceValue(func() []meaning {
	m := func(topic Topic, patterns ...string) meaning {
		entry := meaning{topic: topic}
		for _, pattern := range patterns {
			entry.all = append(entry.all, regexp.MustCompile(pattern))
		}
		return entry
	}
	return []meaning{
		m(unused, `\b(birth|dob\b|nascimento|nacimiento|cep\b|zip|post ?code|postal|street|endereco|direccion|phone|telefon|surname|apellido|sobrenome|comment|comentario|observa[ct]|remark)|^(dn1?|bairro|barrio|cidade|ciudad|city|estado|pais|country)$`),
		m(Absences, absenceWords),
		m(Other, `\b(daytime|evening|mode)\b`), // though attendance is named
		m(Attendance, `\b(attendance|asistencia|frequencia|presenca)\b`),
		m(FatherAge, fatherWords, ageWords),
		m(MotherAge, motherWords, ageWords),
		m(ParentEducation, `^[mf]edu$`),
		m(ParentEducation, parentWords, `\b(edu|escolar|estudi|qualif|instru|schooling)`),
		m(ParentJob, `^[mf]job$`),
		m(ParentJob, parentWords, `\b(job|occupation|prof|ocupa|traba|work)`),
		m(StudyTime, `\b(study ?time|homework time)|\b(hours|horas|time|tempo|tiempo)\b.*\b(stud|estud|homework)|\b(stud|homework)\w* hours`),
		m(Year, `^(school |academic )?(year|ano|anio|serie|grado|curso)( group| level| escolar| letivo| academico)?$|^(grade level|school grade|year of study)$`),
		m(Mark, `\b(marks?|grades?|notas?|scores?|calificacion|promedio|gpa|exam|examen|prova)\d*\b|^g[123]$`),
		m(Age, ageWords),
		m(Sex, `\b(sex|sexo|gender|genero)\b`),
		m(Origin, `\b(race|raca|raza|etni|ethnic|nationalit|nacionali|marital|estado civil|disabil|discapac|deficienc|special needs)`),
		m(Income, `\b(income|renda|renta|ingresos|salar|estrato|socioeconomic|lunch)|\bingreso (fam|mens)`),
		m(PastFailures, `\b(failures|repeats|repeated|reprovacoes|repetencia|repetidor|repetente|repite)\b`),
		m(PastFailures, `\b(fail|suspens[oa]|repro[bv])`, pastWords),
		m(GoingOut, `\b(go(ing)? ?out|salidas)\b`),
		m(Alcohol, `\b(al?cohol|alcool|[dw]alc)\b`),
		m(Travel, `\b(travel|commut|trayecto|deslocamento)`),
		m(Internet, `\binternet\b`),
		m(Class, `^(id |cod\w* )?(class|classroom|section|turma|clase|grupo|group|school|escola|escuela|colegio|centro|course|programme|carrera)( id| code)?$`),
		m(Other, `\b(paid|lessons|aulas|clases|teacher|professor|profesor|home|native)\b`), // though a subject is named
		m(Mark, subjectWords),
	}
})

func topicOf(name string) Topic {
	text := phrase(name)
next:
	for _, entry := range vocabulary() {
		for _, pattern := range entry.all {
			if !pattern.MatchString(text) {
				continue next
			}
		}
		return entry.topic
	}
	return Other
}

// compiled keeps each of the few patterns, which are tried on every name and value.
var compiled sync.Map

func says(pattern, name string) bool {
	expression, known := compiled.Load(pattern)
	if !known {
		expression, _ = compiled.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	return expression.(*regexp.Regexp).MatchString(phrase(name))
}

// topicNames lists the topics that a user may give a column.
func topicNames() []string {
	var names []string
	for _, entry := range vocabulary() {
		if entry.topic != unused && !slices.Contains(names, string(entry.topic)) {
			names = append(names, string(entry.topic))
		}
	}
	return names
}
