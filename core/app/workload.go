package app

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
)

// Spread is how a workload picks its keys.
type Spread string

const (
	// Uniform gives every key the same chance.
	Uniform Spread = "uniform"
	// Skewed gives most requests to a few keys, as real traffic does.
	Skewed Spread = "skewed"
	// OneTag is Uniform with one hash tag in every key, so that one slot gets it all.
	OneTag Spread = "tag"
	// Unique writes each key once, so that every lost write leaves a key missing.
	Unique Spread = "unique"
)

const (
	// MaxRate is in requests a second.
	MaxRate = 10_000
	// MaxKeys bounds the keys of a workload or a Fill. Unique starts over after so many.
	MaxKeys = 1_000_000
	// MaxMGET bounds the keys of one read.
	MaxMGET = 100
)

// Workload is what an app asks of the cluster.
type Workload struct {
	// Rate is in requests a second, and Writes is the percentage of them that write.
	Rate, Writes int
	Keys         int
	Spread       Spread
	// Tag, if set, is the hash tag of every key.
	Tag string
	// MGET, if set, makes each read an MGET of so many keys.
	MGET int
}

// Check says what is wrong with a workload.
func (w Workload) Check() error {
	switch {
	case w.Rate < 1 || w.Rate > MaxRate:
		return fmt.Errorf("the rate must be from 1 to %d requests a second", MaxRate)
	case w.Writes < 0 || w.Writes > 100:
		return errors.New("writes must be a percentage, from 0 to 100")
	case w.Keys < 1 || w.Keys > MaxKeys:
		return fmt.Errorf("the number of keys must be from 1 to %d", MaxKeys)
	case w.MGET < 0 || w.MGET > MaxMGET:
		return fmt.Errorf("an MGET may have up to %d keys", MaxMGET)
	case w.Spread != Uniform && w.Spread != Skewed && w.Spread != OneTag && w.Spread != Unique:
		return errors.New("the spread must be uniform, skewed, tag or unique")
	}
	return nil
}

// prefix starts the keys of the app with this name.
func (w Workload) prefix(name string) string {
	switch {
	case w.Tag != "":
		return "{" + w.Tag + "}:" + name + ":"
	case w.Spread == OneTag:
		return "{" + name + "}:"
	}
	return name + ":"
}

// pick draws the number of a key, below count.
func (w Workload) pick(r *rand.Rand, count int) int {
	if w.Spread != Skewed {
		return r.IntN(count)
	}
	// Each draw narrows the next. With 1,000 keys the first gets a fifth of the requests.
	for range 5 {
		count = 1 + r.IntN(count)
	}
	return count - 1
}

func numbered(prefix string, n int) string { return prefix + strconv.Itoa(n) }
