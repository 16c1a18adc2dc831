package notebooks_test

import (
	"os"
	"strings"
	"testing"

	"edmlab/internal/course"
	"edmlab/internal/nbtest"
	"edmlab/kernelext/session"
)

func TestEverySolutionPassesAndEveryBlankFails(t *testing.T) {
	lessons, err := course.Lessons(os.DirFS("course"))
	if err != nil {
		t.Fatal(err)
	}
	for _, lesson := range lessons {
		key := course.NewKey(lesson)
		t.Run(key.Name, func(t *testing.T) {
			t.Parallel()
			if err := key.Prove(t.Context(), session.Options{}); err != nil {
				t.Error(err)
			}
			blank := nbtest.Run(t, "course/"+key.Name).Text()
			exercises := strings.Count(blank, "✗ Exercise")
			if exercises < 4 || strings.Count(blank, "Not answered yet") != exercises || strings.Contains(blank, "✓") {
				t.Errorf("the student's copy should have four or more exercises, all unanswered:\n%s", blank)
			}
		})
	}
}
