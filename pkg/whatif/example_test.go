package whatif_test

import (
	"fmt"
	"log"

	"edmlab/data/simulate"
	"edmlab/pkg/warning"
	"edmlab/pkg/whatif"
)

func Example() {
	study, err := warning.Task{Outcome: "Target", AtRisk: []string{"Dropout"}}.Fit(simulate.Students(600, 1), nil)
	if err != nil {
		log.Fatal(err)
	}
	answers, err := whatif.Ask([]string{"Tuition fees up to date=yes", "Admission grade+200"}, whatif.Risk(study, 1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answers[0].Kind, answers[0].Effect < 0)
	fmt.Println(answers[1])
	// Output:
	// prediction true
	// Admission grade+200 (prediction): no number, because all of the new values are outside the data's support: Admission grade runs from about 95 to 162.
}
