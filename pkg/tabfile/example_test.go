package tabfile_test

import (
	"fmt"
	"log"
	"os"

	"edmlab/pkg/frame"
	"edmlab/pkg/tabfile"
)

func ExampleParse() {
	export := "Notas del curso\n\nDNI;Nota;Alta\n007;6,5;24/03/2021\n012;-;02/04/2021\nTotal;6,5;\n"
	d, err := tabfile.Parse("notas.csv", []byte(export), tabfile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := tabfile.WriteCSV(os.Stdout, d); err != nil {
		log.Fatal(err)
	}
	for _, note := range d.Notes() {
		fmt.Println(note)
	}
	// Output:
	// DNI,Nota,Alta
	// 007,6.5,2021-03-24
	// 012,,2021-04-02
	// The column names are on line 3; what is above them was left out.
	// Left out line 6, which is a row of totals or averages.
	// Column "Nota" has 1 cell marked "-", read as missing.
}

func ExampleOptions() {
	export := []byte("id,start\n1,03/04/2021\n")
	_, err := tabfile.Parse("starts.csv", export, tabfile.Options{})
	fmt.Println(err)
	d, _ := tabfile.Parse("starts.csv", export, tabfile.Options{Dates: "day-first"})
	fmt.Println(d.Records())
	// Output:
	// starts.csv: column "start": line 2 ("03/04/2021") may have the day or the month first, and no date in the file tells which: set dates to day-first or month-first
	// [[id start] [1 2021-04-03]]
}

func ExampleWriteSpreadsheetCSV() {
	d := frame.Table("", frame.Texts("remark", []string{"=1+1", "late; again"}), frame.Numbers("mark", []float64{-0.5, 7}))
	if err := tabfile.WriteSpreadsheetCSV(os.Stdout, d); err != nil {
		log.Fatal(err)
	}
	// Output:
	// remark,mark
	// '=1+1,-0.5
	// "late; again",7
}
