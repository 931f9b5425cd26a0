// Package cluster plays games on other machines, through NATS JetStream.
//
// [Serve] runs a server, [Work] plays games for it, and [Connect] returns a
// [Runner] that sends games there. With node, depth or iteration limits, the games
// are those that [selfplay.Local] would play.
//
// Each call of [Runner.Play] is a run with a random name. The runner announces it
// twice a second, and each worker replies that it takes part or why it cannot.
// Batches of fixtures go out through one work queue and their games come back
// through another. JetStream sends a batch again if its worker stops responding.
// After any fault of the server, the runner starts a new run for the missing games.
// On a cluster of servers the queues have three copies, so any one node may be lost.
package cluster
