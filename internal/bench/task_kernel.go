package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"time"
)

const (
	notebookCells = 20
	plotImports   = `import ("math"; "edmlab/kernelext/nb"; "edmlab/pkg/chart")`
	modelImports  = `import ("edmlab/data/simulate"; "edmlab/kernelext/nb"; "edmlab/pkg/learn/forest")`
	trainModel    = `var model = nb.Must(forest.Forest{Trees: 500}.Fit(simulate.Students(150_000, 1), "Target"))`
)

func init() {
	goBuild := func(times int, head string, body func() string) []peer {
		return []peer{timedHere("go build and run", func(w workspace) (work, error) { return buildAndRun(w, times, head, body) })}
	}
	for _, t := range []struct {
		task
		target float64
	}{
		{task{name: "cell", work: "a warm cell that draws a plot, through Jupyter's client",
			peers: goBuild(1, plotImports, drawPlot), prepare: plotCells(1, 0)}, 2},
		{task{name: "notebook", work: "20 such cells through edmlab run",
			peers: goBuild(notebookCells, plotImports, drawPlot), prepare: prepareNotebook}, 5},
		{task{name: "run-all", work: "20 such cells queued at once, through Jupyter's client",
			peers: goBuild(notebookCells, plotImports, drawPlot), prepare: plotCells(notebookCells, 0)}, 5},
		{task{name: "late-cell", work: "a plot after 200 cells that each add a function and a variable",
			peers: []peer{timedHere("the same after 4 cells", plotCells(1, 4))}, prepare: plotCells(1, 200)}, 0.67},
		{task{name: "kept", work: "score 100 rows with an earlier cell's forest: 500 trees, 150,000 rows",
			peers: goBuild(1, modelImports+"\n"+trainModel, useModel), prepare: prepareKept}, 12.5},
		{task{name: "complete", work: "complete a table's method, warm",
			peers: []peer{timedHere("ipykernel and pandas", completePython)}, prepare: completeGo}, 1},
	} {
		t.targets = map[size]float64{small: t.target}
		register(t.task)
	}
}

// timedHere is a peer whose work is written in Go.
func timedHere(name string, prepare func(workspace) (work, error)) peer {
	return peer{name: name, measure: func(w workspace) (timing, error) {
		result, err := task{prepare: prepare}.time(w)
		return timing{Milliseconds: result.Milliseconds}, err
	}}
}

// drawPlot and useModel return new code each time, which no cache has seen.
func drawPlot() string {
	return fmt.Sprintf(`x, y := make([]float64, 200), make([]float64, 200)
for i := range x {
	x[i], y[i] = float64(i), math.Exp(-float64(i)/%g)
}
nb.Show(chart.New("Still enrolled", "Week", "Share", chart.Line{X: x, Y: y}))`, 50+rand.Float64())
}

func useModel() string {
	return fmt.Sprintf("nb.Show(nb.Must(model.Predict(simulate.Students(100, %d))) != nil)", rand.Uint32())
}

func plots(n int) []string {
	cells := make([]string, n)
	for i := range cells {
		cells[i] = "%%\n" + drawPlot()
	}
	return cells
}

func buildAndRun(w workspace, times int, head string, body func() string) (work, error) {
	once := func() error {
		source, program := w.path("main.go"), w.path("main.exe")
		if err := os.WriteFile(source, fmt.Appendf(nil, "package main\n%s\nfunc main() {\n%s\n}\n", head, body()), 0o600); err != nil {
			return err
		}
		return runAll(exec.Command("go", "build", "-o", program, source), exec.Command(program))
	}
	return work{run: func() (err error) {
		for i := 0; i < times && err == nil; i++ {
			err = once()
		}
		return err
	}}, once()
}

// plotCells times some plots at once, in a kernel that has run a number of other cells.
func plotCells(cells, earlier int) func(workspace) (work, error) {
	return func(w workspace) (work, error) {
		before := []string{plotImports, plots(1)[0]}
		for i := range earlier {
			before = append(before, fmt.Sprintf("func f%d() int { return %[1]d }\nv%[1]d := f%[1]d()", i))
		}
		k, err := startOurKernel(w, before...)
		return work{measure: func() (time.Duration, error) { return k.execute(plots(cells)...) }, finish: k.close}, err
	}
}

func prepareNotebook(w workspace) (work, error) {
	program, err := buildProgram(w)
	if err != nil {
		return work{}, err
	}
	job := work{
		reset: func() error {
			var cells []map[string]any
			for _, source := range append([]string{plotImports}, plots(notebookCells)...) {
				cells = append(cells, map[string]any{"cell_type": "code", "source": source})
			}
			text, _ := json.Marshal(map[string]any{"nbformat": 4, "nbformat_minor": 5, "cells": cells})
			return os.WriteFile(w.path("plots.ipynb"), text, 0o600)
		},
		measure: func() (time.Duration, error) {
			return work{run: func() error {
				return runAll(exec.Command(program, "run", w.path("plots.ipynb"), "--out", w.path("out")))
			}}.once()
		},
	}
	_, err = job.once()
	return job, err
}

func prepareKept(w workspace) (work, error) {
	k, err := startOurKernel(w, modelImports, trainModel)
	return work{measure: func() (time.Duration, error) { return k.execute(useModel()) }, finish: k.close}, err
}

func completeGo(w workspace) (work, error) {
	k, err := startOurKernel(w, "students := simulate.Students(100, 1)")
	if err != nil {
		return work{}, err
	}
	return completions(k, "students.De")
}

func completePython(w workspace) (work, error) {
	k, err := startKernel(w, "python3", "import pandas; students = pandas.DataFrame({'a': range(100)})")
	if err != nil {
		return work{}, errMissing
	}
	return completions(k, "students.de")
}

func completions(k *liveKernel, code string) (work, error) {
	job := work{finish: k.close, measure: func() (time.Duration, error) {
		return k.complete(fmt.Sprintf("n = %d\n%s", rand.Uint32(), code))
	}}
	_, err := job.once()
	return job, err
}
