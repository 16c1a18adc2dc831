package study

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"edmlab/internal/slurm"
	"edmlab/kernelext/build"
	"edmlab/kernelext/notebook"
)

// StepCommand is the hidden edmlab command that takes a Cluster's folder and a step.
const StepCommand = "slurm-step"

// The steps.
const (
	CompileStep = "compile"
	TaskStep    = "task"
	GatherStep  = "gather"
)

// script takes the folder and the step as arguments, so that nothing needs quoting.
const script = `#!/bin/sh
export GOMAXPROCS="$SLURM_CPUS_ON_NODE"
exec "$1/` + programsDir + `/edmlab" ` + StepCommand + ` "$1" "$2"
`

// Request says how to send a job to Slurm.
type Request struct {
	Out, Data string
	Tasks     int       // lowered to the site's limit
	Sbatch    []string  // options for every job
	Say       io.Writer // hears what was done
}

// Submit sends the job's units to Slurm as an array, with a dependent job that
// gathers them. Given the same job again, it sends only the tasks that have not
// finished, and nothing while its jobs are still in the queue.
func (j *Job) Submit(ctx context.Context, r Request) error {
	if !slices.ContainsFunc(j.Notebook.Cells, func(cell notebook.Cell) bool { return cell.Tagged(clusterTag) }) {
		return fmt.Errorf("%s has no work to share among tasks: no cell is tagged %q", j.Name, clusterTag)
	}
	if strings.Contains(absolute(r.Out), `\`) {
		return errors.New("sbatch cannot write logs to a path with a backslash: choose another folder with --out")
	}
	limit, err := slurm.ArrayLimit(ctx)
	if err != nil {
		return err
	}
	queue, err := slurm.Mine(ctx)
	if err != nil {
		return err
	}
	c, err := OpenCluster(filepath.Join(absolute(r.Out), j.Name+".slurm"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if tasks := queue.Live(c.plan.Array); tasks+queue.Live(c.plan.Gather) > 0 {
		return fmt.Errorf("%s is still in the queue, with %d tasks to go: wait for it, or stop it with `scancel %s %s`", j.Name, tasks, c.plan.Array, c.plan.Gather)
	}
	if r.Tasks > limit {
		r.Tasks = limit
		fmt.Fprintf(r.Say, "This site allows %d tasks in an array, so the work is cut into %[1]d.\n", limit)
	}
	units, err := j.Unfinished(r.Out)
	if err != nil {
		return err
	}
	defer units.Close(false)
	same, err := c.layOut(ctx, j, r, units)
	if err != nil {
		return err
	}
	if same && c.plan.Finished {
		fmt.Fprintf(r.Say, "Job %s has finished this work: open %s\nTo do it again, delete %s\n", c.plan.Gather, filepath.Join(r.Out, IndexFile), c.Dir)
		return c.finish()
	}
	left := c.unfinished(units)
	if same && c.plan.Array != "" && len(left) > 0 {
		fmt.Fprintln(r.Say, c.account(left, queue))
	}
	return c.send(ctx, j.Name, left, r)
}

// layOut fills the folder, and reports whether it held the same work before.
func (c *Cluster) layOut(ctx context.Context, j *Job, r Request, units Unfinished) (same bool, err error) {
	cells, err := j.Notebook.Bytes()
	if err != nil {
		return false, err
	}
	earlier := *c
	c.plan.Version = planVersion
	c.plan.Work = clusterWork{notebookRecord{j.path, j.shipped, j.sum}, cells, j.dir, r.Data, absolute(r.Out), r.Tasks}
	if err := c.compile(ctx); err != nil {
		return false, err
	}
	if c.plan.Signature, err = c.signature(j); err != nil || c.plan.Signature == earlier.plan.Signature {
		return true, err
	}
	// Records stay: their keys say which of them still apply.
	for task := range max(earlier.plan.Work.Tasks, r.Tasks) {
		_ = os.Remove(earlier.share(task).Receipt(string(units))) // most are not there
		_ = os.Remove(c.share(task).Receipt(string(units)))
	}
	c.plan.Array, c.plan.Gather, c.plan.Finished = "", "", false
	return false, c.save()
}

// compile puts edmlab and the notebook's programs in the folder. It works in a
// process of its own, which numbers the declarations just as a node's will.
func (c *Cluster) compile(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	programs := c.bundle(false).Dir
	if err := errors.Join(os.RemoveAll(programs), os.MkdirAll(programs, 0o700)); err != nil {
		return err
	}
	err = errors.Join(c.save(), build.CopyFile(self, filepath.Join(programs, "edmlab")), os.WriteFile(filepath.Join(programs, "job.sh"), []byte(script), 0o700))
	if err != nil {
		return err
	}
	if out, err := exec.CommandContext(ctx, self, StepCommand, c.Dir, CompileStep).CombinedOutput(); err != nil {
		return errors.Join(ctx.Err(), fmt.Errorf("compiling for the nodes: %s (%w)", strings.TrimPrefix(strings.TrimSpace(string(out)), "edmlab: "), err))
	}
	return nil
}

// Compile builds the notebook's programs for the nodes, and runs none of them.
func (c *Cluster) Compile(ctx context.Context, library fs.FS) error {
	job, options, err := c.job()
	if err != nil {
		return err
	}
	options.Library, options.bundle, options.skip = library, c.bundle(false), func(notebook.Cell) bool { return true }
	_, err = job.Run(ctx, options)
	return err
}

func (c *Cluster) send(ctx context.Context, name string, tasks []int, r Request) error {
	submit := func(job *string, step string, options ...string) error {
		id, err := slurm.Submit(ctx, slices.Concat(
			[]string{"--job-name=" + name + "-" + step, "--nodes=1", "--ntasks=1"}, r.Sbatch, options,
			[]string{"--chdir=" + c.Dir, filepath.Join(c.bundle(true).Dir, "job.sh"), c.Dir, step})...)
		if err != nil {
			return err
		}
		*job = id
		return c.save()
	}
	logs := "--output=" + strings.ReplaceAll(c.Dir, "%", "%%")
	gathering := []string{logs + "/gather-%j.log"}
	if len(tasks) > 0 {
		if err := submit(&c.plan.Array, TaskStep, "--array="+slurm.Indexes(tasks), logs+"/task-%A_%a.log"); err != nil {
			return err
		}
		fmt.Fprintf(r.Say, "Array %s does tasks %s of %s.\n", c.plan.Array, slurm.Indexes(tasks), name)
		// With afterok, one failed task would leave this job waiting for ever, and nothing reported.
		gathering = append(gathering, "--dependency=afterany:"+c.plan.Array)
	}
	if err := submit(&c.plan.Gather, GatherStep, gathering...); err != nil {
		return fmt.Errorf("%w\nGive the same command again, once the tasks have ended, to gather them", err)
	}
	fmt.Fprintf(r.Say, "Job %s then writes the results to %s, or lists the tasks that failed in %s\n",
		c.plan.Gather, r.Out, filepath.Join(c.Dir, "gather-"+c.plan.Gather+".log"))
	return nil
}
