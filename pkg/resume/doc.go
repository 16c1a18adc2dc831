// Package resume lets long work go on from where it stopped.
//
// The work is a list of units, each under a [Key] made from all that decides its
// result: data, settings, seed and the version of the code. [Each] and [Run]
// record every finished unit in a [Store], and do only the units that have no
// record. After Ctrl-C, a kill, a full disk or one unit's error, the same call
// ends with the results of an unbroken run. A torn or altered record is redone.
// Only their owner can read the records.
//
// A result is anything that encoding/gob carries, which includes *frame.Frame.
// Fresh results pass through gob too, so they cannot differ from recorded ones.
//
// The same units are what `edmlab run --slurm` shares among the tasks of a job array.
package resume
