package main

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"

	"edmlab/internal/parallel"
)

// candidate is what several of a row's cells depend on.
type candidate struct {
	*rand.Rand
	year, number int
	school       int // 0 for those who have left school
	sat          bool
}

// examField is a run of columns in the national exam's microdata.
type examField struct {
	names string
	write func(line []byte, c *candidate) []byte
}

// writeExamYears writes rows of random candidates as yearly files in the layout
// of ENEM 2019: 136 columns, semicolons, about 500 bytes a row.
func writeExamYears(w workspace, rows int) ([]string, error) {
	paths := make([]string, 2)
	return paths, parallel.Try(len(paths), func(i int) error {
		year := 2018 + i
		paths[i] = w.path(fmt.Sprintf("MICRODADOS_ENEM_%d.csv", year))
		return writeExamYear(paths[i], year, rows/len(paths))
	})
}

func writeExamYear(path string, year, rows int) error {
	const schools = 28_000
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<20)
	var names []string
	var columns []examField
	for _, field := range examFields() {
		for name := range strings.FieldsSeq(field.names) {
			names, columns = append(names, name), append(columns, field)
		}
	}
	fmt.Fprintln(out, strings.Join(names, ";"))
	c := &candidate{Rand: rand.New(rand.NewPCG(1, uint64(year))), year: year}
	var line []byte
	for c.number = range rows {
		if c.school, c.sat = 0, c.IntN(4) > 0; c.IntN(100) < 30 {
			c.school = 1 + c.IntN(schools)
		}
		line = line[:0]
		for _, column := range columns {
			line = append(column.write(line, c), ';')
		}
		line[len(line)-1] = '\n'
		_, _ = out.Write(line) // Flush reports a failure
	}
	return cmp.Or(out.Flush(), file.Close())
}

func examFields() []examField {
	type writer = func([]byte, *candidate) []byte
	whole := func(value func(*candidate) int) writer {
		return func(line []byte, c *candidate) []byte { return strconv.AppendInt(line, int64(value(c)), 10) }
	}
	between := func(low, high int) writer { return whole(func(c *candidate) int { return low + c.IntN(high-low+1) }) }
	oneOf := func(list string) writer {
		words := strings.Split(list, ",")
		return func(line []byte, c *candidate) []byte { return append(line, words[c.IntN(len(words))]...) }
	}
	when := func(holds func(*candidate) bool) func(writer) writer {
		return func(write writer) writer {
			return func(line []byte, c *candidate) []byte {
				if holds(c) {
					return write(line, c)
				}
				return line
			}
		}
	}
	atSchool, ifSat := when(func(c *candidate) bool { return c.school > 0 }), when(func(c *candidate) bool { return c.sat })
	numbered := func(format string, from, to int) (names string) {
		for n := from; n <= to; n++ {
			names += fmt.Sprintf(format+" ", n)
		}
		return names
	}
	perTest := func(prefix string) string {
		return prefix + "_CN " + prefix + "_CH " + prefix + "_LC " + prefix + "_MT"
	}
	states := strings.Fields("AC AL AM AP BA CE DF ES GO MA MG MS MT PA PB PE PI PR RJ RN RO RR RS SC SE SP TO")
	// Towns have no accents, because polars reads only UTF-8 and the real files are Latin-1.
	town, state := oneOf("Recife,Salvador,Rio de Janeiro,Belo Horizonte,Natal,Fortaleza"), oneOf(strings.Join(states, ","))
	answers := strings.Repeat("CADEBBAECDDCBEA", 5)
	return []examField{
		{"NU_INSCRICAO", whole(func(c *candidate) int { return c.year%100*10_000_000_000 + c.number })},
		{"NU_ANO", whole(func(c *candidate) int { return c.year })},
		{"CO_MUNICIPIO_RESIDENCIA", between(1100015, 5300108)}, {"NO_MUNICIPIO_RESIDENCIA", town},
		{"CO_UF_RESIDENCIA", between(11, 53)}, {"SG_UF_RESIDENCIA", state},
		{"NU_IDADE", oneOf("16,17,17,17,17,18,18,18,19,19,21,34")}, {"TP_SEXO", oneOf("F,F,F,M,M")},
		{"TP_ESTADO_CIVIL TP_COR_RACA TP_NACIONALIDADE", between(0, 4)},
		{"CO_MUNICIPIO_NASCIMENTO", between(1100015, 5300108)}, {"NO_MUNICIPIO_NASCIMENTO", town},
		{"CO_UF_NASCIMENTO", between(11, 53)}, {"SG_UF_NASCIMENTO", state},
		{"TP_ST_CONCLUSAO", whole(func(c *candidate) int { return 1 + min(1, c.school) })},
		{"TP_ANO_CONCLUIU TP_ESCOLA", between(0, 4)}, {"TP_ENSINO", atSchool(oneOf("1,1,1,1,1,1,1,1,1,2"))}, {"IN_TREINEIRO", oneOf("0")},
		{"CO_ESCOLA", atSchool(whole(func(c *candidate) int { return 11_000_000 + 1499*c.school }))},
		{"CO_MUNICIPIO_ESC", atSchool(between(1100015, 5300108))}, {"NO_MUNICIPIO_ESC", atSchool(town)}, {"CO_UF_ESC", atSchool(between(11, 53))},
		{"SG_UF_ESC", atSchool(func(line []byte, c *candidate) []byte { return append(line, states[c.school%len(states)]...) })},
		{"TP_DEPENDENCIA_ADM_ESC", atSchool(whole(func(c *candidate) int { return []int{1, 2, 2, 2, 2, 2, 2, 3, 4, 4}[c.school%10] }))},
		{"TP_LOCALIZACAO_ESC TP_SIT_FUNC_ESC", atSchool(oneOf("1"))},
		{numbered("IN_ATENDIMENTO_%d", 1, 51), func(line []byte, _ *candidate) []byte { return append(line, '0') }},
		{"CO_MUNICIPIO_PROVA", between(1100015, 5300108)}, {"NO_MUNICIPIO_PROVA", town}, {"CO_UF_PROVA", between(11, 53)}, {"SG_UF_PROVA", state},
		{perTest("TP_PRESENCA"), ifSat(oneOf("1"))}, {perTest("CO_PROVA"), ifSat(between(503, 518))},
		{perTest("NU_NOTA"), ifSat(func(line []byte, c *candidate) []byte {
			return append(strconv.AppendInt(line, int64(300+c.IntN(250)+c.IntN(250)), 10), '.', byte('0'+c.IntN(10)))
		})},
		{perTest("TX_RESPOSTAS") + " " + perTest("TX_GABARITO"), ifSat(func(line []byte, c *candidate) []byte { return append(line, answers[c.IntN(30):][:45]...) })},
		{"TP_LINGUA TP_STATUS_REDACAO", between(0, 1)}, {numbered("NU_NOTA_COMP%d", 1, 5), ifSat(oneOf("80,100,120,160,200"))},
		{"NU_NOTA_REDACAO", ifSat(whole(func(c *candidate) int { return 20 * (10 + c.IntN(40)) }))},
		{numbered("Q%03d", 1, 4), oneOf("A,B,C,D,E,F,G,H")}, {"Q005", between(1, 8)}, {numbered("Q%03d", 6, 25), oneOf("A,B,C,D")},
	}
}
