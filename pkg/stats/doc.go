// Package stats holds tests and error measures over plain slices: chi² and
// Fisher's tests for counts, errors of forecasts, and tests that compare models.
// Inputs are left unchanged, tests are two-sided, and each names its convention.
//
// On frames it has correlation matrices ([Correlate]), associations with a
// category ([Associate]) and principal components ([PCA]).
package stats
