// Package regress fits linear and logistic regressions from R-style formulas,
// and trends through a series.
//
// A formula is "outcome ~ terms". Terms are columns, a:b for a product, a*b for
// a + b + a:b, (a + b + c)^2 for all pairs, "." for every other column, - a to
// drop a term, - 1 to drop the intercept, factor(x) to treat numbers as
// categories, I(arithmetic), and log, log2, log10, log1p, sqrt, exp and abs. A
// name with punctuation goes between backquotes. A category is compared with its
// first level, in terms named like "gender=M".
//
// Rows that lack a value are left out and terms that earlier terms determine are
// not estimated; the notes of each table say so. Intervals are 95% and tests are
// two-sided. Results equal those of R's lm, glm and sandwich.
package regress
