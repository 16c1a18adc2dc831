package notebooks_test

import (
	"os"
	"path"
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
		name := strings.TrimSuffix(path.Base(lesson.Path), ".ipynb")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if err := course.NewKey(name, lesson.Notebook).Prove(t.Context(), session.Options{}); err != nil {
				t.Error(err)
			}
			blank := nbtest.Run(t, "course/"+name).Text()
			exercises := strings.Count(blank, "✗ Exercise")
			if exercises < 4 || strings.Count(blank, "Not answered yet") != exercises || strings.Contains(blank, "✓") {
				t.Errorf("the student's copy should have four or more exercises, all unanswered:\n%s", blank)
			}
		})
	}
}
