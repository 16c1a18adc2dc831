package enem_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"edmlab/data/enem"
	"edmlab/data/simulate"
	"edmlab/internal/testenv"
	"edmlab/internal/unitenv"
	"edmlab/pkg/frame"
)

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
		t.Fatal(err)
	}
}

var small = simulate.Exam{Schools: 12, Candidates: 500, Leavers: 0.2, Seed: 1}

func Example() {
	exam, _ := enem.Simulate(small, 2018, 2019)
	fmt.Println(exam.Funnel[0].In, "candidates:", exam.Schools.Names()[:5])
	// Output: 1000 candidates: [school year students state score]
}

// folder writes three years, and counts those that each build scans.
func folder(t *testing.T) (dir string, build func() (*enem.Exam, int, error)) {
	dir = t.TempDir()
	t.Setenv("EDMLAB_RESUME", t.TempDir())
	for year := 2017; year <= 2019; year++ {
		if err := small.WriteYear(dir, year); err != nil {
			t.Fatal(err)
		}
	}
	return dir, func() (*enem.Exam, int, error) {
		scanned := map[int]bool{}
		exam, err := enem.Folder{Dir: dir, Progress: func(done, total int) {
			if 3*done%total != 0 {
				scanned[3*done/total] = true
			}
		}}.Build(context.Background())
		return exam, len(scanned), err
	}
}

func same(t *testing.T, got, want *enem.Exam) {
	t.Helper()
	if !slices.EqualFunc(got.Schools.Records(), want.Schools.Records(), slices.Equal) || !slices.Equal(got.Funnel, want.Funnel) || !slices.Equal(got.Years, want.Years) {
		t.Errorf("got\n%v\n%v\nwant\n%v\n%v", got.Schools, got.Funnel, want.Schools, want.Funnel)
	}
}

func zipped(members map[string][]byte) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, content := range members {
		testenv.Must(testenv.Must(w.Create(name)).Write(content))
	}
	testenv.Must(0, w.Close())
	return archive.Bytes()
}

func TestFilesAsPublishedGiveThePanelOfMemory(t *testing.T) {
	dir, build := folder(t)
	read := func(name string) []byte { return testenv.Must(os.ReadFile(filepath.Join(dir, "2018", name))) }
	teachers := bytes.SplitAfter(read("DOCENTES_NORDESTE.CSV"), []byte("\n"))
	write(t, filepath.Join(dir, "microdados_enem2018.zip"), zipped(map[string][]byte{
		"DADOS/MICRODADOS_ENEM_2018.csv": bytes.ReplaceAll(read("MICRODADOS_ENEM_2018.csv"), []byte("Natal"), []byte("S\xe3o Lu\xeds")),
		"DADOS/ITENS_PROVA_2018.csv":     []byte("a;b\n1;2\n"),
	}))
	write(t, filepath.Join(dir, "microdados_educacao_basica_2018.zip"), zipped(map[string][]byte{
		"DADOS/ESCOLAS.CSV":      bytes.Replace(read("ESCOLAS.CSV"), []byte("CO_ENTIDADE"), []byte("PK_COD_ENTIDADE"), 1),
		"DADOS/DOCENTES_SUL.CSV": bytes.Join(teachers[:100], nil), "DADOS/DOCENTES_CO.CSV": bytes.Join(slices.Delete(slices.Clone(teachers), 1, 100), nil),
	}))
	testenv.Must(0, os.RemoveAll(filepath.Join(dir, "2018")))
	want := testenv.Must(enem.Simulate(small, 2017, 2019))
	for run := range 3 {
		if run == 2 {
			testenv.Must(0, os.Truncate(filepath.Join(dir, "edmlab-panel", "schools.parquet"), 100))
		}
		exam, _, err := build()
		if err != nil || exam.Reused != (run == 1) {
			t.Fatalf("run %d: %v, %+v", run, err, exam)
		}
		same(t, exam, want)
	}
}

