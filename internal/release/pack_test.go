package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"testing"
)

func TestArchivesKeepModesAndForgetTheTime(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	members := []member{{"edmlab", 0o755, []byte("program")}}

	packed, err := packTar(members)
	check(err)
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	check(err)
	header, err := tar.NewReader(unzipped).Next()
	check(err)

	packed, err = packZip(members)
	check(err)
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	check(err)

	for _, info := range []fs.FileInfo{header.FileInfo(), archive.File[0].FileInfo()} {
		if info.Mode() != 0o755 || info.Size() != 7 || info.ModTime().UTC().Year() != 2000 {
			t.Errorf("%v, %d bytes, %v", info.Mode(), info.Size(), info.ModTime())
		}
	}
}
