package papers_test

import (
	"fmt"

	"edmlab/data/papers"
)

func Example() {
	about, _ := papers.Describe("edukas")
	fmt.Println(papers.Names())
	fmt.Println(about.DOI)
	// Output:
	// [academic-success dropout-survival edukas enem-fixed-effects spain-analogy]
	// 10.3390/s18010267
}
