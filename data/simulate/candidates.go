package simulate

import (
	"io"
	"math/rand/v2"
	"strings"
)

const (
	aidColumns = `IN_BAIXA_VISAO IN_CEGUEIRA IN_SURDEZ IN_DEFICIENCIA_AUDITIVA IN_SURDO_CEGUEIRA IN_DEFICIENCIA_FISICA
		IN_DEFICIENCIA_MENTAL IN_DEFICIT_ATENCAO IN_DISLEXIA IN_DISCALCULIA IN_AUTISMO IN_VISAO_MONOCULAR IN_OUTRA_DEF IN_GESTANTE
		IN_LACTANTE IN_IDOSO IN_ESTUDA_CLASSE_HOSPITALAR IN_SEM_RECURSO IN_BRAILLE IN_AMPLIADA_24 IN_AMPLIADA_18 IN_LEDOR IN_ACESSO
		IN_TRANSCRICAO IN_LIBRAS IN_TEMPO_ADICIONAL IN_LEITURA_LABIAL IN_MESA_CADEIRA_RODAS IN_MESA_CADEIRA_SEPARADA IN_APOIO_PERNA
		IN_GUIA_INTERPRETE IN_COMPUTADOR IN_CADEIRA_ESPECIAL IN_CADEIRA_CANHOTO IN_CADEIRA_ACOLCHOADA IN_PROVA_DEITADO
		IN_MOBILIARIO_OBESO IN_LAMINA_OVERLAY IN_PROTETOR_AURICULAR IN_MEDIDOR_GLICOSE IN_MAQUINA_BRAILE IN_SOROBAN IN_MARCA_PASSO
		IN_SONDA IN_MEDICAMENTOS IN_SALA_INDIVIDUAL IN_SALA_ESPECIAL IN_SALA_ACOMPANHANTE IN_MOBILIARIO_ESPECIFICO
		IN_MATERIAL_ESPECIFICO IN_NOME_SOCIAL`
	candidateColumns = `NU_INSCRICAO NU_ANO CO_MUNICIPIO_RESIDENCIA NO_MUNICIPIO_RESIDENCIA CO_UF_RESIDENCIA SG_UF_RESIDENCIA
		NU_IDADE TP_SEXO TP_ESTADO_CIVIL TP_COR_RACA TP_NACIONALIDADE
		CO_MUNICIPIO_NASCIMENTO NO_MUNICIPIO_NASCIMENTO CO_UF_NASCIMENTO SG_UF_NASCIMENTO
		TP_ST_CONCLUSAO TP_ANO_CONCLUIU TP_ESCOLA TP_ENSINO IN_TREINEIRO
		CO_ESCOLA CO_MUNICIPIO_ESC NO_MUNICIPIO_ESC CO_UF_ESC SG_UF_ESC TP_DEPENDENCIA_ADM_ESC TP_LOCALIZACAO_ESC TP_SIT_FUNC_ESC
		` + aidColumns + ` CO_MUNICIPIO_PROVA NO_MUNICIPIO_PROVA CO_UF_PROVA SG_UF_PROVA
		TP_PRESENCA_CN TP_PRESENCA_CH TP_PRESENCA_LC TP_PRESENCA_MT CO_PROVA_CN CO_PROVA_CH CO_PROVA_LC CO_PROVA_MT
		NU_NOTA_CN NU_NOTA_CH NU_NOTA_LC NU_NOTA_MT TX_RESPOSTAS_CN TX_RESPOSTAS_CH TX_RESPOSTAS_LC TX_RESPOSTAS_MT TP_LINGUA
		TX_GABARITO_CN TX_GABARITO_CH TX_GABARITO_LC TX_GABARITO_MT TP_STATUS_REDACAO
		NU_NOTA_COMP1 NU_NOTA_COMP2 NU_NOTA_COMP3 NU_NOTA_COMP4 NU_NOTA_COMP5 NU_NOTA_REDACAO
		Q001 Q002 Q003 Q004 Q005 Q006 Q007 Q008 Q009 Q010 Q011 Q012 Q013 Q014 Q015 Q016 Q017 Q018 Q019 Q020 Q021 Q022 Q023 Q024 Q025`
	letters = "ABCDEFGHIJKLMNOPQ"
)

