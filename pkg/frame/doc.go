// Package frame holds tables of typed columns with real missing values.
//
// Frames and columns never change: each verb returns a new frame that shares
// the columns it did not touch. Constructors keep the slice that they are given
// and accessors return that same slice, so do not write to either.
//
// Column names and category values match whatever their case, spacing or
// accents, as long as only one fits. A verb that loses rows without being asked
// to says so in the result's notes. Rows in messages count from 1.
//
// Results throughout the library are frames too: see [Table].
package frame
