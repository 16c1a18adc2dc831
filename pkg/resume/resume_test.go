package resume

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"edmlab/internal/testenv"
	"edmlab/internal/unitenv"
	"edmlab/pkg/frame"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func keysFor(n int) (keys []string) {
	for i := range n {
		keys = append(keys, testenv.Must(Key("square", i)))
	}
	return keys
}

// squares returns the squares below n, and the units that had to be done.
func squares(store Store, n int) (results, did []int, err error) {
	results, err = Each(store, keysFor(n), func(i int) (int, error) {
		did = append(did, i)
		return i * i, nil
	})
	return results, did, err
}

func TestADamagedRecordIsRedone(t *testing.T) {
	store := Store{Dir: t.TempDir()}
	want, _, _ := squares(store, 4)
	path := func(i int) string { return folder{dir: store.Dir}.path(keysFor(4)[i]) }
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.IntRange(0, 3).Draw(t, "unit")
		record := testenv.Must(os.ReadFile(path(unit)))
		at := rapid.IntRange(0, len(record)-1).Draw(t, "byte")
		switch rapid.SampledFrom([]string{"cut", "flipped", "longer", "another's"}).Draw(t, "damage") {
		case "cut":
			record = record[:at]
		case "flipped":
			record[at] ^= 1
		case "longer":
			record = append(record, 0)
		default:
			record = testenv.Must(os.ReadFile(path((unit + 1) % 4)))
		}
		check(os.WriteFile(path(unit), record, 0o600))
		if got, did, err := squares(store, 4); err != nil || !slices.Equal(got, want) || !slices.Equal(did, []int{unit}) {
			t.Fatalf("got %v after doing %v: %v", got, did, err)
		}
	})
}

func TestAFullDiskKeepsWhatIsDone(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has /dev/full")
	}
	store, keys := Store{Dir: t.TempDir()}, keysFor(4)
	_, err := Each(store, keys, func(i int) (int, error) {
		if i == 2 {
			check(os.Symlink("/dev/full", folder{dir: store.Dir}.path(keys[i])))
		}
		return i * i, nil
	})
	if err == nil || !strings.Contains(err.Error(), "no space left on device; make room") {
		t.Fatal(err)
	}
	if got, did, err := squares(store, 4); err != nil || !slices.Equal(got, []int{0, 1, 4, 9}) || !slices.Equal(did, []int{2, 3}) {
		t.Errorf("got %v after doing %v: %v", got, did, err)
	}
}

func TestTheCacheHoldsOnlyUnfinishedWorkForItsOwner(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv(unitenv.Folder, "")
	f, keys := testenv.Must(Store{}.open()), keysFor(3)
	old := f.path("old")
	check(os.WriteFile(old, nil, 0o600))
	check(os.Chtimes(old, time.Time{}, time.Now().Add(-abandoned-time.Hour)))
	_, err := Run(Store{}, keys, func(_ []int, done func(int, int) error) error { return done(1, 1) })
	if err == nil || !strings.Contains(err.Error(), "unit 1 was given no result") {
		t.Fatal(err)
	}
	for _, path := range []string{f.dir, f.path(keys[1])} {
		if mode := testenv.Must(os.Stat(path)).Mode(); runtime.GOOS != "windows" && mode&0o077 != 0 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
	if _, did, err := squares(Store{}, 3); err != nil || !slices.Equal(did, []int{0, 2}) {
		t.Errorf("did %v: %v", did, err)
	}
	if left := testenv.Must(os.ReadDir(f.dir)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestTasksShareEveryUnitOnce(t *testing.T) {
	for _, tasks := range []int{1, 3, 7, 12} {
		store := Store{Dir: t.TempDir()}
		var all []int
		for index := range tasks {
			share := unitenv.Share{Index: index, Of: tasks}
			t.Setenv(unitenv.Task, share.String())
			_, did, err := squares(store, 7)
			if _, absent := os.Stat(share.Receipt(store.Dir)); !errors.Is(err, errShareDone) || absent != nil || len(did) > (7+tasks-1)/tasks {
				t.Fatalf("task %v did %v: %v, %v", share, did, err, absent)
			}
			all = append(all, did...)
		}
		t.Setenv(unitenv.Task, "")
		if got, did, err := squares(store, 7); err != nil || did != nil || got[6] != 36 || !slices.Equal(all, []int{0, 1, 2, 3, 4, 5, 6}) {
			t.Errorf("%d tasks did %v, leaving %v: %v", tasks, all, did, err)
		}
	}
}

func TestKeysFollowFilesAndCode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "year.csv")
	key := func(content string, changed int64, libraries string) string {
		check(os.WriteFile(path, []byte(content), 0o600))
		check(os.Chtimes(path, time.Time{}, time.Unix(changed, 0)))
		t.Setenv(unitenv.Libraries, libraries)
		return testenv.Must(Key(testenv.Must(Stamp(path))))
	}
	first := key("a,b", 1, "v1")
	t.Setenv(unitenv.Cells, "edited")
	if key("a,b", 1, "v1") != first || slices.Contains([]string{key("a,c", 1, "v1"), key("a,b", 2, "v1"), key("a,b", 1, "v2")}, first) {
		t.Error("a key must change with the content, the time and the libraries, and with nothing else")
	}
	if _, err := Key(func() {}); err == nil {
		t.Error("a function made a key")
	}
	if _, err := Each(Store{Dir: t.TempDir()}, []string{"../2016"}, func(int) (int, error) { return 0, nil }); err == nil {
		t.Error("a path was taken for a key")
	}
}

func TestFramesAreResults(t *testing.T) {
	want := frame.Table("Means", frame.Numbers("mean", []float64{0.1, 2}), frame.Categories("school", []string{"b", "a"}))
	got := testenv.Must(Each(Store{Dir: t.TempDir()}, keysFor(1), func(int) (*frame.Frame, error) { return want, nil }))
	if got[0].String() != want.String() {
		t.Errorf("got\n%v", got[0])
	}
}
