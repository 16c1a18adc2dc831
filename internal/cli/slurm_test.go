package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"edmlab/data/simulate"
	"edmlab/internal/nbtest"
	"edmlab/internal/slurm"
	"edmlab/internal/testenv"
)

// newCluster returns a desk whose commands reach the cluster of .ci/slurm, and never a real one.
func newCluster(t *testing.T) *desk {
	config := os.Getenv("EDMLAB_TEST_SLURM")
	if config == "" {
		testenv.Absent(t, "EDMLAB_TEST_SLURM does not name a test cluster; see .ci/slurm")
	}
	t.Setenv("SLURM_CONF", config)
	return newDesk(t)
}

func (d *desk) await(what string, ready func() bool) {
	d.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !ready(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.Fatal("gave up waiting for ", what)
		}
	}
}

func (d *desk) exists(name string) bool {
	_, err := os.Stat(filepath.Join(d.dir, name))
	return err == nil
}

// submit returns the numbers of the array and of the gathering job.
func (d *desk) submit(args []string, texts ...string) (array, gather string) {
	d.Helper()
	said := d.edmlab(0, args...)
	d.has(said, texts...)
	jobs := regexp.MustCompile(`Array (\d+) .*\nJob (\d+) `).FindStringSubmatch(said)
	if jobs == nil {
		d.Fatal("no jobs were named")
	}
	d.Cleanup(func() { _ = exec.Command("scancel", jobs[1], jobs[2]).Run() }) // they have ended, unless the test failed
	return jobs[1], jobs[2]
}

func (d *desk) ending(job string) slurm.State {
	d.Helper()
	var state slurm.State
	d.await("job "+job, func() bool {
		queue, err := slurm.Mine(d.Context())
		d.check(err)
		state = queue[job]
		return state.Ended()
	})
	return state
}

func TestSlurmRerunsOnlyTheTasksThatDidNotFinish(t *testing.T) {
	d := newCluster(t)
	d.writeNotebook("grid")
	d.edmlab(0, "run", "books/grid.ipynb", "--out", "unbroken")
	for _, name := range []string{"fits", "hold1", "break2"} {
		d.write("books/"+name, "")
	}
	const out = "it's 100%j $HOME"
	args := []string{"run", "books/grid.ipynb", "--out", out, "--slurm", "--tasks=9", "--partition=other", "--account=edu", "--time=7", "--mem=300M", "--sbatch=--comment=a b"}
	array, gather := d.submit(args, "allows 4 tasks", "tasks 0-3")
	for _, job := range []string{array + "_1", gather} {
		shown, err := exec.Command("scontrol", "show", "job", job).Output()
		d.check(err)
		d.has(string(shown), "Partition=other", "Account=edu", "TimeLimit=00:07:00", "MinMemoryNode=300M", "Comment=a b")
	}
	d.await("task 1 to be fitting", func() bool { return d.exists("books/held") })
	d.has(d.edmlab(1, args...), "still in the queue", "scancel "+array)
	d.check(exec.Command("scancel", array+"_1").Run())
	if state := d.ending(gather); state != "FAILED" {
		t.Errorf("with two tasks unfinished, the gathering job is %s", state)
	}
	report := []string{"2 of 4 tasks did not finish (1-2)", array + "_1  CANCELLED", array + "_2  FAILED"}
	d.has(d.read(out+"/grid.slurm/gather-"+gather+".log"), report...)

	d.check(os.Remove(filepath.Join(d.dir, "books/hold1")))
	d.check(os.Remove(filepath.Join(d.dir, "books/break2")))
	_, gather = d.submit(args, append(report, "tasks 1-2 of grid")...)
	if state := d.ending(gather); state != "COMPLETED" {
		t.Fatalf("%s: %s", state, d.read(out+"/grid.slurm/gather-"+gather+".log"))
	}
	if fits := d.read("books/fits"); len(fits) != 16 || strings.Contains(fits, "-") {
		t.Errorf("the 16 units were fitted by tasks %s", fits)
	}
	if d.read(out+"/grid/tables/ranking.csv") != d.read("unbroken/grid/tables/ranking.csv") {
		t.Error("the ranking differs from an unbroken run's")
	}
	d.has(d.read(out+"/grid/notebook.ipynb"), "has Go: false")
	if d.exists(out+"/.edmlab-resume") || d.exists(out+"/grid.slurm/programs") {
		t.Error("records or programs are left behind")
	}
	d.has(d.edmlab(0, args...), "Job "+gather+" has finished this work")
	d.has(d.edmlab(1, append(args, "-p", "seed=2", "--partition=none")...), "invalid partition")
}

func TestSlurmGivesAShippedNotebookItsUsualResults(t *testing.T) {
	d := newCluster(t)
	students, err := simulate.Students(200, 1).Select("Course", "Admission grade", "Age at enrollment", "Target")
	d.check(err)
	args := []string{"run", "academic-success", "-p", "file=" + nbtest.CSV(t, students), "-p", "outcome=Target", "-p", "quick=true"}
	_, gather := d.submit(append(args, "--slurm", "--tasks=2"))
	d.edmlab(0, append(args, "--out", "here")...)
	if state := d.ending(gather); state != "COMPLETED" {
		t.Fatalf("%s: %s", state, d.read("out/academic-success.slurm/gather-"+gather+".log"))
	}
	for name, want := range d.files("here/academic-success/tables") {
		if diff := cmp.Diff(want, d.read("out"+strings.TrimPrefix(name, "here"))); diff != "" {
			t.Errorf("%s differs:\n%s", name, diff)
		}
	}
}

func TestSlurmRefusals(t *testing.T) {
	d := newDesk(t)
	d.has(d.edmlab(1, "run", "academic-success", "--time=5"), "--time=5 has a meaning only with --slurm")
	d.has(d.edmlab(1, "run", "--slurm"), "takes one notebook")
	d.has(d.edmlab(1, "run", "academic-success", "--slurm", "--tasks=0"), "1 or more")
	d.has(d.edmlab(1, "run", "academic-success", "--slurm", "--sbatch", "qos=long"), "one whole option")
	d.has(d.edmlab(1, "run", "books/study.ipynb", "--slurm"), `no cell is tagged "cluster"`)
}

func TestAKilledRunGoesOnFromItsRecords(t *testing.T) {
	d := newDesk(t)
	d.writeNotebook("grid")
	d.env = append(d.env, "GOMAXPROCS=1") // so that every fit before the held one is recorded
	d.write("books/hold", "")
	killed := d.command("run", "books/grid.ipynb")
	d.check(killed.Start())
	d.await("the grid to be under way", func() bool { return d.exists("books/held") })
	d.check(killed.Process.Kill())
	_ = killed.Wait() // it was killed
	d.check(os.Remove(filepath.Join(d.dir, "books/hold")))
	d.edmlab(0, "run", "books/grid.ipynb")
	if fits := d.read("books/fits"); len(fits) != 16 || d.exists("out/.edmlab-resume") {
		t.Errorf("16 units took %d fits, or their records are left behind", len(fits))
	}
}
