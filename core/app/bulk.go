package app

import (
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/client"
)

// A batch has up to so many keys, and values of up to so many bytes in all.
const (
	batchKeys  = 3000
	batchBytes = 1 << 20
)

// Fill sets the keys prefix0, prefix1 and so on. Each value is the key's number, padded with dots to size.
func Fill(c *client.Cluster, prefix string, count, size int, progress func(done int)) error {
	perBatch := min(batchKeys, 1+batchBytes/(size+1))
	for done := 0; done < count; progress(done) {
		batch := make([][]string, min(perBatch, count-done))
		for i := range batch {
			value := strconv.Itoa(done + i)
			batch[i] = []string{"SET", prefix + value, value + strings.Repeat(".", max(0, size-len(value)))}
		}
		if _, err := c.Batch(batch); err != nil {
			return err
		}
		done += len(batch)
	}
	return nil
}

// Audit counts the keys that were read back, and those that held nothing or something older than they should.
type Audit struct{ Checked, Missing int }

// Verify reads back, through another client, every key for which a write was confirmed.
func (a *App) Verify(c *client.Cluster, audit *Audit) error {
	// The app may go on writing meanwhile, so reads are judged by what was confirmed before them.
	before := slices.Clone(a.keys)
	var written []int
	for key, r := range before {
		if r.confirmed > 0 {
			written = append(written, key)
		}
	}
	for keys := range slices.Chunk(written, batchKeys) {
		batch := make([][]string, len(keys))
		for i, key := range keys {
			batch[i] = []string{"GET", numbered(a.prefix, key)}
		}
		replies, err := c.Batch(batch)
		if err != nil {
			return err
		}
		for i, reply := range replies {
			if !before[keys[i]].allows(reply.Text) {
				audit.Missing++
			}
		}
	}
	audit.Checked += len(written)
	return nil
}

// allows accepts the confirmed write, a later one, or one that timed out and may have arrived late.
func (r record) allows(value string) bool {
	number, err := strconv.ParseInt(value, 10, 64)
	return err == nil && (number >= r.confirmed || number == r.doubtful)
}
