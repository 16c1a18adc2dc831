// Package simulate invents students and schools whose true effects are known, so
// that tests can recover them and notebooks can run with no data at hand. Nothing
// here is tuned to resemble a paper's results, and a finding on these rows says
// nothing about real students. The same seed gives the same rows.
package simulate
