// Package survival studies how long students stay, when some have not left yet.
//
// A [Layout] turns a file of durations, of enrolments by term, or of start and
// end dates into a [Cohort]. [KaplanMeier], [LogRank], [Incidence] and [Cox]
// take any frame and the [Columns] to use.
//
// The conventions are those of R's survival package. Time 0 is valid. A student
// censored at t is at risk at t. Times that differ only by rounding noise are
// tied. Intervals are 95%. Rows with a missing value are left out, and the
// result's notes count them.
package survival
