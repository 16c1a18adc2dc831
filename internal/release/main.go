// Command release builds the archives of a release, and their checksums.
//
//	go run ./internal/release [-out dist] [linux/amd64 ...]
//
// The same commit and Go version give the same bytes on any machine.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"edmlab/internal/checksum"
	"edmlab/internal/version"
	"edmlab/kernelext/build"
)

func main() {
	out := flag.String("out", "dist", "the folder for the archives")
	flag.Parse()
	platforms := flag.Args()
	if len(platforms) == 0 {
		platforms = []string{"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64"}
	}
	if err := release(build.Checkout("."), *out, platforms); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func release(root, out string, platforms []string) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		system, processor, _ := strings.Cut(platform, "/")
		members, err := gather(root, system, processor)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		name, pack := fmt.Sprintf("edmlab-%s-%s-%s.tar.gz", version.Release, system, processor), packTar
		if system == "windows" {
			name, pack = strings.TrimSuffix(name, ".tar.gz")+".zip", packZip
		}
		archive, err := pack(members)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%s  %s\n", checksum.Of(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o666)
}

// gather builds the program and returns what its archive holds.
func gather(root, system, processor string) ([]member, error) {
	goTool := func(args ...string) (string, error) {
		command := exec.Command("go", args...)
		command.Dir, command.Stderr = root, os.Stderr
		// Whatever could change the code that is generated is fixed here.
		command.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-trimpath", "GOWORK=off")
		text, err := command.Output()
		return string(text), err
	}
	scratch, err := os.MkdirTemp("", "edmlab-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	program := filepath.Join(scratch, "edmlab")
	if system == "windows" {
		program += ".exe"
	}
	if _, err := goTool("build", "-ldflags=-s -w -buildid=", "-o", program, "."); err != nil {
		return nil, err
	}
	modules, err := goTool("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}{{end}}{{end}}", ".")
	if err != nil {
		return nil, err
	}
	notices, err := licences(modules)
	if err != nil {
		return nil, err
	}
	members := []member{{"THIRD-PARTY-LICENCES.txt", 0o644, notices}}
	for _, path := range []string{filepath.Join(root, "LICENSE"), filepath.Join(root, "README.md"), program} {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		members = append(members, member{filepath.Base(path), 0o644, content})
	}
	members[len(members)-1].mode = 0o755
	return members, nil
}

// licences joins the licence files of modules, given as lines of path, tab and folder.
func licences(modules string) ([]byte, error) {
	dirs := map[string]string{}
	for line := range strings.Lines(modules) {
		if path, dir, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			dirs[path] = dir
		}
	}
	var all bytes.Buffer
	for _, path := range slices.Sorted(maps.Keys(dirs)) {
		entries, err := os.ReadDir(dirs[path])
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := strings.ToUpper(entry.Name())
			if entry.IsDir() || !strings.HasPrefix(name, "LICEN") && !strings.HasPrefix(name, "COPYING") && !strings.HasPrefix(name, "NOTICE") {
				continue
			}
			text, err := os.ReadFile(filepath.Join(dirs[path], entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&all, "==== %s: %s\n\n%s\n\n", path, entry.Name(), text)
		}
	}
	return all.Bytes(), nil
}