func TestABadYearIsNamedAndTheOthersAreKept(t *testing.T) {
	dir, build := folder(t)
	path := filepath.Join(dir, "2019", "MICRODADOS_ENEM_2019.csv")
	good := testenv.Must(os.ReadFile(path))
	renamed := bytes.Replace(good, []byte("NU_NOTA_MT"), []byte("MATEMATICA"), 1)
	archive := zipped(map[string][]byte{"MICRODADOS_ENEM_2019.csv": good})
	for _, c := range []struct {
		content []byte
		want    string
	}{
		{renamed, `MICRODADOS_ENEM_2019.csv: line 1: .*"NU_NOTA_MT"(?s).*years = \[2019\]`},
		{good[:len(good)-60], `MICRODADOS_ENEM_2019.csv: line 501`},
		{archive[:len(archive)/2], `MICRODADOS_ENEM_2019.csv: the archive is cut off`},
		{bytes.ReplaceAll(good, []byte(";F;1;"), []byte(";X;1;")), `column "TP_SEXO" holds "X"`},
	} {
		write(t, path, c.content)
		if _, _, err := build(); err == nil || !regexp.MustCompile("year 2019: .*"+c.want).MatchString(err.Error()) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
	write(t, path, renamed)
	write(t, filepath.Join(dir, "columns.toml"), []byte("[[exam]]\nyears = [2019]\ncolumns = { mathematics = \"MATEMATICA\" }\n"))
	exam, scanned, err := build()
	if err != nil || scanned != 1 {
		t.Fatalf("scanned %d years: %v", scanned, err)
	}
	same(t, exam, testenv.Must(enem.Simulate(small, 2017, 2019)))

	write(t, filepath.Join(dir, "columns.toml"), []byte("[[exam]]\ncolumns = { maths = \"MATEMATICA\" }\n"))
	if _, _, err := build(); err == nil || !strings.Contains(err.Error(), `no variable "maths"`) {
		t.Errorf("a misspelt variable: %v", err)
	}
}

func TestOnlyANewOrChangedYearIsScanned(t *testing.T) {
	dir, build := folder(t)
	latest, aside := filepath.Join(dir, "2019"), filepath.Join(t.TempDir(), "2019")
	if err := os.Rename(latest, aside); err != nil {
		t.Fatal(err)
	}
	if _, _, err := build(); err != nil {
		t.Fatal(err)
	}
	want := testenv.Must(enem.Simulate(small, 2017, 2019))
	for _, step := range []struct {
		change func() error
		scans  int
	}{
		{func() error { return os.Rename(aside, latest) }, 1},
		{func() error {
			return os.Chtimes(filepath.Join(dir, "2018", "ESCOLAS.CSV"), time.Time{}, time.Unix(1, 0))
		}, 1},
		{func() error { return os.Remove(filepath.Join(dir, "edmlab-panel", "schools.parquet")) }, 0},
		{func() error {
			return errors.Join(os.Truncate(filepath.Join(dir, "edmlab-panel", "years.gob"), 100), small.WriteYear(dir, 2017))
		}, 3},
	} {
		t.Setenv("EDMLAB_RESUME", t.TempDir()) // a run that succeeds clears its records
		if err := step.change(); err != nil {
			t.Fatal(err)
		}
		exam, scanned, err := build()
		if err != nil || scanned != step.scans {
			t.Fatalf("scanned %d years, want %d: %v", scanned, step.scans, err)
		}
		same(t, exam, want)
	}
	task := unitenv.Share{Index: 1, Of: 2}
	t.Setenv(unitenv.Task, task.String())
	_, _, stopped := build()
	if _, err := os.Stat(task.Receipt(os.Getenv(unitenv.Folder))); err != nil || stopped == nil {
		t.Errorf("a Slurm task that finds the panel kept must stop as finished: %v, %v", err, stopped)
	}
}

func TestAYearByHand(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("EDMLAB_RESUME", t.TempDir())
	for _, year := range []string{"2018", "2019"} {
		write(t, filepath.Join(dir, year, "MICRODADOS_ENEM_"+year+".csv"), []byte(
			`CO_ESCOLA;SG_UF_ESC;TP_DEPENDENCIA_ADM_ESC;TP_ST_CONCLUSAO;TP_ENSINO;TP_FAIXA_ETARIA;TP_SEXO;TP_COR_RACA;NU_NOTA_CN;NU_NOTA_CH;NU_NOTA_LC;NU_NOTA_MT;NU_NOTA_REDACAO;Q001;Q002;Q005;Q006
1;BA;2;2;1;2;F;1;400;400;400;400;900;H;E;2;B
1;BA;2;2;1;3;M;3;600;600;600;600;600;D;F;5;C
1;BA;2;2;1;4;F;3;300;300;300;300;300;E;A;1;G
1;BA;2;2;1;5;F;3;300;300;300;300;300;E;A;1;G
1;BA;2;2;1;2;F;3;300;300;300;300;;E;A;1;G
1;BA;2;2;2;2;F;3;300;300;300;300;300;E;A;1;G
1;BA;2;3;1;2;F;3;300;300;300;300;300;E;A;1;G
;;;1;;2;F;3;300;300;300;300;300;E;A;1;G
2;BA;4;2;1;2;F;3;300;300;300;300;300;E;A;1;G
3;BA;3;2;1;2;F;3;300;300;300;300;300;E;A;1;G
4;BA;3;2;1;2;F;3;300;300;300;300;300;E;A;1;G
5;BA;3;2;1;2;F;3;300;300;300;300;300;E;A;1;G
`))
		write(t, filepath.Join(dir, year, "ESCOLAS.CSV"), []byte(`CO_ENTIDADE|IN_AGUA_INEXISTENTE|IN_ENERGIA_INEXISTENTE|IN_ESGOTO_INEXISTENTE|QT_DESKTOP_ALUNO|QT_TABLET_ALUNO
1|0|0|0|7|2
3|0|0|0|1|
4|0|1|0|1|1
`))
		write(t, filepath.Join(dir, year, "DOCENTES_NORTE.CSV"), []byte(`CO_ENTIDADE|ID_DOCENTE|TP_ESCOLARIDADE|IN_ESPECIALIZACAO|IN_MESTRADO|IN_DOUTORADO|IN_LICENCIATURA_1|CO_CURSO_1|`+
			`IN_DISC_LINGUA_PORTUGUESA|IN_DISC_LINGUA_INGLES|IN_DISC_MATEMATICA|IN_DISC_HISTORIA|IN_DISC_GEOGRAFIA|IN_DISC_FILOSOFIA|IN_DISC_SOCIOLOGIA|IN_DISC_BIOLOGIA|IN_DISC_FISICA|IN_DISC_QUIMICA
1|ana|4|1|1|0|1|0114M011|0|0|1|0|0|0|0|0|0|0
1|ana|4|1|1|0|1|0114M011|0|0|0|0|0|0|0|0|1|0
1|ana|4|1|1|0|1|0114M011|0|0|0|0|0|0|0|0|0|1
1|rui|3||||||1|0|0|0|0|0|0|0|0|0
3|ana|4|1|1|0|1|0114M011|0|0|0|0|0|0|0|0|1|0
`))
	}
	exam := testenv.Must(enem.Folder{Dir: dir, LeastStudents: 1}.Build(context.Background()))
	for name, want := range map[string]float64{
		"students": 3, "score": 500, "income per capita": 0.25, "mother's education": 28.0 / 3, "father's education": 10.5, "age": 18,
		"share girls": 2.0 / 3, "share white": 1.0 / 3, "student computers": 9, "teachers": 2, "teacher education": 15, "schools per teacher": 1.5,
		"trained for subject": 0.5, "pedagogical training": 0.5, "teaching sciences": 0.5, "teaching humanities": 0, "masters": 0.5, "no degree": 0.5, "workload": 0.5,
	} {
		if got := testenv.Must(exam.Schools.Floats(name))[0]; !(math.Abs(got-want) < 1e-12) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	if lost := testenv.Must(exam.Funnel.Table().Floats("left out")); !slices.Equal(lost, []float64{2, 2, 2, 2, 2, 2, 0, 2, 2}) {
		t.Errorf("funnel\n%v", exam.Funnel.Table())
	}
	if want := (enem.Counts{Year: 2018, Candidates: 12, SchoolsBefore: 5, StudentsBefore: 11, Schools: 2, Students: 4, Teachers: 2}); exam.Years[0] != want {
		t.Errorf("counts %+v", exam.Years[0])
	}
	if trained := testenv.Must(testenv.Must(exam.Schools.Filter(frame.Col("school").Is("3"))).Floats("trained for subject")); trained[0] != 0 {
		t.Errorf("a mathematician who teaches physics: %v", trained)
	}
}
