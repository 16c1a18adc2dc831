package recommend_test

import (
	"fmt"

	"edmlab/pkg/frame"
	"edmlab/pkg/recommend"
)

func ExampleColony_Steer() {
	graph, _ := recommend.NewGraph(
		recommend.Activity{From: "A", To: "B", Name: "exercises", Cost: 1},
		recommend.Activity{From: "B", To: "D", Name: "project", Cost: 3},
		recommend.Activity{From: "A", To: "D", Name: "self-study", Cost: 5})
	predicted := frame.Categories("predicted", []string{"Fail", "Pass", "Pass"})
	plan, _ := recommend.Colony{}.Steer(graph, recommend.Trip{Goal: "D"}, predicted, map[string]string{"Fail": "A", "Pass": "B"})
	for _, route := range plan.Routes {
		fmt.Printf("%v costs %v; next: %s\n", route, route.Cost, route.Next())
	}
	// Output:
	// A → B → D costs 4; next: exercises, to reach B
	// B → D costs 3; next: project, to reach D
}

func ExampleLog_Fit() {
	log, _ := frame.New(
		frame.Texts("student", []string{"x", "y", "x", "x", "y", "x"}),
		frame.Ints("step", []int{10, 1, 1, 2, 2, 3}),
		frame.Categories("state", []string{"B", "A", "A", "A", "B", "A"}))
	chain, _ := recommend.Log{}.Fit(log)
	fmt.Println(chain.Transitions)
	// Output: [{A A 2 1 0.5} {A B 2 2 0.5}]
}
