package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestImportsRunOneWay(t *testing.T) {
	rules := []struct{ why, packages, forbidden string }{
		{"the library knows no paper and no kernel", `^edmlab/pkg/`, `^edmlab/(data|kernelext|internal/(cli|study|report|record)$)`},
		{"the kernel knows no statistics", `^edmlab/kernelext/`, `^(edmlab/pkg/|gonum\.org/)`},
		{"the data know no kernel", `^edmlab/data`, `^edmlab/kernelext/`},
		{"every cell links these, so they stand on the standard library", `^edmlab/kernelext/(nb|keep|exercise)$`, `^[^/]+\.`},
		{"heavy readers slow every cell that links them", `^edmlab/pkg/(frame|chart|stats|learn|eval|regress|survival|panel)`, `excelize|parquet-go`},
		{"only data get opens a connection", `^edmlab/(pkg|data)`, `^edmlab/internal/download$`},
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules {
		packages, forbidden, checked := regexp.MustCompile(rule.packages), regexp.MustCompile(rule.forbidden), 0
		for line := range strings.Lines(string(listing)) {
			paths := strings.Fields(line)
			if !packages.MatchString(paths[0]) {
				continue
			}
			checked++
			for _, dependency := range paths[1:] {
				if forbidden.MatchString(dependency) {
					t.Errorf("%s depends on %s, but %s", paths[0], dependency, rule.why)
				}
			}
		}
		if checked == 0 {
			t.Errorf("no package matches %s", rule.packages)
		}
	}
}
