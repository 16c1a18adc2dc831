package eval

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"edmlab/internal/testenv"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/resume"
)

func TestGridKilledTwentyTimesEndsAsAnUnbrokenOne(t *testing.T) {
	const victimVariable = "EDMLAB_TEST_VICTIM"
	d, g := learntest.Students(100, 3, 0.05, 1), smallGrid()
	g.Split = Stratified{Folds: 5, Repeats: 20}
	if dir := os.Getenv(victimVariable); dir != "" {
		g.Store = resume.Store{Dir: dir}
		testenv.Must(g.Run(d, outcome, func(done, _ int) {
			if fmt.Println(done); done%30 == 0 {
				select {} // a slow parent must still find work left to interrupt
			}
		}))
	}
	unbroken := testenv.Must(g.Run(d, outcome, nil))

	g.Store = resume.Store{Dir: t.TempDir()}
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=5m")
		victim.Env = append(os.Environ(), victimVariable+"="+g.Store.Dir)
		progress := bufio.NewScanner(testenv.Must(victim.StdoutPipe()))
		if err := victim.Start(); err != nil || !progress.Scan() {
			t.Fatal("the grid did not start: ", err)
		}
		time.Sleep(time.Duration(random.IntN(4000)) * time.Microsecond)
		if err := victim.Process.Kill(); err != nil || victim.Wait() == nil {
			t.Fatal("the grid was not killed: ", err)
		}
	}
	records := testenv.Must(filepath.Glob(filepath.Join(g.Store.Dir, "*")))
	if err := os.Truncate(records[0], 50); err != nil { // as a power cut might leave it
		t.Fatal(err)
	}
	fits := 0
	resumed := testenv.Must(g.Run(d, outcome, func(int, int) { fits++ }))
	same(t, "table", unbroken.Table().Records(), resumed.Table().Records())
	same(t, "predictions", unbroken.Best().OutOfFold, resumed.Best().OutOfFold)
	if whole := 900 - fits; whole < 19 || whole >= len(records) {
		t.Errorf("%d of %d records were used", whole, len(records))
	}
}
