package resume

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"edmlab/internal/checksum"
	"edmlab/internal/unitenv"
	"edmlab/pkg/internal/plain"
)

// Key returns a hexadecimal hash of the parts and of the version of the code.
// Parts are plain data: numbers, texts, slices, maps, structs, pointers and
// other keys, but no functions. Give a frame as its Columns, a file as its [Stamp].
//
// In a notebook the version covers the imported packages, so that editing a cell
// loses no work, and also the cells if a part has a type that they declare. In
// any other program it covers the whole executable.
func Key(parts ...any) (string, error) {
	identity, packages, err := plain.IdentityAndPackages(parts)
	if err != nil {
		return "", err
	}
	// Unlike os.Getenv, this does not make the digests inputs of a cell's value.
	version, inCell := syscall.Getenv(unitenv.Libraries)
	if !inCell {
		if version, err = executableSum(); err != nil {
			return "", fmt.Errorf("cannot tell the version of this program: %w", err)
		}
	} else if slices.Contains(packages, "main") {
		cells, _ := syscall.Getenv(unitenv.Cells)
		version += cells
	}
	return checksum.Of(append(identity, version...)), nil
}

var executableSum = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return checksum.File(path)
})

// Stamp stands for a file in a [Key], at the cost of reading very little of it.
// It covers the size, the time of the last change, and the first and last 64 KiB.
func Stamp(path string) (string, error) {
	const end = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	fmt.Fprintln(sum, info.Size(), info.ModTime().UnixNano())
	_, err = io.Copy(sum, io.MultiReader(io.NewSectionReader(file, 0, end), io.NewSectionReader(file, max(0, info.Size()-end), end)))
	return hex.EncodeToString(sum.Sum(nil)), err
}

func checkKey(key string) error {
	if len(key) != 2*sha256.Size || strings.Trim(key, "0123456789abcdef") != "" {
		return errors.New("a unit's key must come from resume.Key")
	}
	return nil
}
