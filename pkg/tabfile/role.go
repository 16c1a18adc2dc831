package tabfile

import (
	"slices"
	"strings"
	"unicode"

	"edmlab/pkg/frame"
)

// role is what a column's name says that it identifies.
type role uint8

const (
	noRole     role = iota
	codeRole        // a school, a course: text, or a category if there are few
	personRole      // a student: always text
)

// Words of column names in English, Spanish and Portuguese, folded.
const (
	idWords       = " id ids identifier identificador uuid code codigo cod "
	numberWords   = " number no num nr nu n numero co de do da del of "
	personWords   = " student pupil learner candidate user person alumno alumna estudiante aluno aluna estudante discente candidato usuario "
	nameWords     = " name names first last full surname firstname lastname nombre apellido apellidos nome sobrenome completo y "
	documentWords = " dni nif nie nia niu cpf rut ssn passport pasaporte email correo phone telefono telefone matricula expediente inscricao rownames "
	runTogether   = " studentid stuid studid userid personid schid schoolid distid districtid classid courseid teacherid unitid caseid "
	dateWords     = " date dob birthdate fecha data dt nacimiento nascimento "
)

func among(words, word string) bool { return strings.Contains(words, " "+word+" ") }

func roleOf(name string) role {
	words := frame.Words(name)
	if len(words) == 0 {
		return noRole
	}
	only := func(allowed string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !among(allowed+numberWords, word) })
	}
	has := func(wanted string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return among(wanted, word) })
	}
	first, last := words[0], words[len(words)-1]
	switch {
	case len(words) == 1 && among(runTogether, first):
		if strings.HasPrefix(first, "stu") || first == "userid" || first == "personid" || first == "caseid" {
			return personRole
		}
		return codeRole
	case only(idWords+personWords+nameWords+documentWords) &&
		(has(personWords+documentWords+" id name surname nombre apellidos nome ") && (has(idWords+nameWords+documentWords) || len(words) == 1 || last == "number" || last == "no")):
		return personRole
	case among(idWords, first) || among(idWords, last) || first == "co" && len(words) > 1 && unicode.IsLetter(rune(last[0])):
		return codeRole
	}
	return noRole
}

func namesDate(name string) bool {
	return slices.ContainsFunc(frame.Words(name), func(word string) bool { return among(dateWords, word) })
}