var (
	// The real files are Latin-1; without accents these are UTF-8 too, which other tools need.
	examTowns = []string{"Recife", "Salvador", "Rio de Janeiro", "Belo Horizonte", "Natal", "Fortaleza"}
	noAids    = strings.Repeat(";0", len(strings.Fields(aidColumns)))[1:]
	answers   = strings.Repeat("CADEBBAECDDCBEA", 5)
	// parentSchooling is the years behind each letter of Q001 and Q002.
	parentSchooling = [...]float64{0, 4, 4, 9, 12, 16, 18}
)

// WriteCandidates writes a year's exam file: 136 columns between semicolons, and
// about 630 bytes a row.
func (e Exam) WriteCandidates(w io.Writer, year int) error {
	schools := e.schools(year)
	var places []int32
	for k, s := range schools {
		for range s.size {
			places = append(places, int32(k))
		}
	}
	out, random := newSheet(w, ';', candidateColumns), e.stream(ofCandidates, 0, year)
	for number := range e.Candidates {
		s := &examSchool{level: 440, state: random.IntN(len(examStates))}
		if len(places) > 0 && random.Float64() >= e.Leavers {
			s = &schools[places[random.IntN(len(places))]]
		}
		out.whole(year%100*10_000_000_000+number, year)
		writeCandidate(out, random, s)
	}
	return out.out.Flush()
}

func writeCandidate(out *sheet, random *rand.Rand, s *examSchool) {
	town := random.IntN(5000)
	place := func() {
		out.whole(1_100_015 + 797*town)
		out.text(examTowns[town%len(examTowns)])
		out.whole(11 + s.state)
		out.text(examStates[s.state])
	}
	letter := func(k int) { out.text(letters[k : k+1]) }
	place()
	out.whole([]int{16, 17, 17, 17, 17, 17, 17, 18, 18, 18, 18, 18, 18, 19, 19, 21}[random.IntN(16)])
	out.text([]string{"F", "F", "F", "M", "M"}[random.IntN(5)])
	out.whole(1, []int{0, 1, 1, 1, 2, 3, 3, 3, 3, 4}[random.IntN(10)], 1)
	place()
	if s.code == 0 {
		out.whole(1, 1+random.IntN(12), 1)
		out.text("", "0")
		out.empty(8)
	} else {
		out.whole(2+oneIf(random.IntN(50) == 0), 0, 2+oneIf(s.owner == 4), 1+oneIf(random.IntN(25) == 0), 0, s.code)
		place()
		out.whole(s.owner, 1, 1)
	}
	out.text(noAids)
	place()
	parent := func() int { return rung(3+s.families+1.2*random.NormFloat64(), len(parentSchooling)) }
	father, mother := parent(), parent()
	if sat := random.IntN(100) >= 30-22*oneIf(s.code > 0); sat {
		writeTests(out, random, s.level+ExamMotherEffect*parentSchooling[mother]+30*random.NormFloat64())
	} else {
		out.text("0;0;0;0")
		out.empty(24)
	}
	const unknown = 7
	letter([]int{father, unknown}[oneIf(random.IntN(12) == 0)])
	letter(mother)
	letter(random.IntN(6))
	letter(random.IntN(6))
	out.whole(2 + random.IntN(5))
	letter(rung(3+s.incomes+1.5*random.NormFloat64(), len(letters)))
	for goods, k := random.Uint64(), 0; k < 19; goods, k = goods>>2, k+1 {
		letter(int(goods & 3))
	}
	out.endRow()
}

func writeTests(out *sheet, random *rand.Rand, ability float64) {
	mark := func() float64 { return min(max(ability+140*(random.Float64()-0.5), 0), 1000) }
	fourSheets := func() {
		for range 4 {
			out.text(answers[random.IntN(30):][:45])
		}
	}
	booklet := 503 + random.IntN(4)
	out.whole(1, 1, 1, 1, booklet, booklet+4, booklet+8, booklet+12)
	for range 4 {
		out.tenths(mark())
	}
	fourSheets()
	out.whole(random.IntN(2))
	fourSheets()
	essay := rung(mark()/20, 51)
	out.whole(1)
	for part := range 5 {
		out.whole(20 * ((essay + part) / 5))
	}
	out.whole(20 * essay)
}
