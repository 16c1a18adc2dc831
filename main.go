// Command edmlab runs notebooks that reproduce five educational-data-mining
// papers and apply their methods to your own file. It is also a Jupyter kernel.
package main

import (
	"embed"
	"os"

	"edmlab/internal/cli"
)

// library is the source that cells import, carried so that they compile anywhere.
//
//go:embed go.mod go.sum data internal kernelext pkg
var library embed.FS

//go:embed notebooks
var notebooks embed.FS

func main() { os.Exit(cli.Main(library, notebooks)) }
