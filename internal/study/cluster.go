package study

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"edmlab/internal/atomicfile"
	"edmlab/internal/checksum"
	"edmlab/internal/slurm"
	"edmlab/internal/unitenv"
	"edmlab/kernelext/build"
	"edmlab/kernelext/notebook"
)

// clusterTag marks the cell whose units the tasks of an array share.
const clusterTag = "cluster"

// The files in a Cluster's folder, beside the logs.
const (
	planFile    = "plan.json"
	programsDir = "programs"
	planVersion = 1
)

// Cluster is a job laid out in a shared folder, for the tasks of a Slurm array
// and the job that gathers them. The folder holds all that they run.
type Cluster struct {
	Dir  string
	plan clusterPlan
}

// clusterPlan is the content of plan.json. Its folders are absolute.
type clusterPlan struct {
	Version int
	Work    clusterWork

	// What has become of the work.
	Signature     string // of Work, its input files and its code
	Array, Gather string // the latest jobs
	Finished      bool
}

type clusterWork struct {
	Notebook             notebookRecord
	Cells                json.RawMessage // the notebook, with its parameters set
	Directory, Data, Out string
	Tasks                int
}

// OpenCluster reads the folder that Submit made.
func OpenCluster(dir string) (*Cluster, error) {
	c := &Cluster{Dir: dir}
	text, err := os.ReadFile(filepath.Join(dir, planFile))
	if err != nil {
		return c, err
	}
	if json.Unmarshal(text, &c.plan) != nil || c.plan.Version != planVersion {
		return c, fmt.Errorf("%s is damaged or from another version of edmlab: cancel its jobs and delete it", dir)
	}
	return c, nil
}

// save replaces the plan in one step, as running tasks may be reading it.
func (c *Cluster) save() error {
	text, err := json.Marshal(c.plan)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(c.Dir, planFile), 0o600, text)
}

func (c *Cluster) bundle(sealed bool) build.Bundle {
	return build.Bundle{Dir: filepath.Join(c.Dir, programsDir), Sealed: sealed}
}

// job returns the planned job, and the options with which a node runs it.
func (c *Cluster) job() (*Job, Options, error) {
	work := c.plan.Work
	job, err := (&Job{path: work.Notebook.Path, shipped: work.Notebook.Shipped, dir: work.Directory}).parse(work.Cells)
	if err != nil {
		return nil, Options{}, err
	}
	job.sum = work.Notebook.SHA256
	units, err := job.Unfinished(work.Out)
	return job, Options{Data: work.Data, Units: units, bundle: c.bundle(true)}, err
}

func (c *Cluster) share(task int) unitenv.Share {
	return unitenv.Share{Index: task, Of: c.plan.Work.Tasks}
}

// Task does one task's share of the units. It runs the tagged cell, and of the
// others only what computes the variables that it uses.
func (c *Cluster) Task(ctx context.Context, task int) error {
	job, options, err := c.job()
	if err != nil {
		return err
	}
	options.task = c.share(task).String()
	options.skip = func(cell notebook.Cell) bool { return !cell.Tagged(clusterTag) }
	_, err = job.Run(ctx, options)
	if isFile(c.share(task).Receipt(string(options.Units))) {
		return nil
	}
	if err == nil {
		return fmt.Errorf("with these parameters, the cell tagged %q has no grid or scan to share: run without --slurm", clusterTag)
	}
	return err
}

// Gather runs the whole notebook on the recorded units and saves its results,
// unless some tasks have not finished: then its error lists them.
func (c *Cluster) Gather(ctx context.Context) (*Result, error) {
	job, options, err := c.job()
	if err != nil {
		return nil, err
	}
	if left := c.unfinished(options.Units); len(left) > 0 {
		queue, _ := slurm.Mine(ctx) // a node may lack squeue, and the logs say much the same
		return nil, fmt.Errorf("%s\nGive the same command again to rerun only these", c.account(left, queue))
	}
	result, err := job.Run(ctx, options)
	if err == nil {
		err = result.Save(c.plan.Work.Out)
	}
	if err != nil {
		return nil, err
	}
	options.Units.Close(true)
	return result, c.finish()
}

func (c *Cluster) finish() error {
	_ = os.RemoveAll(c.bundle(true).Dir) // on NFS the running program lingers
	c.plan.Finished = true
	return c.save()
}

func (c *Cluster) unfinished(units Unfinished) (tasks []int) {
	for task := range c.plan.Work.Tasks {
		if !isFile(c.share(task).Receipt(string(units))) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// account says how each of some tasks of the latest array ended.
func (c *Cluster) account(tasks []int, queue slurm.Queue) string {
	const mostListed = 20
	text := fmt.Sprintf("%d of %d tasks did not finish (%s); their logs are in %s", len(tasks), c.plan.Work.Tasks, slurm.Indexes(tasks), c.Dir)
	for _, task := range tasks[:min(len(tasks), mostListed)] {
		id := fmt.Sprintf("%s_%d", c.plan.Array, task)
		log, _ := os.ReadFile(filepath.Join(c.Dir, "task-"+id+".log")) // one that never started has none
		first, _, _ := strings.Cut(strings.TrimSpace(string(log)), "\n")
		facts := slices.DeleteFunc([]string{id, string(queue[id]), first}, func(fact string) bool { return fact == "" })
		text += "\n  " + strings.Join(facts, "  ")
	}
	return text
}

// signature changes when the tasks' finished shares no longer stand.
func (c *Cluster) signature(job *Job) (string, error) {
	work, workErr := json.Marshal(c.plan.Work)
	code, codeErr := os.ReadFile(c.bundle(true).Contents())
	parameters, err := job.Notebook.Parameters()
	if err := errors.Join(workErr, codeErr, err); err != nil {
		return "", err
	}
	facts := append(work, code...)
	for _, p := range parameters {
		if value := strings.Join(p.Values, ""); namesFile(p, value, job.dir) {
			facts = append(facts, stamps(from(job.dir, value), c.plan.Work.Out)...)
		}
	}
	return checksum.Of(facts), nil
}

// stamps lists the size and time of a file, or of each file at any depth in a
// folder. It passes over the folders that a run writes: out, and edmlab's own.
func stamps(path, out string) (text string) {
	stamp := func(name string) {
		if info, err := os.Stat(name); err == nil && !info.IsDir() {
			text += fmt.Sprintln(name, info.Size(), info.ModTime().UnixNano())
		}
	}
	stamp(path)
	_ = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error { // a file has nothing to walk
		if err != nil || name == "." {
			return err
		}
		name = filepath.Join(path, name)
		if entry.IsDir() && (absolute(name) == absolute(out) || strings.HasPrefix(strings.TrimPrefix(entry.Name(), "."), "edmlab-") || filepath.Ext(name) == ".slurm") {
			return fs.SkipDir
		}
		stamp(name)
		return nil
	})
	return text
}
