package command

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/resp"
)

// Equal reports whether word is this lower-case keyword, in any case.
func Equal[T resp.Text](word T, keyword string) bool {
	if len(word) != len(keyword) {
		return false
	}
	for i := range len(keyword) {
		if lower(word[i]) != keyword[i] {
			return false
		}
	}
	return true
}

// Is reports whether there is a word i, and it is this lower-case keyword.
func (c *Call) Is(i int, keyword string) bool { return i < len(c.Args) && Equal(c.Args[i], keyword) }

// Option reports whether word i is this keyword, and at least n words follow it.
func (c *Call) Option(i int, keyword string, n int) bool {
	return i+n < len(c.Args) && Equal(c.Args[i], keyword)
}

// Switch turns on the switch that word i names, and reports whether it names one. There is a
// lower-case keyword for each switch.
func (c *Call) Switch(i int, keywords string, switches ...*bool) bool {
	for _, on := range switches {
		var keyword string
		if keyword, keywords, _ = strings.Cut(keywords, " "); c.Is(i, keyword) {
			*on = true
			return true
		}
	}
	return false
}

// AtMost fails a subcommand that has more than this many words, and reports whether the call is still sound.
func (c *Call) AtMost(words int) bool {
	if len(c.Args) > words {
		c.FailSubcommand()
	}
	return !c.Failed()
}

// FailSubcommand is Redis's answer to a subcommand whose words make no sense.
func (c *Call) FailSubcommand() {
	c.Failf("ERR unknown subcommand or wrong number of arguments for '%s'. Try %s HELP.", Excerpt(c.Args[1], 128), strings.ToUpper(string(c.Args[0])))
}

// Int reads word i as an integer.
func (c *Call) Int(i int) int64 { return c.IntOr(i, ErrNotInteger) }

// IntOr is Int with another error.
func (c *Call) IntOr(i int, err Error) int64 {
	n, ok := resp.ParseInt(c.Args[i])
	c.Require(ok, err)
	return n
}

// AtLeast reads word i as an integer that is not below least. Any other word fails with err.
func (c *Call) AtLeast(i int, least int64, err Error) int64 {
	n := c.IntOr(i, err)
	c.Require(n >= least, err)
	return n
}

// Between reads word i as an integer from least to most.
func (c *Call) Between(i int, least, most int64) int64 {
	n := c.Int(i)
	if n < least || n > most {
		c.Failf("ERR value is out of range, value must between %d and %d", least, most)
	}
	return n
}

// Float reads word i as a double.
func (c *Call) Float(i int) float64 { return c.FloatOr(i, ErrNotFloat) }

// FloatOr is Float with another error.
func (c *Call) FloatOr(i int, err Error) float64 {
	f, ok := ParseFloat(c.Args[i])
	c.Require(ok, err)
	return f
}

// ParseFloat reads a double as Redis does. It takes "inf", but no NaN, spaces, or number out of range.
func ParseFloat(word []byte) (float64, bool) {
	if n, ok := resp.ParseInt(word); ok {
		return float64(n), true
	}
	if bytes.IndexByte(word, '_') >= 0 {
		return 0, false
	}
	text, exponent := string(word), "eE"
	if bytes.ContainsAny(word, "xX") {
		if exponent = "pP"; !bytes.ContainsAny(word, exponent) {
			text += "p0" // C does without, Go does not
		}
	}
	f, err := strconv.ParseFloat(text, 64)
	if end := bytes.IndexAny(word, exponent); f == 0 && end > 0 && bytes.ContainsAny(word[:end], "123456789") {
		return 0, false
	}
	return f, err == nil && !math.IsNaN(f)
}

// Digits returns n as a word.
func Digits(n int64) []byte { return strconv.AppendInt(nil, n, 10) }
