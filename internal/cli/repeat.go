package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"edmlab/data"
	"edmlab/internal/study"
)

func repeatCommand(app App) *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "repeat RUN.json",
		Short: "Repeat an earlier run and say what differs",
		Long: `Repeat an earlier run and say what differs.

The notebook runs again with the recorded parameters and data. Versions, inputs,
tables, figures, claims and cell outputs are then compared with the record. The
exit status is 1 if a result differs. Nothing is written unless --out is given.`,
		Example: "  edmlab repeat out/dropout-survival/run.json\n  edmlab repeat out/edukas --out again",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx, stop := interruptible(command)
			defer stop()
			earlier, err := study.Recall(app.Shelf, args[0], data.Dir())
			if err != nil {
				return err
			}
			result, err := execute(ctx, command, earlier.Job, study.Options{Library: app.Library, Data: earlier.Data})
			if err != nil {
				return fmt.Errorf("%s: %w", earlier.Job.Name, err)
			}
			circumstances, results := earlier.Compare(result)
			printList(command, "Since that run:", circumstances)
			printList(command, "Results that differ:", results)
			if out != "" {
				err = result.Save(out)
			}
			if len(results) > 0 {
				return errors.Join(fmt.Errorf("%s did not give the same results", earlier.Job.Name), err)
			}
			fmt.Fprintf(command.OutOrStdout(), "%s gave the same results: every table, figure, claim and cell output.\n", earlier.Job.Name)
			return err
		},
	}
	command.Flags().StringVarP(&out, "out", "o", "", "also write the new results to `DIR`")
	return command
}

func printList(command *cobra.Command, heading string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintln(command.OutOrStdout(), heading)
	}
	for _, line := range lines {
		fmt.Fprintln(command.OutOrStdout(), " ", line)
	}
}
