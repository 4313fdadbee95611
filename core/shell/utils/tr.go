package utils

import (
	"bytes"
	"strings"
)

var classes = strings.NewReplacer(
	"[:lower:]", "a-z", "[:upper:]", "A-Z", "[:digit:]", "0-9", "[:alpha:]", "A-Za-z", "[:alnum:]", "0-9A-Za-z",
	"[:space:]", "\t-\r ", "[:blank:]", "\t ")

func tr(r *run) {
	sets := len(r.operands)
	if sets < 1 || sets > 2 || sets == 1 && len(r.Options) == 0 || sets == 2 && r.operands[1] == "" {
		r.fail("usage: tr SET1 SET2, tr -d SET or tr -s SET")
		return
	}
	from, to := byteSet(r.operands[0]), byteSet(r.operands[sets-1])
	var place [256]int // in from, counted from 1
	for i, c := range from {
		place[c] = i + 1
	}
	last := -1
	for line := range r.rawLines(standardInput{r}) {
		var out []byte
		for _, c := range []byte(line) {
			if place[c] > 0 && r.Has('d') {
				continue
			} else if place[c] > 0 {
				c = to[min(place[c], len(to))-1]
			}
			if int(c) != last || !r.Has('s') || bytes.IndexByte(to, c) < 0 {
				out, last = append(out, c), int(c)
			}
		}
		r.print(string(out))
	}
}

func byteSet(spec string) (set []byte) {
	const longest = 1024
	spec = classes.Replace(unescape(spec))
	for i := 0; i < len(spec) && len(set) < longest; i++ {
		if set = append(set, spec[i]); i+2 < len(spec) && spec[i+1] == '-' {
			for c := int(spec[i]) + 1; c <= int(spec[i+2]); c++ {
				set = append(set, byte(c))
			}
			i += 2
		}
	}
	return set
}
