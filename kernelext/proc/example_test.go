package proc_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"edmlab/kernelext/proc"
)

func Example() {
	scratch, err := proc.NewScratch()
	if err != nil {
		log.Fatal(err)
	}
	cmd := proc.Shell("echo marks > private.txt")
	cmd.Dir = scratch.Dir
	fmt.Println(scratch.Run(context.Background(), cmd), scratch.Close())
	_, err = os.Stat(scratch.Dir)
	fmt.Println("gone:", os.IsNotExist(err))
	// Output:
	// <nil> <nil>
	// gone: true
}
