package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime/pprof"
	"slices"

	"edmlab/pkg/frame"
)

type settings struct {
	tasks              []task
	sizes              []size
	json, peers, write bool
	profile            string
	// inside is the workspace of the one task that a child process times.
	inside string
}

func main() {
	s := parseFlags()
	run := s.compareAll
	if s.inside != "" {
		run = s.timeOurs
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseFlags() settings {
	s := settings{sizes: []size{small, large}}
	flag.Func("task", "time only this task; may be repeated", func(name string) error {
		var names []string
		for _, t := range tasks {
			names = append(names, t.name)
		}
		at, err := frame.Find("task", names, name)
		if err == nil {
			s.tasks = append(s.tasks, tasks[at])
		}
		return err
	})
	flag.Func("size", "time only size S or L", func(name string) error {
		if !slices.Contains(s.sizes, size(name)) {
			return errors.New("the sizes are S and L")
		}
		s.sizes = []size{size(name)}
		return nil
	})
	flag.BoolVar(&s.json, "json", false, "print one JSON object a line")
	flag.BoolVar(&s.peers, "peers", true, "time the peers too")
	flag.BoolVar(&s.write, "write", false, "put the results in "+performancePage+"; a full run with peers always does")
	flag.StringVar(&s.profile, "cpuprofile", "", "write our side's CPU profile to this file")
	flag.StringVar(&s.inside, "inside", "", "used by the bench itself")
	flag.Parse()
	if s.tasks == nil {
		s.tasks = tasks
		s.write = s.write || len(s.sizes) == 2 && s.peers && !s.json
	}
	return s
}

func (s settings) timeOurs() error {
	if s.profile != "" {
		file, err := os.Create(s.profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	result, err := s.tasks[0].time(workspace{s.sizes[0], s.inside})
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}

func (s settings) compareAll() error {
	var results []comparison
	var failures []error
	for _, t := range s.tasks {
		for _, at := range s.sizes {
			if _, has := t.targets[at]; !has {
				continue
			}
			result, err := s.compare(t, at)
			if err != nil {
				failures = append(failures, fmt.Errorf("%s %s: %w", t.name, at, err))
				continue
			}
			results = append(results, result)
			if !s.json {
				fmt.Println(result)
			} else if err := json.NewEncoder(os.Stdout).Encode(result.record()); err != nil {
				return err
			}
		}
	}
	if s.write {
		failures = append(failures, writePage(results))
	}
	return errors.Join(failures...)
}

func (s settings) compare(t task, at size) (comparison, error) {
	result := comparison{task: t, size: at}
	dir, err := os.MkdirTemp("", "edmlab-bench-")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(dir)
	self, err := os.Executable()
	if err != nil {
		return result, err
	}
	result.ours, err = reportedBy(exec.Command(self, "-task", t.name, "-size", string(at), "-inside", dir, "-cpuprofile", s.profile))
	if err != nil || !s.peers {
		return result, err
	}
	for _, p := range t.peers {
		if p.only != "" && p.only != at {
			continue
		}
		theirs, err := p.time(workspace{at, dir})
		switch {
		case errors.Is(err, errMissing):
			result.missing = append(result.missing, p.name)
		case err != nil:
			return result, err
		default:
			result.peers = append(result.peers, peerTiming{p.name, theirs})
		}
	}
	return result, nil
}
