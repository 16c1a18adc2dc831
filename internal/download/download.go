// Package download fetches the public data sets. It is the only part of edmlab
// that opens a connection to another machine.
package download

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"edmlab/data"
	"edmlab/internal/atomicfile"
	"edmlab/internal/checksum"
)

const (
	// largestZIP bounds an archive, whose own size the catalogue does not give.
	largestZIP = 64 << 20
	// patience is how long a server may stay silent.
	patience = 30 * time.Second
)

// State says whether a file is in place.
type State string

// The states of a file.
const (
	Present State = "present"
	Absent  State = "absent"
	Changed State = "changed" // a file of that name has other content
)

// StateOf compares the file at path with the catalogue's checksum.
func StateOf(file data.File, path string) State {
	sum, err := checksum.File(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Absent
	case sum == file.SHA256:
		return Present
	}
	return Changed
}

// StateOfSet is Present if all of a set's files in dir are, and Changed if any is.
func StateOfSet(set data.Set, dir string) State {
	state := Present
	for _, file := range set.Files {
		if s := StateOf(file, filepath.Join(dir, set.Name, file.Name)); s != Present && state != Changed {
			state = s
		}
	}
	return state
}

// Get downloads an absent file to path, copying what arrives to progress. The
// file appears only once its checksum is right. The error says how to fetch it by hand.
func Get(ctx context.Context, file data.File, path string, progress io.Writer) error {
	content, err := fetch(ctx, file, progress)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		what := "it"
		if file.Member != "" {
			what = "its member " + file.Member
		}
		return fmt.Errorf("%s: %w\n  By hand: download %s\n  and save %s as %s", file.Name, err, file.URL, what, path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, 0o666, content)
}

func fetch(ctx context.Context, file data.File, progress io.Writer) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() { cancel(errors.New("the server stopped answering")) })
	defer silence.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, file.URL, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s; is this machine offline? (%w)", request.URL.Host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	limit := file.Bytes + 1
	if file.Member != "" {
		limit = largestZIP
	}
	content, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, limit), io.MultiWriter(progress, watchdog{silence})))
	if err == nil && file.Member != "" {
		content, err = member(content, file)
	}
	if err == nil && checksum.Of(content) != file.SHA256 {
		err = errors.New("what arrived does not match the catalogue's checksum, and was not kept")
	}
	return content, err
}

// watchdog restarts its timer whenever bytes arrive.
type watchdog struct{ timer *time.Timer }

func (w watchdog) Write(p []byte) (int, error) {
	w.timer.Reset(patience)
	return len(p), nil
}

func member(archive []byte, file data.File) ([]byte, error) {
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, err
	}
	content, err := reader.Open(file.Member)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(io.LimitReader(content, file.Bytes+1))
}
