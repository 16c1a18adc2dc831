package resume_test

import (
	"errors"
	"fmt"
	"os"

	"edmlab/pkg/resume"
)

func Example() {
	dir, _ := os.MkdirTemp("", "years")
	defer os.RemoveAll(dir)

	years := []int{2016, 2017, 2018}
	var keys []string
	for _, year := range years {
		key, _ := resume.Key("age", year)
		keys = append(keys, key)
	}
	for _, damaged := range []int{2018, 0} {
		ages, err := resume.Each(resume.Store{Dir: dir}, keys, func(i int) (int, error) {
			if years[i] == damaged {
				return 0, errors.New("the file is cut off")
			}
			fmt.Println("doing", years[i])
			return years[i] - 2000, nil
		})
		fmt.Println(ages, err)
	}
	// Output:
	// doing 2016
	// doing 2017
	// [] the file is cut off
	// doing 2018
	// [16 17 18] <nil>
}
