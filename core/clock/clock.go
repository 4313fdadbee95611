// Package clock is the engine's notion of time: an integer that is always handed in, never read.
package clock

import (
	"math"
	"time"
)

// Time is an instant, in microseconds since the Unix epoch. Zero stands for "not yet".
type Time int64

const (
	// Start is when every virtual world begins: 2027-01-01 00:00 UTC.
	Start Time = 1_798_761_600_000_000
	// Never is later than any deadline.
	Never Time = math.MaxInt64
)

// Of converts a wall-clock reading.
func Of(t time.Time) Time { return Time(t.UnixMicro()) }

// FromMilli converts the Unix milliseconds that Redis uses on the wire.
func FromMilli(ms int64) Time { return Time(ms * 1000) }

// Add returns the instant d later.
func (t Time) Add(d time.Duration) Time { return t + Time(d/time.Microsecond) }

// Sub returns how long after u the instant t is. It overflows for Never.
func (t Time) Sub(u Time) time.Duration { return time.Duration(t-u) * time.Microsecond }

// Milli returns Unix milliseconds.
func (t Time) Milli() int64 { return int64(t) / 1000 }

// Unix returns Unix seconds.
func (t Time) Unix() int64 { return int64(t) / 1_000_000 }

// UTC returns the instant as a calendar time, for printing.
func (t Time) UTC() time.Time { return time.UnixMicro(int64(t)).UTC() }
