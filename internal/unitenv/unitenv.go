// Package unitenv holds what package resume agrees on with the kernel and with
// `edmlab run`, which reach it through the environment of a cell.
package unitenv

import (
	"fmt"
	"path/filepath"
)

// The environment variables.
const (
	// Folder holds the folder of records.
	Folder = "EDMLAB_RESUME"
	// Libraries holds a digest of the packages that a cell's program imports.
	Libraries = "EDMLAB_LIBRARIES"
	// Cells holds a digest of the notebook's own code in that program.
	Cells = "EDMLAB_CELLS"
	// Task holds a Share: the process is to do that part of the work, and stop.
	Task = "EDMLAB_TASK"
)

// Mark is in the path of every file of records, so that the kernel does not
// take them for inputs of the value that is being computed.
const Mark = "edmlab-resume"

// A Share is one of several nearly equal runs of neighbouring units.
type Share struct{ Index, Of int } // Index counts from 0

// ParseShare reads what String wrote.
func ParseShare(text string) (s Share, err error) {
	if _, err := fmt.Sscanf(text, "%d/%d", &s.Index, &s.Of); err != nil || s.Index < 0 || s.Index >= s.Of {
		return s, fmt.Errorf("%s is %q, and not a task such as 0/4", Task, text)
	}
	return s, nil
}

func (s Share) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Of) }

// Holds reports whether the share has unit i of n.
func (s Share) Holds(i, n int) bool { return i*s.Of/n == s.Index }

// Receipt is the file that shows that all the share's units are recorded.
func (s Share) Receipt(folder string) string {
	return filepath.Join(folder, fmt.Sprintf("task-%d-of-%d.%s", s.Index, s.Of, Mark))
}
