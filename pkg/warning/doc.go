// Package warning learns from past students who is at risk, and ranks this
// year's with reasons.
//
// [Task.Fit] keeps out the columns that a model must not see, chooses among a
// logistic model, boosted trees and their average, and calibrates the choice. It
// repeats the choosing, fitting and calibrating inside every fold, so the risks
// and scores of a [Study] come from rows that took no part in them, and all of a
// student's rows fall in one fold.
//
// A [Model] can be saved, and ranks a later file with [Model.Rank]. Only a
// [List] holds individuals: every other table, note and figure is a summary, and
// quotes no value of an input.
package warning
