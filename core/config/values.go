package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/resp"
)

// value reads and writes one setting as text.
type value struct {
	get func() string
	set func(text string) error
	// words is true if a line may give the value as several arguments, which set gets joined by spaces.
	words bool
}

// field is the value that keeps in *p what parse reads.
func field[T any](p *T, parse func(string) (T, error), format func(T) string) value {
	return value{
		get: func() string { return format(*p) },
		set: func(text string) error {
			parsed, err := parse(text)
			if err == nil {
				*p = parsed
			}
			return err
		},
	}
}

// list is a field that is given as several words.
func list[T any](p *T, parse func([]string) (T, error), format func(T) []string) value {
	v := field(p,
		func(text string) (T, error) { return parse(strings.Fields(text)) },
		func(t T) string { return strings.Join(format(t), " ") })
	v.words = true
	return v
}

// checked lets only text that passes check reach the value.
func (v value) checked(check func(string) error) value {
	set := v.set
	v.set = func(text string) error {
		if err := check(text); err != nil {
			return err
		}
		return set(text)
	}
	return v
}

func text(p *string) value {
	return value{get: func() string { return *p }, set: func(s string) error { *p = s; return nil }}
}

func words(p *[]string) value {
	return list(p, func(w []string) ([]string, error) { return w, nil }, slices.Clone)
}

func boolean(p *bool) value {
	return field(p, func(s string) (bool, error) {
		if s = strings.ToLower(s); s != "yes" && s != "no" {
			return false, errors.New("argument must be 'yes' or 'no'")
		}
		return s == "yes", nil
	}, func(b bool) string {
		if b {
			return "yes"
		}
		return "no"
	})
}

func enum[T ~string](p *T, names ...string) value {
	return field(p, func(s string) (T, error) {
		i, err := choose(s, names)
		return T(names[i]), err
	}, func(t T) string { return string(t) })
}

func choose(s string, names []string) (int, error) {
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, s) }); i >= 0 {
		return i, nil
	}
	return 0, errors.New("argument(s) must be one of the following: " + strings.Join(names, ", "))
}

const (
	maxInt  = math.MaxInt32
	maxLong = math.MaxInt64
	maxPort = math.MaxUint16
	// maxDuration stands in for any longer time, so that sums and multiples of settings cannot overflow.
	maxDuration = 10 * 365 * 24 * time.Hour
)

func integer[T int | int64](p *T, lowest, highest int64) value {
	return field(p, func(s string) (T, error) {
		n, err := parseInt(s, lowest, highest)
		return T(n), err
	}, itoa)
}

func port(p *int) value { return integer(p, 0, maxPort) }

func duration(p *time.Duration, unit time.Duration, lowest, highest int64) value {
	return field(p, func(s string) (time.Duration, error) {
		n, err := parseInt(s, lowest, highest)
		return span(n, unit), err
	}, func(d time.Duration) string { return itoa(int64(d / unit)) })
}

func seconds(p *time.Duration, lowest int64) value { return duration(p, time.Second, lowest, maxInt) }

func millis(p *time.Duration) value { return duration(p, time.Millisecond, 0, maxLong) }

func span(n int64, unit time.Duration) time.Duration {
	return time.Duration(min(n, int64(maxDuration/unit))) * unit
}

func memory(p *int64, lowest int64) value {
	return field(p, func(s string) (int64, error) {
		n, err := parseMemory(s)
		return n, cmp.Or(err, within(n, lowest, maxLong))
	}, itoa)
}

func parseInt(s string, lowest, highest int64) (int64, error) {
	n, ok := resp.ParseInt(s)
	if !ok {
		return 0, errors.New("argument couldn't be parsed into an integer")
	}
	return n, within(n, lowest, highest)
}

func within(n, lowest, highest int64) error {
	if n < lowest || n > highest {
		return fmt.Errorf("argument must be between %d and %d inclusive", lowest, highest)
	}
	return nil
}

var memoryUnits = map[string]int64{"": 1, "b": 1, "k": 1e3, "kb": 1 << 10, "m": 1e6, "mb": 1 << 20, "g": 1e9, "gb": 1 << 30}

func parseMemory(s string) (int64, error) {
	suffix := strings.TrimLeft(s, "0123456789")
	unit := memoryUnits[strings.ToLower(suffix)]
	n, err := strconv.ParseInt(strings.TrimSuffix(s, suffix), 10, 64)
	if err != nil || unit == 0 || n > maxLong/unit {
		return 0, errors.New("argument must be a memory value")
	}
	return n * unit, nil
}

func itoa[T int | int64](n T) string { return strconv.FormatInt(int64(n), 10) }
