package cells

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/internal/fixture"
)

func TestPackedFilesPastACapAreRefusedEarly(t *testing.T) {
	var lines strings.Builder
	for i := range 200_000 {
		fmt.Fprintln(&lines, i*i)
	}
	text, tooLarge := lines.String(), errors.New("too large")
	size := int64(len(text))
	for name, packed := range map[string][]byte{
		"gzip":              fixture.Gzipped(text),
		"gzip in two parts": append(fixture.Gzipped(text[:size-9]), fixture.Gzipped(text[size-9:])...),
		"ZIP":               fixture.Zipped("a.csv", text),
	} {
		source := testenv.Must(Find("a", bytes.NewReader(packed), int64(len(packed)), ""))[0]
		unpack := func(most int64) (int64, error) {
			r, err := source.Capped(most, tooLarge).Open()
			if err != nil {
				return 0, err
			}
			defer r.Close()
			return io.Copy(io.Discard, r)
		}
		if got, err := unpack(size); got != size || err != nil {
			t.Errorf("%s at the cap: %d bytes, %v", name, got, err)
		}
		if _, err := unpack(size - 1); !errors.Is(err, tooLarge) {
			t.Errorf("%s a byte past the cap: %v", name, err)
		}
		if got, err := unpack(size / 2); got > size/8 || !errors.Is(err, tooLarge) {
			t.Errorf("%s of twice the cap: %d bytes, %v", name, got, err)
		}
	}
}
