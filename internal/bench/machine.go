package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strconv"
)

// procField returns a field of a file in Linux's /proc, or "" elsewhere.
func procField(path, pattern string) string {
	text, _ := os.ReadFile(path)
	if match := regexp.MustCompile(pattern).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}

// peakMB returns the most memory that this process has held, or 0 if unknown.
func peakMB() float64 {
	kilobytes, _ := strconv.ParseFloat(procField("/proc/self/status", `VmHWM:\s*(\d+)`), 64)
	return kilobytes / 1024
}

func hardware() string {
	return fmt.Sprintf("%d cores of %s, %s/%s, %s", runtime.GOMAXPROCS(0),
		procField("/proc/cpuinfo", `model name\s*: (.*)`), runtime.GOOS, runtime.GOARCH, runtime.Version())
}
