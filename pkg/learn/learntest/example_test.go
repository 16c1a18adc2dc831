package learntest_test

import (
	"fmt"

	"edmlab/pkg/learn/learntest"
)

func ExampleStudents() {
	students := learntest.Students(100, 2, 0, 1)
	fmt.Println(students.Len(), students.Names())
	// Output: 100 [mark absences noise course shift outcome]
}
