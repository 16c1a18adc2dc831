// Package tabfile reads tables as schools and universities save them, and writes
// frames for programs, spreadsheets and papers.
//
// [Read] takes CSV and TSV (plain, gzipped or zipped), XLSX, Parquet and ARFF. It
// judges each column by all of its values. What it leaves out or rewrites is in
// the frame's notes, which quote no cell. Where a file can be read in two ways,
// it returns an error that names the cell and the option that settles it.
//
// Under the build tag leancell, which the kernel sets, the package links neither
// excelize nor parquet-go: it writes XLSX, and reads and writes Parquet, through
// the edmlab program named by the environment variable EDMLAB_EXE.
package tabfile
