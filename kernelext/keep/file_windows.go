package keep

import (
	"os"
	"strconv"
	"syscall"
)

// identity tells a file from another that was moved into its place.
func identity(info os.FileInfo) string {
	return strconv.FormatInt(info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds(), 10)
}

// mapFile returns a file's bytes, which may be changed without changing the file.
func mapFile(name string) ([]byte, error) { return os.ReadFile(name) }
