package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheckFailsUntilOutputsAreRenewed(t *testing.T) {
	book := func(source string) string {
		return `{"nbformat": 4, "cells": [{"cell_type": "code", "source": "%%\n` + source + `"}]}`
	}
	dir := t.TempDir()
	paper := filepath.Join(dir, "01-sum.ipynb")
	if err := os.WriteFile(paper, []byte(book("fmt.Println(6 * 7)")), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := refreshAll(t.Context(), dir, nil, true); err == nil || !strings.Contains(err.Error(), "stale") {
		t.Errorf("before: %v", err)
	}
	if err := errors.Join(refreshAll(t.Context(), dir, []string{"sum"}, false), refreshAll(t.Context(), dir, nil, true)); err != nil {
		t.Errorf("after: %v", err)
	}
	if text, _ := os.ReadFile(paper); !strings.Contains(string(text), `"42\n"`) {
		t.Errorf("%s", text)
	}
}
