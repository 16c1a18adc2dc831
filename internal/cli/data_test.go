package cli

import (
	"archive/zip"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"edmlab/data"
	"edmlab/internal/checksum"
)

const marks = "id,mark\n1,7\n"

func marksServer(t *testing.T) *httptest.Server {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	member, _ := archive.Create("inner.csv")
	_, _ = member.Write([]byte(marks))
	_ = archive.Close()
	pages := map[string]string{"/plain": marks, "/zip": zipped.String(), "/altered": "id,mark\n1,9\n", "/longer": marks + "2,8\n"}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if page, ok := pages[r.URL.Path]; ok {
			_, _ = w.Write([]byte(page))
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func getMarks(t *testing.T, dir, url, member string) (printed string, err error) {
	var out bytes.Buffer
	command := &cobra.Command{}
	command.SetOut(&out)
	file := data.File{Name: "marks.csv", Bytes: int64(len(marks)), SHA256: checksum.Of([]byte(marks)), URL: url, Member: member}
	err = getSets(t.Context(), command, []data.Set{{Name: "set", Credit: "A school", Files: []data.File{file}}}, dir)
	return out.String(), err
}

func TestGetChecksAndCredits(t *testing.T) {
	server := marksServer(t)
	for page, member := range map[string]string{"/plain": "", "/zip": "inner.csv"} {
		dir := t.TempDir()
		printed, err := getMarks(t, dir, server.URL+page, member)
		content, _ := os.ReadFile(filepath.Join(dir, "set", "marks.csv"))
		if err != nil || string(content) != marks || !strings.Contains(printed, "A school") {
			t.Errorf("%s: %v, %q, %q", page, err, content, printed)
		}
		if _, err := getMarks(t, dir, server.URL+"/gone", ""); err != nil {
			t.Errorf("a file that is present was fetched again: %v", err)
		}
	}
}

func TestAFailedGetKeepsNothingAndSaysWhatToDo(t *testing.T) {
	server, stopped := marksServer(t), marksServer(t)
	stopped.Close()
	for url, want := range map[string]string{
		server.URL + "/altered": "checksum", server.URL + "/longer": "checksum", server.URL + "/gone": "404", stopped.URL: "offline",
	} {
		dir := t.TempDir()
		_, err := getMarks(t, dir, url, "")
		left, _ := os.ReadDir(dir)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), filepath.Join(dir, "set", "marks.csv")) || len(left) > 0 {
			t.Errorf("%s: %v; left %v", url, err, left)
		}
	}
}

func TestGetLeavesAChangedFileAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "set", "marks.csv")
	if err := createNew(path, []byte("mine")); err != nil {
		t.Fatal(err)
	}
	_, err := getMarks(t, dir, marksServer(t).URL+"/plain", "")
	if content, _ := os.ReadFile(path); err == nil || string(content) != "mine" {
		t.Errorf("%v, %q", err, content)
	}
}
