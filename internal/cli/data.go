package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"edmlab/data"
	"edmlab/internal/download"
)

func dataCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "data",
		Short: "List and download the public data sets, or see how a file of yours is read",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(
		dataListCommand(),
		dataGetCommand(),
		dataShowCommand(),
	)
	return command
}

func dataListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the public data sets, with their credits and whether they are here",
		Example: "  edmlab data list",
		Args:    cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) {
			out := command.OutOrStdout()
			for _, set := range data.Catalogue() {
				var size int64
				for _, file := range set.Files {
					size += file.Bytes
				}
				fmt.Fprintf(out, "%s (%.1f MB, %s)\n  %s\n  %s\n  Licence: %s\n",
					set.Name, float64(size)/1e6, download.StateOfSet(set, data.Dir()), set.About, set.Credit, set.Licence)
			}
			fmt.Fprintf(out, "\nThey are kept in %s; EDMLAB_DATA names another folder.\n", data.Dir())
		},
	}
}

func dataGetCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "get [NAME...]",
		Short: "Download public data sets; all of them if none is named",
		Long: `Download public data sets; all of them if none is named.

Each file is checked against its checksum. One that is already here is left
alone. If a download fails, the message says where to put the file by hand.`,
		Example: "  edmlab data get\n  edmlab data get oulad",
		RunE: func(command *cobra.Command, names []string) error {
			sets := data.Catalogue()
			if len(names) > 0 {
				sets = make([]data.Set, len(names))
			}
			for i, name := range names {
				var err error
				if sets[i], err = data.Lookup(name); err != nil {
					return err
				}
			}
			ctx, stop := interruptible(command)
			defer stop()
			return getSets(ctx, command, sets, data.Dir())
		},
	}
	for _, set := range data.Catalogue() {
		command.ValidArgs = append(command.ValidArgs, cobra.CompletionWithDesc(set.Name, set.About))
	}
	return command
}

func getSets(ctx context.Context, command *cobra.Command, sets []data.Set, dir string) error {
	if dir == "" {
		return errors.New("this account has no cache folder: set EDMLAB_DATA to a folder for the data sets")
	}
	var failures []error
	for _, set := range sets {
		earlier := len(failures)
		for _, file := range set.Files {
			if err := getFile(ctx, command, file, filepath.Join(dir, set.Name, file.Name)); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", set.Name, err))
			}
		}
		if len(failures) == earlier {
			fmt.Fprintf(command.OutOrStdout(), "%s is in %s\n  Credit: %s. Licence: %s.\n", set.Name, filepath.Join(dir, set.Name), set.Credit, set.Licence)
		}
	}
	return errors.Join(failures...)
}

func getFile(ctx context.Context, command *cobra.Command, file data.File, path string) error {
	switch download.StateOf(file, path) {
	case download.Present:
		return nil
	case download.Changed:
		return fmt.Errorf("%s does not match the catalogue's checksum, and was left alone: move or delete it to get a fresh copy", path)
	}
	size := file.Bytes
	if file.Member != "" {
		size = -1 // the archive's size is not known
	}
	bar := progressbar.NewOptions64(size, progressbar.OptionSetWriter(command.ErrOrStderr()), progressbar.OptionSetVisibility(isTerminal(command.ErrOrStderr())),
		progressbar.OptionSetDescription(file.Name), progressbar.OptionShowBytes(true), progressbar.OptionClearOnFinish())
	defer bar.Close()
	return download.Get(ctx, file, path, bar)
}
