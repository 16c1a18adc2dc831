package resume

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"slices"

	"edmlab/internal/unitenv"
)

// errShareDone ends the notebook in a task of a job array.
var errShareDone = errors.New("this task has done its share of the work")

// boxed lets a result be a nil pointer, which gob takes only as a field.
type boxed[T any] struct{ Value T }

// Each returns the result of every unit, in the order of keys. It calls do, one
// unit at a time, for those that have no record, and stops at the first error.
func Each[T any](store Store, keys []string, do func(i int) (T, error)) ([]T, error) {
	return Run(store, keys, func(todo []int, done func(int, T) error) error {
		for _, i := range todo {
			result, err := do(i)
			if err == nil {
				err = done(i, result)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Nothing takes the place of [Each] when the work turns out to be done already.
// It lets a task of a job array end as finished; pass its error up unchanged.
func Nothing() error {
	if os.Getenv(unitenv.Task) == "" {
		return nil
	}
	_, err := Each[bool](Store{}, nil, nil)
	return err
}

// Run is [Each] for units that share work or run in parallel. It calls do once,
// with the places in keys of the units that have no record, in order. do hands
// each result to done, from any goroutine, and returns the first error of either.
func Run[T any](store Store, keys []string, do func(todo []int, done func(i int, result T) error) error) ([]T, error) {
	f, err := store.open()
	if err != nil {
		return nil, err
	}
	task := os.Getenv(unitenv.Task)
	share, err := unitenv.ParseShare(cmp.Or(task, "0/1"))
	if err != nil {
		return nil, err
	}
	results, finished := make([]T, len(keys)), make([]bool, len(keys))
	accept := func(i int, encoded []byte) error {
		var result boxed[T]
		err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&result)
		results[i], finished[i] = result.Value, err == nil
		return err
	}
	var todo []int
	for i, key := range keys {
		if err := checkKey(key); err != nil {
			return nil, err
		}
		if !share.Holds(i, len(keys)) {
			continue
		}
		if encoded, whole := f.read(key); !whole || accept(i, encoded) != nil {
			todo = append(todo, i)
		}
	}
	err = do(slices.Clone(todo), func(i int, result T) error {
		var encoded bytes.Buffer
		if err := gob.NewEncoder(&encoded).Encode(&boxed[T]{result}); err != nil {
			return fmt.Errorf("the result of unit %d cannot be recorded: %w", i+1, err)
		}
		return errors.Join(accept(i, encoded.Bytes()), f.write(keys[i], encoded.Bytes()))
	})
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(todo, func(i int) bool { return !finished[i] }); at >= 0 {
		return nil, fmt.Errorf("unit %d was given no result", todo[at]+1)
	}
	if task != "" {
		return nil, cmp.Or(cannotRecord(os.WriteFile(share.Receipt(f.dir), nil, 0o600)), errShareDone)
	}
	if f.passing {
		for _, key := range keys {
			_ = f.remove(key) // one that stays is swept later, and is no reason to lose the results
		}
	}
	return results, nil
}
