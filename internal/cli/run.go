package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"edmlab/data"
	"edmlab/internal/study"
)

func runCommand(app App) *cobra.Command {
	var arguments []string
	var file, out string
	var cluster *slurmFlags
	command := &cobra.Command{
		Use:   "run [NOTEBOOK...]",
		Short: "Execute notebooks and write their reports, tables and figures",
		Long: `Execute notebooks and write their reports, tables and figures.

NOTEBOOK is an .ipynb file or the short name of a shipped notebook; none means
the five papers. "edmlab list" gives the names, and "edmlab list NOTEBOOK" the
parameters. A run that fails or is interrupted leaves earlier results whole, and
no file that edmlab did not write is ever replaced.`,
		Example: `  edmlab run
  edmlab run dropout-survival -p seed=7 --out seed-7
  edmlab run dropout-survival -p file=cohort.xlsx -p duration=terms -p status=state -p dropout=left,expelled
  edmlab run my-study.ipynb --params my-study.toml
  edmlab run academic-success -p repeats=10 --slurm --tasks 50 --time 30`,
		ValidArgsFunction: completeNotebooks(app),
		RunE: func(command *cobra.Command, names []string) error {
			if err := cluster.check(names); err != nil {
				return err
			}
			settings, err := study.ParseSettings(arguments)
			if err != nil {
				return err
			}
			if file != "" {
				stored, err := study.ReadSettings(file)
				if err != nil {
					return err
				}
				settings = append(stored, settings...)
			}
			jobs, err := study.Plan(app.Shelf, names, settings)
			if err != nil {
				return err
			}
			if cluster.wanted {
				return cluster.submit(command, jobs[0], out)
			}
			return runJobs(command, app, jobs, out)
		},
	}
	command.Flags().StringArrayVarP(&arguments, "param", "p", nil, "set a parameter, as `NAME=VALUE`; a list is comma-separated")
	command.Flags().StringVar(&file, "params", "", "read parameters from a TOML `FILE`; -p overrides it")
	command.Flags().StringVarP(&out, "out", "o", "out", "write the results to `DIR`")
	cluster = addSlurmFlags(command)
	cobra.CheckErr(errors.Join(
		command.RegisterFlagCompletionFunc("param", completeParameters(app)),
		command.MarkFlagFilename("params", "toml"),
		command.MarkFlagDirname("out"),
	))
	return command
}

// runJobs carries on past a notebook that fails, so that one does not cost the others.
func runJobs(command *cobra.Command, app App, jobs []*study.Job, out string) error {
	ctx, stop := interruptible(command)
	defer stop()
	if err := study.Check(out, jobs); err != nil {
		return err
	}
	if _, err := os.Stat(data.Dir()); err != nil && os.Getenv("EDMLAB_DATA") != "" {
		command.PrintErrf("edmlab: EDMLAB_DATA names %s, which is not there, so no public data set will be found\n", data.Dir())
	}
	var failures []error
	for _, job := range jobs {
		started := time.Now()
		units, err := job.Unfinished(out)
		if err != nil {
			return err
		}
		result, err := execute(ctx, command, job, study.Options{Library: app.Library, Data: data.Dir(), Units: units})
		if err == nil {
			err = result.Save(out)
		}
		if units.Close(err == nil) && err != nil {
			command.PrintErrf("edmlab: the finished part of %s is kept, and the same command goes on from there\n", job.Name)
		}
		if errors.Is(err, context.Canceled) {
			return err
		} else if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", job.Name, err))
			continue
		}
		fmt.Fprintf(command.OutOrStdout(), "%s (%.1f s)\n", filepath.Join(out, job.Name, study.ReportFile), time.Since(started).Seconds())
		for _, line := range result.Remarks() {
			fmt.Fprintln(command.OutOrStdout(), " ", line)
		}
	}
	if len(failures) < len(jobs) {
		fmt.Fprintln(command.OutOrStdout(), "Open", filepath.Join(out, study.IndexFile))
	}
	return errors.Join(failures...)
}

func execute(ctx context.Context, command *cobra.Command, job *study.Job, options study.Options) (*study.Result, error) {
	update, stop := showProgress(command.ErrOrStderr(), job.Name)
	defer stop()
	options.Progress = update
	return job.Run(ctx, options)
}
