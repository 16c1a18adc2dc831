package build

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"edmlab/kernelext/proc"
)

func Example() {
	ctx := context.Background()
	scratch, err := proc.NewScratch()
	if err != nil {
		log.Fatal(err)
	}
	defer scratch.Close()
	module, err := New(scratch, Checkout("."), os.Environ())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(module.Find(ctx, "rand", []string{"IntN"}), module.Find(ctx, "tree", []string{"CART"}), module.Load(ctx, []string{"fmt"}))
	program, err := module.Build(ctx, `package main; import "fmt"; func main() { fmt.Print(6 * 7) }`, true)
	if err != nil {
		log.Fatal(err)
	}
	answer, _ := exec.Command(program).Output()
	fmt.Printf("%s\n", answer)
	// Output:
	// math/rand/v2 edmlab/pkg/learn/tree <nil>
	// 42
}

func TestFindDownloaded(t *testing.T) {
	cache := t.TempDir()
	file := &fstest.MapFile{Data: []byte("package grade\nfunc Curve() {}")}
	if err := os.CopyFS(cache, fstest.MapFS{"example.org/!ana/marks@v1.2.0/grade/grade.go": file}); err != nil {
		t.Fatal(err)
	}
	found, wrong := findDownloaded(cache, "grade", []string{"Curve"}), findDownloaded(cache, "grade", []string{"Curve", "Other"})
	if found != "example.org/Ana/marks/grade" || wrong != "" {
		t.Errorf("found %q and %q", found, wrong)
	}
}

func TestOnlyALongBuildShowsProgress(t *testing.T) {
	var shown []string
	p := &progress{report: func(text string) { shown = append(shown, text) }, started: time.Now().Add(time.Hour)}
	_, _ = io.WriteString(p, "unicode\nma")
	p.finish()
	p.started = time.Now().Add(-time.Hour)
	_, _ = io.WriteString(p, "th\ngo: downloading a.b/c v1.0.0\ngo: a fault\n")
	if want := []string{"compiling package 2, only this once", "downloading a.b/c v1.0.0"}; !slices.Equal(shown, want) {
		t.Errorf("showed %q", shown)
	}
	if p.others.String() != "go: a fault\n" {
		t.Errorf("kept %q", &p.others)
	}
}
