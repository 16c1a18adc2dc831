// Package feature chooses the columns that a classifier should see.
//
// [Subset] pairs any [Search] with any [Measure]; [ReliefF] weighs each column
// by how well it tells near neighbours of different classes apart. Both are a
// [learn.Step], so in a pipeline they choose from training rows alone. Their
// Select methods return the [Selection] itself, with its reasons.
package feature
