package scan_test

import (
	"context"
	"fmt"
	"log"

	"edmlab/pkg/frame"
	"edmlab/pkg/scan"
)

func Example() {
	query := scan.Query{
		Numbers: []string{"year", "age", "maths", "essay"},
		Labels:  []string{"school"},
		Steps: []scan.Step{
			scan.Filter("aged 17 to 19", frame.Col("age").Between(17, 19)),
			scan.Derive("score", frame.RowMean("maths", "essay")),
			scan.Summarise([]string{"school", "year"}, frame.Median("score").As("score")),
		},
	}
	result, err := query.Run(context.Background(),
		scan.File{Path: "testdata/2018.csv", Names: map[string]string{"school": "school code"}},
		scan.File{Path: "testdata/2019.csv"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Flow)
	fmt.Println(result.Table())
	// Output:
	// Rows after each step
	// step           rows  left out
	// read              6
	// aged 17 to 19     5         1
	// school  year  n  score
	// 007     2018  2    525
	// 007     2019  1    610
	// 012     2018  1    400
	// 012     2019  1    450
	// From 5 of the 6 rows read.
}
