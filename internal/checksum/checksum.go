// Package checksum gives SHA-256 sums in hexadecimal.
package checksum

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
)

// Of returns the sum of content.
func Of(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// File is Of for a file of any size.
func File(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}
