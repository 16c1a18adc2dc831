package study

import (
	"errors"
	"os"
	"path/filepath"

	"edmlab/internal/unitenv"
)

// Unfinished is the private folder, within the output folder, where a job
// records its units of work until its results are saved.
type Unfinished string

// Unfinished makes the job's folder of records in out, if it is not there.
func (j *Job) Unfinished(out string) (Unfinished, error) {
	dir := filepath.Join(absolute(out), "."+unitenv.Mark, j.Name)
	return Unfinished(dir), os.MkdirAll(dir, 0o700)
}

// Close deletes the records if the job's results have been saved, and the
// folder if it is empty. It reports whether any records remain.
func (u Unfinished) Close(saved bool) (remain bool) {
	if saved {
		_ = os.RemoveAll(string(u)) // what is left does no harm, and is reported
	}
	err := os.Remove(string(u))
	_ = os.Remove(filepath.Dir(string(u))) // fails while other jobs have records
	return err != nil && !errors.Is(err, os.ErrNotExist)
}
