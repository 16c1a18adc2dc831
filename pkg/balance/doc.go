// Package balance evens out the classes that a learner trains on.
//
// The resamplers are each a [learn.Step] that changes training rows only, and
// says what it did in the notes of the frame that it returns. [EasyEnsemble] and
// [Bagging] instead wrap a learner, and average one model for each balanced draw.
// All take any number of classes, mixed columns and missing values, and measure
// distance as package prep does.
//
// Balancing shifts probabilities towards the rare classes. It suits ranking and
// recall; for risks that are to be read as chances, train without it.
package balance
