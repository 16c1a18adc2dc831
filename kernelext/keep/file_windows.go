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
