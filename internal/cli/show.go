package cli

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"edmlab/pkg/profile"
	"edmlab/pkg/tabfile"
)

func dataShowCommand() *cobra.Command {
	var options tabfile.Options
	var asCSV bool
	command := &cobra.Command{
		Use:   "show FILE",
		Short: "Show how a file is understood: each column's kind, gaps, values and suspicions",
		Long: `Show how a file is understood: each column's kind, gaps, values and suspicions.

It reads CSV and TSV (also gzipped or in a ZIP), XLSX, Parquet and ARFF, just as
the notebooks do. --sheet, --dates, --decimal, --missing, --text and --header
are the notebooks' parameters of the same names.`,
		Example: "  edmlab data show alumnos.xlsx --sheet 2024\n  edmlab data show notas.csv --missing NP --dates day-first --csv",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			d, err := tabfile.Read(arguments[0], options)
			if err != nil {
				return err
			}
			if !asCSV {
				_, err := fmt.Fprintln(command.OutOrStdout(), withoutControls(strings.TrimSpace(profile.Of(d).String())))
				return err
			}
			for _, note := range d.Notes() {
				fmt.Fprintln(command.ErrOrStderr(), note)
			}
			return tabfile.WriteCSV(command.OutOrStdout(), d)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&asCSV, "csv", false, "print the table as plain UTF-8 CSV, with the notes on standard error")
	flags.StringVar(&options.Sheet, "sheet", "", "the workbook's sheet, or the file in a ZIP")
	flags.StringVar(&options.Dates, "dates", "", "day-first or month-first, for dates like 03/04/2021")
	flags.StringVar(&options.Decimal, "decimal", "", "point or comma, for numbers like 1.234")
	flags.StringSliceVar(&options.Missing, "missing", nil, "more cells that mean \"no value\", such as NP,-99")
	flags.StringSliceVar(&options.Text, "text", nil, "columns to keep as written")
	flags.IntVar(&options.Header, "header", 0, "the line or row that holds the column names (default: found)")
	return command
}

// withoutControls stops a cell's escape codes from steering the terminal.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// serveFormatCommand reads and writes the heavy formats for notebook cells.
func serveFormatCommand() *cobra.Command {
	return &cobra.Command{
		Use:                tabfile.ServeCommand + " JOB [COLUMN...]",
		Hidden:             true,
		DisableFlagParsing: true,
		Args:               cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			return tabfile.Serve(arguments[0], arguments[1:], command.InOrStdin(), command.OutOrStdout())
		},
	}
}
