package config

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/client"
)

// The values that have a syntax of their own. The error texts are Redis's.

// mistaken is an error in Redis's words, which start with a capital and may end with a full stop.
type mistaken string

func (m mistaken) Error() string { return string(m) }

var errArguments = errors.New("wrong number of arguments")

func logLevel(p *LogLevel) value {
	names := []string{"debug", "verbose", "notice", "warning", "nothing"}
	return field(p, func(s string) (LogLevel, error) {
		i, err := choose(s, names)
		return LogLevel(i), err
	}, func(l LogLevel) string { return names[l] })
}

func savePoints(p *[]SavePoint) value {
	return list(p, parseSavePoints, func(points []SavePoint) (words []string) {
		for _, point := range points {
			words = append(words, itoa(int64(point.After/time.Second)), itoa(point.Changes))
		}
		return words
	})
}

func parseSavePoints(words []string) (points []SavePoint, err error) {
	for pair := range slices.Chunk(words, 2) {
		after, errAfter := parseInt(pair[0], 1, maxLong)
		changes, errChanges := parseInt(pair[len(pair)-1], 0, maxLong)
		if len(pair) < 2 || errAfter != nil || errChanges != nil {
			return nil, mistaken("Invalid save parameters")
		}
		points = append(points, SavePoint{span(after, time.Second), changes})
	}
	return points, nil
}

// outputLimits changes only the classes that the text names.
func outputLimits(p *OutputLimits) value {
	return list(p, func(words []string) (OutputLimits, error) { return p.with(words) }, func(l OutputLimits) []string {
		return []string{"normal", l.Normal.String(), "slave", l.Replica.String(), "pubsub", l.PubSub.String()}
	})
}

func (l OutputLimits) with(words []string) (OutputLimits, error) {
	if len(words)%4 != 0 {
		return l, mistaken("Wrong number of arguments in buffer limit configuration.")
	}
	classes := map[string]*OutputLimit{"normal": &l.Normal, "slave": &l.Replica, "replica": &l.Replica, "pubsub": &l.PubSub}
	for group := range slices.Chunk(words, 4) {
		class := classes[strings.ToLower(group[0])]
		if class == nil {
			return l, mistaken("Invalid client class specified in buffer limit configuration.")
		}
		if cmp.Or(memory(&class.Hard, 0).set(group[1]), memory(&class.Soft, 0).set(group[2]), seconds(&class.SoftFor, 0).set(group[3])) != nil {
			return l, mistaken("Error in hard, soft or soft_seconds setting in buffer limit configuration.")
		}
	}
	return l, nil
}

func (l OutputLimit) String() string {
	return fmt.Sprint(l.Hard, l.Soft, int64(l.SoftFor/time.Second))
}

func master(p *client.Address) value {
	return list(p, parseMaster, func(m client.Address) []string {
		if m.Host == "" {
			return nil
		}
		return []string{m.Host, itoa(m.Port)}
	})
}

func parseMaster(words []string) (m client.Address, err error) {
	switch {
	case len(words) != 2:
		return m, errArguments
	case strings.EqualFold(strings.Join(words, " "), "no one"):
		return m, nil
	case port(&m.Port).set(words[1]) != nil:
		return m, mistaken("Invalid master port")
	}
	return client.Address{Host: words[0], Port: m.Port}, nil
}

// allEvents is what the letter A stands for. Redis leaves the classes in hiddenByAll out when it prints an A.
const allEvents, hiddenByAll = "g$lshzxetda", "noc"

func events(p *Events) value { return field(p, parseEvents, Events.String) }

func parseEvents(letters string) (e Events, err error) {
	for _, letter := range []byte(strings.ReplaceAll(letters, "A", allEvents)) {
		if eventBit(letter) == 0 {
			return 0, mistaken("Invalid event class character. Use 'Ag$lshzxeKEtmdnocaSTIV'.")
		}
		e |= eventBit(letter)
	}
	return e, nil
}

func (e Events) String() string {
	var letters []byte
	for ; e != 0; e &= e - 1 {
		letters = append(letters, eventLetters[bits.TrailingZeros32(uint32(e))])
	}
	if rest, all := strings.CutPrefix(string(letters), allEvents); all {
		return "A" + strings.TrimLeft(rest, hiddenByAll)
	}
	return string(letters)
}

// options is a value of several words, each of which turns on one switch. With none on it reads names[0].
func options(names []string, switches ...*bool) value {
	return value{words: true,
		get: func() string {
			var on []string
			for i, s := range switches {
				if *s {
					on = append(on, names[i+1])
				}
			}
			return cmp.Or(strings.Join(on, " "), names[0])
		},
		set: func(text string) error {
			chosen := make([]bool, len(names))
			for word := range strings.SplitSeq(text, " ") {
				i, err := choose(word, names)
				if err != nil {
					return err
				}
				chosen[i] = true
			}
			for i, s := range switches {
				*s = chosen[i+1]
			}
			return nil
		},
	}
}

func shutdownFlags(f *ShutdownFlags) value {
	return options([]string{"default", "save", "nosave", "now", "force"}, &f.Save, &f.NoSave, &f.Now, &f.Force).checked(func(s string) error {
		if w := strings.Fields(strings.ToLower(s)); slices.Contains(w, "save") && slices.Contains(w, "nosave") {
			return errors.New("shutdown options SAVE and NOSAVE can't be used simultaneously")
		}
		return nil
	})
}

func slotStats(p *SlotStats) value {
	var yes bool
	all := SlotStats{true, true, true}
	v := options([]string{"no", "yes", "cpu", "net", "mem"}, &yes, &p.CPU, &p.Net, &p.Memory)
	return value{words: true,
		get: func() string {
			if *p == all {
				return "yes"
			}
			return v.get()
		},
		set: func(text string) error {
			err := v.set(text)
			if yes {
				*p = all
			}
			return err
		},
	}
}

func checkHostname(s string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-."
	switch {
	case len(s) >= 256:
		return mistaken("Hostnames must be less than 256 characters")
	case strings.Trim(s, allowed) != "":
		return mistaken("Hostnames may only contain alphanumeric characters, hyphens or dots")
	}
	return nil
}

func checkAnnouncedIP(s string) error {
	if len(s) >= 46 {
		return mistaken("Hostnames for cluster-announce-ip must be less than 46 characters")
	}
	if ip, err := netip.ParseAddr(s); err == nil && ip.Zone() == "" {
		return nil
	}
	return checkHostname(s)
}

// checkNodename keeps out what would break a line of nodes.conf.
func checkNodename(s string) error {
	if strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || strings.ContainsRune("!#$%&()*+,:;<=>?@[]^{|}~\"'\\\x7f", r) }) {
		return mistaken("Announced human node name contained invalid character")
	}
	return nil
}

// baseName is a file or folder that must lie directly in the node's directory.
func baseName(p *string, directive, kind string) value {
	return text(p).checked(func(s string) error {
		switch {
		case s == "":
			return errors.New(directive + " can't be empty")
		case strings.ContainsAny(s, `/\`):
			return errors.New(directive + " can't be a path, just a " + kind)
		}
		return nil
	})
}

// lacking refuses the values that ask for a feature which slotlab does not have.
func (v value) lacking(feature string, asks func(text string) bool) value {
	return v.checked(func(s string) error {
		if asks(strings.ToLower(s)) {
			return lacks(feature)
		}
		return nil
	})
}

func lacks(feature string) error { return errors.New("slotlab does not support " + feature) }
