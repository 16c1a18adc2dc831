package data_test

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing"

	"edmlab/data"
	"edmlab/data/papers"
	"edmlab/internal/checksum"
	"edmlab/internal/testenv"
)

func ExamplePrinted() {
	promoted, _ := data.Printed("spain-analogy", "table-03-promoted")
	fmt.Println(promoted.Head(2))
	// Output:
	// school_year  promoted_pct
	// 2011–2012           56.91
	// 2012–2013           57.38
}

func TestEveryPrintedTableLoads(t *testing.T) {
	names, _ := fs.Glob(papers.Files, "*/printed/*.csv")
	for _, name := range names {
		paper, _, _ := strings.Cut(name, "/")
		if d, err := data.Printed(paper, path.Base(name)); err != nil || d.Len() == 0 {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := data.Printed("edukas", "table-7"); len(names) == 0 || err == nil || !strings.Contains(err.Error(), "table-07-attributes") {
		t.Errorf("%d tables; %v", len(names), err)
	}
}

func TestPublicSetsAreCredited(t *testing.T) {
	if label := data.Public("oulad").Label; !strings.Contains(label, "Kuzilek") || !strings.Contains(label, "CC BY 4.0") {
		t.Error(label)
	}
	t.Setenv("EDMLAB_DATA", t.TempDir())
	if path, ok := data.Find("oulad", "courses.csv"); ok {
		t.Error("found", path)
	}
}

func TestCatalogueMatchesThePublicFiles(t *testing.T) {
	for _, set := range data.Catalogue() {
		for _, file := range set.Files {
			if sum, err := checksum.File(testenv.Data(t, set.Name, file.Name)); err != nil || sum != file.SHA256 {
				t.Errorf("%s/%s: %s, %v", set.Name, file.Name, sum, err)
			}
		}
	}
}
