package learn

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"edmlab/internal/atomicfile"
	"edmlab/pkg/internal/plain"
)

// A saved model is the signature, the format's version as one byte, the model,
// and the SHA-256 sum of all three.
const (
	signature     = "edmlab model\n"
	formatVersion = 1
)

func init() { Register(&Chain{}, &constant{}, Transforms{}, Unchanged{}) }

// Register makes the concrete types of the examples fit to be saved. A package
// calls it from init for each [Model] and [Transform] that it returns, and for
// any other type that they hold behind an interface. They must be plain data: no
// functions or channels. Unexported fields are saved, unless tagged `save:"-"`.
func Register(examples ...any) {
	for _, example := range examples {
		plain.Register(example)
	}
}

// Encode writes a model, or a fitted pipeline, for [Decode] to read on any
// machine. Equal models give equal bytes. Some models hold training rows (support
// vectors, an imputer's neighbours), so guard the bytes as you do the data.
func Encode(w io.Writer, model Model) error {
	if model == nil {
		return errors.New("there is no model to save")
	}
	body, err := plain.Marshal(model)
	if err != nil {
		return fmt.Errorf("the model cannot be saved: %w", err)
	}
	saved := slices.Concat([]byte(signature), []byte{formatVersion}, body)
	sum := sha256.Sum256(saved)
	_, err = w.Write(append(saved, sum[:]...))
	return err
}

// Decode reads a model that predicts exactly as the one encoded did. The
// program must import the packages whose models and steps it is made of.
func Decode(r io.Reader) (Model, error) {
	head := make([]byte, len(signature)+1)
	if _, err := io.ReadFull(r, head); err != nil || !bytes.HasPrefix(head, []byte(signature)) {
		return nil, errors.Join(errors.New("this is not a model saved by edmlab"), err)
	}
	if version := head[len(signature)]; version != formatVersion {
		return nil, fmt.Errorf("the model is in format %d and this edmlab reads format %d: fit and save it again", version, formatVersion)
	}
	saved, err := io.ReadAll(io.MultiReader(bytes.NewReader(head), r))
	if err != nil {
		return nil, err
	}
	end := len(saved) - sha256.Size
	if end < len(head) || sha256.Sum256(saved[:end]) != [sha256.Size]byte(saved[end:]) {
		return nil, errors.New("the model is damaged or cut short: copy it again, or fit and save it again")
	}
	value, err := plain.Unmarshal(saved[len(head):end])
	if err != nil {
		return nil, fmt.Errorf("the model cannot be read: %w", err)
	}
	model, ok := value.(Model)
	if !ok {
		return nil, fmt.Errorf("a %T was saved, which is not a model", value)
	}
	return model, nil
}

// Save writes a model to a file that only its owner can read. If it fails, an
// earlier file at path is left whole.
func Save(path string, model Model) error {
	if err := atomicfile.Write(path, 0o600, func(w io.Writer) error { return Encode(w, model) }); err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return nil
}

// Load reads a file that [Save] wrote.
func Load(path string) (Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	model, err := Decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}
