package command

import (
	"github.com/slotlab/slotlab/core/resp"
	"github.com/slotlab/slotlab/core/trace"
)

// MaxTries is far more than any pattern takes that was not built to be slow.
const MaxTries = 100_000_000

// Match reports whether text fits a glob pattern of KEYS or PSUBSCRIBE: *, ?, [a-z], [^a] and \x.
func Match[P, T resp.Text](pattern P, text T) bool {
	return MatchWithin(pattern, text, &trace.Budget{Left: MaxTries})
}

// MatchWithin is Match that counts tries down, and finds nothing once they have run out. Only the last
// star is ever retried, so no pattern takes more than len(pattern) × len(text).
func MatchWithin[P, T resp.Text](pattern P, text T, tries *trace.Budget) bool {
	if len(text) == 0 {
		return len(pattern) == 0 || len(pattern) == 1 && pattern[0] == '*'
	}
	p, afterStar, retry := 0, -1, 0
	for t := 0; t < len(text); {
		next, ok := matchByte(pattern, p, text[t])
		if !tries.Spend(max(1, next-p)) {
			return false
		} else if p < len(pattern) && pattern[p] == '*' {
			if p++; p == len(pattern) {
				return true
			}
			afterStar, retry = p, t
		} else if ok {
			p, t = next, t+1
		} else if afterStar >= 0 {
			retry++
			p, t = afterStar, retry
		} else {
			return false
		}
	}
	for ; p < len(pattern) && pattern[p] == '*'; p++ {
		tries.Left--
	}
	return p == len(pattern)
}

// matchByte tries c on the element at pattern[p], and returns where the next one starts.
func matchByte[P resp.Text](pattern P, p int, c byte) (next int, ok bool) {
	switch {
	case p == len(pattern):
		return p, false
	case pattern[p] == '[':
		return matchClass(pattern, p+1, c)
	case pattern[p] == '\\' && p+1 < len(pattern):
		return p + 2, pattern[p+1] == c
	}
	return p + 1, pattern[p] == '?' || pattern[p] == c
}

func matchClass[P resp.Text](pattern P, p int, c byte) (next int, ok bool) {
	negated := p < len(pattern) && pattern[p] == '^'
	if negated {
		p++
	}
	for ; p < len(pattern) && pattern[p] != ']'; p++ {
		from, to := pattern[p], pattern[p]
		if from == '\\' && p+1 < len(pattern) {
			p++
			from, to = pattern[p], pattern[p]
		} else if p+2 < len(pattern) && pattern[p+1] == '-' {
			p += 2
			to = pattern[p]
		}
		ok = ok || min(from, to) <= c && c <= max(from, to)
	}
	return min(p+1, len(pattern)), ok != negated
}
