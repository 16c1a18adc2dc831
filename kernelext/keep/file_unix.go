//go:build unix

package keep

import (
	"fmt"
	"os"
	"reflect"
	"syscall"
)

// identity tells a file from another that was moved into its place, or copied
// over it with its time preserved.
func identity(info os.FileInfo) string {
	status := info.Sys().(*syscall.Stat_t)
	// Systems differ in what they call the time of the last change of status.
	changed := reflect.ValueOf(*status).FieldByNameFunc(func(name string) bool { return name == "Ctim" || name == "Ctimespec" })
	return fmt.Sprint(status.Ino, changed)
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
