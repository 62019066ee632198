// Package combine holds the transforms of the built-in backend, one in each file: those on
// the selection DAG, which DAGPasses lists, and those on machine IR, which MIRPasses lists.
//
// They do what LLVM's memory combines do, on both byte orders and as a target's Hooks allow,
// and are meant to be right: faults planted in them measure the generators and the oracle.
// For that reason the package shares no reasoning with the oracle, and folds constants itself.
//
// A transform collects candidates, refuses early, and changes the program only once all is proven.
package combine
