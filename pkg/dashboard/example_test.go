package dashboard_test

import (
	"fmt"
	"log"

	"edmlab/pkg/dashboard"
)

func Example() {
	calls, reached := []string{"50", "100", "200"}, []float64{41, 73, 112}
	controls := []dashboard.Control{{Label: "Students called", Options: calls, Slider: true, Start: 1}}
	explorer, err := dashboard.New("Whom do we reach?", controls, func(chosen []int) (dashboard.View, error) {
		n := reached[chosen[0]]
		return dashboard.View{
			Headline: fmt.Sprintf("%s calls reach %g who would leave.", calls[chosen[0]], n),
			Bars:     []dashboard.Bar{{Label: "Reached", Value: n, Text: fmt.Sprint(n), People: int(n)}},
		}, nil
	})
	if err != nil {
		log.Fatal(err)
	}
	shown, err := explorer.Display(5) // nb.Show and Source.Publish call this
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(shown["text/plain"])
	// Output:
	// Whom do we reach?
	// Students called: 100
	// 100 calls reach 73 who would leave.
	//   Reached: 73
}
