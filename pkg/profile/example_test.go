package profile_test

import (
	"fmt"
	"log"

	"edmlab/pkg/profile"
	"edmlab/pkg/tabfile"
)

func Example() {
	marks, err := tabfile.Parse("marks.csv", []byte("id;shift;mark\n01;day;6,5\n02;day;-99\n03;night;8\n04;day;7\n"), tabfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(profile.Of(marks))
	// Output:
	// 4 rows, 3 columns
	//
	// column  kind      n  missing  distinct  values               check
	// id      text      4        0         4                       an identifier or free text
	// shift   category  4        0         2  day (3), night (1)
	// mark    number    4        0         4  ▃········█ -99 to 8  -99 may mean missing
}
