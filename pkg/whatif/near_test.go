package whatif

import (
	"fmt"
	"strings"
	"testing"

	"edmlab/pkg/frame"
)

func TestAnUnknownNameListsTheNearOnes(t *testing.T) {
	courses, campuses := make([]string, 201), make([]string, 201)
	for i := range courses {
		courses[i], campuses[i] = fmt.Sprint("course ", i%39), []string{"North", "South"}[i%2]
		if i%39 == 0 {
			courses[i] = "Nursing"
		}
	}
	courses[200] = "Nursery" // of one student, so not to be named
	d := frame.Table("", frame.Categories("degree", courses), frame.Categories("campus", campuses))
	for text, want := range map[string]string{
		"degre=Nursing":                    `nearest names are "degree"`,
		"degree=Nursing & campis=North":    `nearest names are "campus"`,
		"degree=Nursing where camps=North": `nearest names are "campus"`,
		"campus=Nort":                      `"North"`,
		"degree=Nursin":                    `nearest values are "Nursing"`,
		"campus=North where degree=Nursin": `nearest values are "Nursing"`,
	} {
		if _, err := parse(text, d); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "Nursery") {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
