//go:build unix

package enem

import (
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"edmlab/data/simulate"
)

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkNational turns 40 million candidates into the panel. It writes a year
// (2 GB), times its preparation and deletes it.
func BenchmarkNational(b *testing.B) {
	const first, years, candidates = 2009, 11, 3_636_364
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	columns, err := readColumns("")
	check(err)
	dir, exam := b.TempDir(), simulate.NationalExam(candidates, 1)
	var spent time.Duration
	for b.Loop() {
		parts := make([]prepared, years)
		for i := range parts {
			b.StopTimer()
			check(os.RemoveAll(filepath.Join(dir, strconv.Itoa(first+i-1))))
			check(exam.WriteYear(dir, first+i))
			found, err := Folder{Dir: dir}.find(columns)
			check(err)
			b.StartTimer()
			before := processorTime(b)
			parts[i], err = found[0].scan(b.Context(), columns, paperLeast, func(float64) {})
			check(err)
			spent += processorTime(b) - before
		}
		before := processorTime(b)
		panel, err := stack(parts)
		check(err)
		check(panel.keep(b.TempDir(), nil, parts))
		spent += processorTime(b) - before
		b.ReportMetric(float64(panel.Schools.Len()), "school-years")
	}
	b.ReportMetric(spent.Seconds()/float64(b.N), "cpu-s/op")
}
