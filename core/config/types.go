package config

import "time"

// LogLevel is how much a line matters. Lines below the configured level are not logged.
type LogLevel int

// The log levels, from the most talkative.
const (
	Debug LogLevel = iota
	Verbose
	Notice
	Warning
	Nothing
)

// Access says who may use a dangerous feature.
type Access string

// The values of the enable-... directives.
const (
	Nobody    Access = "no"
	Everybody Access = "yes"
	LocalOnly Access = "local"
)

// Allows reports whether a client, on loopback or not, may use the feature.
func (a Access) Allows(local bool) bool { return a == Everybody || a == LocalOnly && local }

// Rename is a rename-command line, in lower case. An empty To disables the command.
type Rename struct{ From, To string }

// OutputLimits bound the unsent replies of each class of client.
type OutputLimits struct{ Normal, Replica, PubSub OutputLimit }

// OutputLimit ends a connection that reaches Hard bytes, or stays at Soft for longer than SoftFor.
// Zero is no limit.
type OutputLimit struct {
	Hard, Soft int64
	SoftFor    time.Duration
}

// SavePoint asks for a snapshot once After has passed and there have been this many Changes.
type SavePoint struct {
	After   time.Duration
	Changes int64
}

// Fsync says when the append-only file is made durable.
type Fsync string

// The values of appendfsync.
const (
	EverySecond Fsync = "everysec"
	Always      Fsync = "always"
	NoFsync     Fsync = "no"
)

// ShutdownFlags are the options of SHUTDOWN.
type ShutdownFlags struct{ Save, NoSave, Now, Force bool }

// SlotStats says which figures CLUSTER SLOT-STATS gathers beside the key count.
type SlotStats struct{ CPU, Net, Memory bool }

// Events is the set of classes in notify-keyspace-events.
type Events uint32

// eventLetters gives each class its bit.
const eventLetters = "g$lshzxetdanocKEmSTIV"

// Has reports whether the class with this letter is on: 'K', 'E', 'g', '$' and so on.
func (e Events) Has(class byte) bool { return e != 0 && e&eventBit(class) != 0 }

func eventBit(class byte) Events {
	for i := range len(eventLetters) {
		if eventLetters[i] == class {
			return 1 << i
		}
	}
	return 0
}
