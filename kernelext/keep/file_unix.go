//go:build unix

package keep

import (
	"os"
	"strconv"
	"syscall"
)

// identity tells a file from another that was moved into its place.
func identity(info os.FileInfo) string {
	return strconv.FormatUint(uint64(info.Sys().(*syscall.Stat_t).Ino), 10) //nolint:unconvert // its type varies
}
