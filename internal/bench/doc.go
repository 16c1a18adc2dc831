// Command bench times edmlab against the other tools that do the same work, in
// one run, on the same rows and settings.
//
//	go run ./internal/bench [-task NAME]... [-size S|L] [-json] [-peers=false] [-write]
//
// A task is registered in a task_*.go file with [register]. Its prepare function
// makes the data, untimed, writes for the peers what they need with
// [workspace.share], and returns the work. Each peer is a script in peers/ that
// reads that folder and times only its own call, with the help of harness.py or
// harness.R. Every task and every peer runs in a process of its own, so that
// peak memory is its own too. A peer that is not installed is reported missing.
package main
