package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"edmlab/internal/study"
	"edmlab/kernelext/notebook"
)

func listCommand(app App) *cobra.Command {
	return &cobra.Command{
		Use:               "list [NOTEBOOK]",
		Short:             "List the shipped notebooks, or one notebook's parameters",
		Example:           "  edmlab list\n  edmlab list dropout-survival",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeNotebooks(app),
		RunE: func(command *cobra.Command, names []string) error {
			out := columns(command.OutOrStdout())
			defer out.Flush()
			if len(names) == 1 {
				parameters, err := parametersOf(app, names[0])
				fmt.Fprint(out, describeParameters(parameters))
				return err
			}
			for _, name := range study.ShortNames(app.Shelf) {
				job, err := study.Load(app.Shelf, name)
				if err != nil {
					return err
				}
				fmt.Fprintf(out, "%s\t%s\n", name, job.Notebook.Title())
			}
			return nil
		},
	}
}

func columns(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func parametersOf(app App, name string) ([]notebook.Parameter, error) {
	job, err := study.Load(app.Shelf, name)
	if err != nil {
		return nil, err
	}
	return job.Notebook.Parameters()
}

func describeParameters(parameters []notebook.Parameter) string {
	var text strings.Builder
	for _, p := range parameters {
		fmt.Fprintf(&text, "%s=%s\t%s\t%s\n", p.Name, strings.Join(p.Values, ","), p.Type, p.Help)
	}
	return text.String()
}

func completeNotebooks(app App) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		var names []string
		for _, name := range study.ShortNames(app.Shelf) {
			if strings.HasPrefix(name, typed) {
				names = append(names, name)
			}
		}
		if names == nil {
			return []string{"ipynb"}, cobra.ShellCompDirectiveFilterFileExt
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

func completeParameters(app App) cobra.CompletionFunc {
	return func(_ *cobra.Command, names []string, typed string) ([]string, cobra.ShellCompDirective) {
		if strings.Contains(typed, "=") {
			return nil, cobra.ShellCompDirectiveDefault
		}
		var choices []string
		for _, name := range names {
			parameters, _ := parametersOf(app, name) // a notebook that cannot be read offers nothing
			for _, p := range parameters {
				choices = append(choices, cobra.CompletionWithDesc(p.Name+"=", p.Help))
			}
		}
		return choices, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
	}
}
