// Package eval scores models on rows that they have not seen.
//
// A [Splitter] cuts a frame into folds. [CrossValidate] fits a learner, or a
// whole learn.Pipeline, on each fold's training rows and scores the others,
// beside a baseline that ignores the inputs. Test rows are never resampled or
// filtered. [Scored] holds such predictions and gives the metrics, the
// confusion matrix and the curves; [Risks] does the same for one yes-or-no
// outcome. [Grid] ranks balancers × classifiers, [Tuned] chooses settings
// inside the training rows, [Permutation] says which inputs a model relies on,
// and [Screen] finds inputs that it should not be given.
//
// A metric that does not exist, such as the AUC of rows of one class, is NaN.
// A mean over folds leaves such folds out and says so.
package eval
