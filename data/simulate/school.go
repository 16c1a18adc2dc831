package simulate

import (
	"fmt"
	"math"
	"math/rand/v2"

	"edmlab/pkg/frame"
)

// SchoolEffects returns the true effects in [School], in marks on every
// subject. Nothing else about a pupil affects a mark.
func SchoolEffects() map[string]float64 {
	return map[string]float64{
		"absence in the subject":         -0.6,
		"doubling of income":             2,
		"step in the mother's education": 1.5,
	}
}

// School returns n pupils of an invented Brazilian primary school, under the 47
// column names of Gomede and others (2018). The numbers are not theirs. Marks
// share a pupil's ability, absences share a habit, and a pupil is "Reprovado"
// with any mark under 60. Each subject has 200 lessons.
func School(n int, seed uint64) *frame.Frame {
	random := rand.New(rand.NewPCG(seed, 0x5c4001))
	effects := SchoolEffects()
	subjects := []string{"LP", "EF", "AR", "MA", "CC", "HI", "GE", "ER", "ES", "EN", "TE"}
	difficulty := map[string]float64{"MA": 4}
	schooling := []string{"Fundamental", "Médio", "Superior", "Pós-graduação"}
	jobs := []string{"Administração", "Agricultura", "Comércio", "Construção", "Direito", "Educação", "Engenharia", "Indústria", "Saúde", "Serviços", "Transporte", "Do lar"}
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	const yearStart = 17198 // 1 February 2017, in days since 1970
	born := func(age int) float64 { return float64(yearStart - age*36525/100 - 2 - random.IntN(360)) }

	var header []string
	for _, subject := range subjects {
		header = append(header, "N"+subject, "F"+subject)
	}
	rows := frame.Rows(append(header, "FTT", "FPE", "Status", "MATRICULA", "TURMA", "SERIE", "SEXO", "DATA_NASCIMENTO", "IDADE_ALUNO",
		"BAIRRO", "CIDADE", "ESTADO", "PAIS", "CEP", "DN", "IDADE_PAI", "EDUCACAO_PAI", "PROFISSAO_PAI",
		"DN1", "IDADE_MAE", "EDUCACAO_MAE", "PROFISSAO_MAE", "RENDA_MEDIA_FAMILIA", "CATEGORIA_ALUNO", "TURNO")...)
	for pupil := range max(n, 0) {
		year, motherSchooling := 2+random.IntN(5), random.IntN(len(schooling))
		age := year + 5 + random.IntN(8)/7
		motherAge := age + 20 + random.IntN(18)
		fatherAge := motherAge - 2 + random.IntN(9)
		income := 50 * math.Round(80*math.Exp2(0.3*(float64(motherSchooling)-1.5)+0.8*random.NormFloat64()))
		level := 76 + 6*random.NormFloat64() + effects["doubling of income"]*math.Log2(income/4000) + effects["step in the mother's education"]*float64(motherSchooling)
		habit := 0.5 * random.NormFloat64()
		var cells []any
		total, status := 0.0, "Aprovado"
		for _, subject := range subjects {
			absences := min(80, math.Floor(4*math.Exp(habit+0.5*random.NormFloat64())))
			mark := math.Round(min(100, max(0, level-difficulty[subject]+effects["absence in the subject"]*absences+6*random.NormFloat64())))
			if cells, total = append(cells, mark, absences), total+absences; mark < 60 {
				status = "Reprovado"
			}
		}
		rows.Add(append(cells, total, math.Round(total/22*100)/100, status, fmt.Sprintf("M%06d", pupil+1), oneOf("A", "B", "C"), year, oneOf("F", "M"), born(age), age,
			oneOf("Centro", "Norte", "Sul", "Leste", "Oeste"), "Cidade Simulada", "PR", "Brasil", fmt.Sprintf("00000-%03d", random.IntN(200)),
			born(fatherAge), fatherAge, oneOf(schooling...), oneOf(jobs...), born(motherAge), motherAge, schooling[motherSchooling], oneOf(jobs...),
			income, oneOf("Regular", "Regular", "Regular", "Bolsista"), oneOf("Matutino", "Vespertino"))...)
	}
	columns := rows.Columns()
	for j, c := range columns {
		switch c.Name() {
		case "DATA_NASCIMENTO", "DN", "DN1":
			columns[j] = frame.Days(c.Name(), c.Floats())
		case "MATRICULA":
			columns[j] = c.AsText()
		default:
			if c.Kind() == frame.Category { // in the order that a file reader would give
				columns[j] = frame.Categories(c.Name(), c.Labels())
			}
		}
	}
	d, _ := frame.New(columns...) // the names differ and the lengths agree
	return d
}

// ActivityChances returns the true chance of each next state in [ActivityLog].
func ActivityChances() map[string]map[string]float64 {
	return map[string]map[string]float64{
		"A": {"A": 0.4, "B": 0.35, "C": 0.2, "D": 0.05},
		"B": {"A": 0.1, "B": 0.4, "C": 0.4, "D": 0.1},
		"C": {"B": 0.1, "C": 0.4, "D": 0.5},
	}
}

// ActivityLog follows n pupils from state A until they reach D or have taken
// twenty steps. Its columns are student, step and state.
func ActivityLog(n int, seed uint64) *frame.Frame {
	random, chances := rand.New(rand.NewPCG(seed, 0xac7)), ActivityChances()
	rows := frame.Rows("student", "step", "state")
	for pupil := range max(n, 0) {
		for step, state := 1, "A"; step <= 20; step++ {
			if rows.Add(pupil+1, step, state); state == "D" {
				break
			}
			from, left := state, random.Float64()
			for _, state = range []string{"A", "B", "C", "D"} {
				if left -= chances[from][state]; left < 0 {
					break
				}
			}
		}
	}
	d, _ := frame.New(rows.Columns()...)
	return d
}

// Curriculum returns a table of activities (from, to, cost) among the states 1
// to n. Each state leads to the next and, by chance, up to four on or two back,
// at a cost from 1 to 10.
func Curriculum(n int, seed uint64) *frame.Frame {
	random := rand.New(rand.NewPCG(seed, 0xc0445e))
	rows := frame.Rows("from", "to", "cost")
	for from := 1; from < n; from++ {
		for to := max(1, from-2); to <= min(n, from+4); to++ {
			if to == from+1 || to != from && random.Float64() < 0.6 {
				rows.Add(from, to, 1+random.IntN(10))
			}
		}
	}
	return rows.Table("A simulated curriculum")
}
