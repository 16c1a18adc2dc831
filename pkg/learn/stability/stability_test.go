package stability_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn/stability"
)

// pupils fail for missing lessons. Their job, of twelve, and their sex mean nothing.
func pupils(n int) *frame.Frame {
	random, rows := rand.New(rand.NewPCG(1, 0)), frame.Rows("absent", "job", "sex", "result")
	for range n {
		absent := random.IntN(2)
		failed := random.Float64() < 0.1+0.7*float64(absent)
		rows.Add(absent, fmt.Sprint("job ", random.IntN(12)), []string{"F", "M"}[random.IntN(2)], map[bool]string{true: "fail", false: "pass"}[failed])
	}
	return rows.Table("")
}

func ExampleCheck() {
	result, _ := stability.Check{Draws: 50}.Run(pupils(200), "result")
	fmt.Printf("%s is the root of %.0f%% of the trees\n", result.Root, 100*result.Inputs[0].Root)
	// Output: absent is the root of 100% of the trees
}

func TestChanceFavoursManyValuesOnAnyCoreCount(t *testing.T) {
	result, err := stability.Check{Draws: 60, Seed: 2}.Run(pupils(200), "result")
	if err != nil {
		t.Fatal(err)
	}
	for _, in := range result.Inputs {
		if (in.Lower > in.ByChance) != (in.Name == "absent") || (in.RootByChance > 0.7) != (in.Name == "job") {
			t.Errorf("%+v", in)
		}
	}
	if _, err := result.Plot().Display(5); err != nil {
		t.Error(err)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if again, _ := (stability.Check{Draws: 60, Seed: 2}).Run(pupils(200), "result"); !reflect.DeepEqual(again, result) {
		t.Error("the result depends on the core count")
	}
}

func TestARareClassStillHasARoot(t *testing.T) {
	rows := frame.Rows("absent", "result")
	for i := range 400 { // one in four of the absent fail, and nobody else
		rows.Add(i%2, map[bool]string{true: "fail", false: "pass"}[i%8 == 1])
	}
	if result, err := (stability.Check{Draws: 10}).Run(rows.Table(""), "result"); err != nil || result.Root != "absent" || result.Inputs[0].Root != 1 {
		t.Error(result, err)
	}
}

func TestTooFewRowsHaveNoRoot(t *testing.T) {
	if result, err := (stability.Check{Draws: 5}).Run(pupils(8), "result"); err != nil || result.Root != "" || result.Inputs[0].Root != 0 {
		t.Error(result, err)
	}
}

func TestMistakes(t *testing.T) {
	for want, target := range map[string]string{"Draws is -1": "result", `"outcome"`: "outcome"} {
		check := stability.Check{Draws: map[string]int{"result": -1}[target]}
		if _, err := check.Run(pupils(30), target); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
