// Package slurm calls Slurm's own commands: sbatch, squeue and scontrol.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func call(ctx context.Context, program string, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, program, args...).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && ctx.Err() == nil {
		return "", fmt.Errorf("%s failed: %s", program, strings.TrimSpace(string(exit.Stderr)))
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s is not on PATH: run this on a login node of the cluster", program)
	}
	return string(out), errors.Join(ctx.Err(), err)
}

// Submit calls sbatch, and returns the number of the job.
func Submit(ctx context.Context, args ...string) (job string, err error) {
	out, err := call(ctx, "sbatch", append([]string{"--parsable"}, args...)...)
	if err != nil {
		return "", err
	}
	// A site may print notices first, and a federation adds the cluster's name.
	match := regexp.MustCompile(`(?m)^(\d+)(;.*)?$`).FindStringSubmatch(out)
	if match == nil {
		return "", fmt.Errorf("sbatch gave no job number: %q", out)
	}
	return match[1], nil
}

// ArrayLimit returns the most tasks that an array numbered from 0 may have at this site.
func ArrayLimit(ctx context.Context) (int, error) {
	config, err := call(ctx, "scontrol", "show", "config")
	if err != nil {
		return 0, err
	}
	var limits []int
	for _, match := range regexp.MustCompile(`(?i)\b(?:MaxArraySize|max_array_tasks) *= *(\d+)`).FindAllStringSubmatch(config, -1) {
		limit, _ := strconv.Atoi(match[1]) // it is digits
		limits = append(limits, limit)
	}
	if limits == nil || slices.Min(limits) == 0 {
		return 0, errors.New("this cluster takes no job arrays: submit `edmlab run`, without --slurm, as one job")
	}
	return slices.Min(limits), nil
}

// Indexes writes ascending task numbers as sbatch's --array takes them, such as 0-3,7.
func Indexes(tasks []int) string {
	var runs []string
	for first := 0; first < len(tasks); {
		last := first
		for last+1 < len(tasks) && tasks[last+1] == tasks[last]+1 {
			last++
		}
		run := strconv.Itoa(tasks[first])
		if last > first {
			run += "-" + strconv.Itoa(tasks[last])
		}
		runs, first = append(runs, run), last+1
	}
	return strings.Join(runs, ",")
}

// A State is one of the job state codes of squeue's manual, written in full.
type State string

// Ended reports whether a job in this state will run no more.
func (s State) Ended() bool {
	return slices.Contains([]State{"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT"}, s)
}

// Queue holds the states of jobs by their number, which for a task of an array
// is such as 41_3. Slurm forgets a job some minutes after it has ended.
type Queue map[string]State

// Mine returns the user's jobs.
func Mine(ctx context.Context) (Queue, error) {
	out, err := call(ctx, "squeue", "--me", "--all", "--array", "--states=all", "--noheader", "--format=%i %T")
	queue := Queue{}
	for line := range strings.Lines(out) {
		job, state, _ := strings.Cut(strings.TrimSpace(line), " ")
		queue[job] = State(state)
	}
	return queue, err
}

// Live counts the tasks of an array, or the one job, that have not ended.
func (q Queue) Live(job string) (count int) {
	for id, state := range q {
		if array, _, _ := strings.Cut(id, "_"); array == job && !state.Ended() {
			count++
		}
	}
	return count
}
