// Package scan summarises files that are too large to hold: CSV (plain, gzipped
// or in a ZIP) and Parquet, in any mix.
//
// A [Query] names the columns to read and lists steps: [Filter], [Derive], [Join],
// [LeftJoin], [Summarise] and [Collect]. They take package frame's conditions,
// expressions and summaries, and give the same answers. Rows are parsed and put
// through the steps in batches on all cores, and added up in the files' order, so
// results do not depend on the number of cores. Memory grows with the number of
// groups, not of rows.
//
// A step sees one batch at a time, which may lack any given value: test labels
// with [frame.Expr.In], not Is. Unlike tabfile, a scan guesses nothing about a
// column, and keeps apart labels that differ in case.
package scan
