package warning_test

import (
	"fmt"
	"log"

	"edmlab/pkg/frame"
	"edmlab/pkg/warning"
)

func Example() {
	// Of these past students, the fewer units they passed the more left.
	rows := frame.Rows("units passed", "status")
	for i := range 420 {
		rows.Add(i%7, map[bool]string{true: "left", false: "stayed"}[i%10 > 2+i%7])
	}
	thisYear := frame.Table("", frame.Ints("units passed", []int{5, 0, 6}))

	study, err := warning.Task{Outcome: "status", AtRisk: []string{"left"}}.Fit(rows.Table(""), thisYear)
	if err != nil {
		log.Fatal(err)
	}
	list, err := study.Rank(thisYear, 1)
	if err != nil {
		log.Fatal(err)
	}
	top := list.Top(1).Records()[1]
	fmt.Printf("row %s has risk %.1f: %s\n", top[0], list.Risks[1], top[2])
	// Output: row 2 has risk 0.7: units passed is low: 0 (typical 3)
}
