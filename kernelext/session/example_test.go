package session_test

import (
	"context"
	"fmt"
	"log"

	"edmlab/kernelext/session"
)

type printer struct{}

func (printer) Stream(_, text string) { fmt.Print(text) }

func (printer) Display(session.Display) {}

func Example() {
	s, err := session.Open(session.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()
	fmt.Println(s.ExecuteAll(context.Background(), []session.Cell{
		{Number: 1, Output: printer{}, Source: "fmt.Println(\"reading\")\nmarks := []int{12, 15}"},
		{Number: 2, Output: printer{}, Source: "fmt.Println(slices.Max(marks))"},
		{Number: 3, Output: printer{}, Source: "marks[2]"},
	}))
	// Output:
	// reading
	// 15
	// cell 3, line 1: panic: runtime error: index out of range [2] with length 2
}
