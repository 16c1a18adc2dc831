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

// mapFile returns a file's bytes, which may be changed without changing the file.
func mapFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE)
}
