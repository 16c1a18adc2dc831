// Package delegate lets a notebook's cell, which is linked afresh at every run,
// leave the heavy file formats to the edmlab program.
package delegate

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// Command is the hidden edmlab command that does the jobs.
const Command = "serve-format"

// The jobs. Tables travel as gobs.
const (
	ReadParquet  = "read-parquet"
	WriteParquet = "write-parquet"
	WriteXLSX    = "write-xlsx"
)

// Run has the program named by EDMLAB_EXE do a job, and hands its output to read.
func Run(job string, arguments []string, in io.Reader, read func(io.Reader) error) error {
	program := os.Getenv("EDMLAB_EXE")
	if program == "" {
		return errors.New("this program was built with the tag leancell, so EDMLAB_EXE must name the edmlab program")
	}
	var complaint strings.Builder
	command := exec.Command(program, append([]string{Command, job}, arguments...)...)
	command.Stdin, command.Stderr = in, &complaint
	out, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	readErr := read(out)
	if readErr != nil {
		_ = command.Process.Kill() // it may have ended already
	}
	err = command.Wait()
	switch {
	case err != nil && complaint.Len() > 0:
		return errors.New(strings.TrimPrefix(strings.TrimSpace(complaint.String()), "edmlab: "))
	case err != nil && readErr == nil:
		return fmt.Errorf("%s: %w", program, err)
	}
	return readErr
}

// Write sends a value to a job and copies the file that it makes to w.
func Write(job string, w io.Writer, value any) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		return err
	}
	return Run(job, nil, &encoded, func(file io.Reader) error {
		_, err := io.Copy(w, file)
		return err
	})
}
