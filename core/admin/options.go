// Package admin is the cluster manager of redis-cli --cluster.
package admin

import (
	"time"

	"github.com/slotlab/slotlab/core/client"
)

// Options is a --cluster command line. The fields after Args are named after their --cluster-* flags.
type Options struct {
	Command string
	Args    []string

	Replicas, Slots, Pipeline int
	From, To, MasterID        string
	Weights                   []string
	Threshold                 float64
	// Timeout is MIGRATE's, in milliseconds.
	Timeout int

	Yes, Slave, Simulate, Replace, UseEmptyMasters  bool
	OnlyMasters, OnlyReplicas                       bool
	SearchMultipleOwners, FixWithUnreachableMasters bool

	Verbose        bool
	Login          client.Login
	ConnectTimeout time.Duration
}

// Defaults are redis-cli's.
func Defaults() Options { return Options{Pipeline: 10, Threshold: 2, Timeout: 60000} }
