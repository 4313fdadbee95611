package admin

import (
	"time"

	"github.com/slotlab/slotlab/core/client"
	"github.com/slotlab/slotlab/core/resp"
)

// Options is a --cluster command line. The fields after Operands are named after their --cluster-* flags.
type Options struct {
	Command  string
	Operands []string

	Replicas, Slots, Pipeline int
	From, To, MasterID        string
	Weights                   []string
	Threshold                 float64
	// Window is how many slots are open at a time. redis-cli has no such flag, and opens one.
	Window int
	// Timeout is MIGRATE's, in milliseconds.
	Timeout int

	Yes, Slave, Simulate, Replace, UseEmptyMasters  bool
	OnlyMasters, OnlyReplicas                       bool
	SearchMultipleOwners, FixWithUnreachableMasters bool

	Verbose        bool
	Login          client.Login
	ConnectTimeout time.Duration
	// Raw writes a reply as redis-cli --raw does, for call.
	Raw func(resp.Value) []byte
}

// Defaults are redis-cli's.
func Defaults() Options { return Options{Pipeline: 10, Threshold: 2, Timeout: 60000} }
