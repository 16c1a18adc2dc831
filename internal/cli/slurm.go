package cli

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"edmlab/data"
	"edmlab/internal/study"
	"edmlab/internal/unitenv"
)

// slurmFlags are the flags of `edmlab run` that concern a cluster.
type slurmFlags struct {
	wanted bool
	tasks  int
	extra  []string
	passed *pflag.FlagSet // these have sbatch's own names
	all    *pflag.FlagSet
}

func addSlurmFlags(command *cobra.Command) *slurmFlags {
	f := &slurmFlags{passed: pflag.NewFlagSet("", pflag.ContinueOnError), all: pflag.NewFlagSet("", pflag.ContinueOnError)}
	f.passed.String("partition", "", "with --slurm: the partition's `NAME`")
	f.passed.String("account", "", "with --slurm: the `NAME` of the account to charge")
	f.passed.String("time", "", "with --slurm: each job's time `LIMIT`, such as 2:00:00")
	f.passed.String("mem", "", "with --slurm: each job's memory `SIZE`, such as 4G")
	f.passed.String("cpus-per-task", "", "with --slurm: `N` cores for each job")
	f.all.AddFlagSet(f.passed)
	f.all.IntVar(&f.tasks, "tasks", 16, "with --slurm: cut the work into `N` tasks")
	f.all.StringArrayVar(&f.extra, "sbatch", nil, "with --slurm: another `OPTION` for sbatch, as in --sbatch=--qos=long")
	command.Flags().AddFlagSet(f.all)
	command.Flags().BoolVar(&f.wanted, "slurm", false, "submit the notebook's grid or scan to Slurm, as a job array")
	return f
}

func given(set *pflag.FlagSet) (options []string) {
	set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			options = append(options, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return options
}

// check keeps work that was meant for the nodes off the login node.
func (f *slurmFlags) check(notebooks []string) error {
	switch options := given(f.all); {
	case !f.wanted && options != nil:
		return fmt.Errorf("%s has a meaning only with --slurm", options[0])
	case f.wanted && len(notebooks) != 1:
		return errors.New("--slurm takes one notebook, as in: edmlab run academic-success --slurm")
	case f.tasks < 1:
		return errors.New("--tasks must be 1 or more")
	}
	for _, option := range f.extra {
		if !strings.HasPrefix(option, "-") {
			return fmt.Errorf("--sbatch takes one whole option, as in --sbatch=--qos=long, and not %q", option)
		}
	}
	return nil
}

func (f *slurmFlags) submit(command *cobra.Command, job *study.Job, out string) error {
	ctx, stop := interruptible(command)
	defer stop()
	if err := study.Check(out, []*study.Job{job}); err != nil {
		return err
	}
	return job.Submit(ctx, study.Request{Out: out, Data: data.Dir(), Tasks: f.tasks, Sbatch: append(given(f.passed), f.extra...), Say: command.OutOrStdout()})
}

// slurmStepCommand is what the jobs run.
func slurmStepCommand(app App) *cobra.Command {
	return &cobra.Command{
		Use: study.StepCommand + " FOLDER STEP", Hidden: true, Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			ctx, stop := interruptible(command)
			defer stop()
			// Only the output folder is known to be shared, so the records go there.
			cluster, err := study.OpenCluster(args[0])
			if err := errors.Join(err, os.Unsetenv(unitenv.Folder)); err != nil {
				return err
			}
			switch args[1] {
			case study.CompileStep:
				return cluster.Compile(ctx, app.Library)
			case study.TaskStep:
				task, err := strconv.Atoi(os.Getenv("SLURM_ARRAY_TASK_ID"))
				if err != nil {
					return errors.New("this step runs only as a task of a job array")
				}
				return cluster.Task(ctx, task)
			case study.GatherStep:
				result, err := cluster.Gather(ctx)
				if err == nil {
					fmt.Fprintln(command.OutOrStdout(), strings.Join(append([]string{"The results are written."}, result.Remarks()...), "\n  "))
				}
				return err
			}
			return fmt.Errorf("there is no step %q", args[1])
		},
	}
}
