package paste

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/slotlab/slotlab/core/lazy"
)

// tidier undoes what word processors and web pages do to a command, and drops its remark. It leaves
// alone whatever is inside straight quotes, which is data.
type tidier struct {
	// redis is set for a line of redis-cli, where options are rare and # is an ordinary character.
	redis bool
	// quote is the straight quote that is open. It carries over to a command's next line.
	quote  byte
	report func(kind Kind, was, now string)

	out  []byte
	rest string
	// unclosed counts the searches for a closing quote that failed in this line.
	unclosed int
}

func (t *tidier) tidy(text string) string {
	for t.out, t.rest, t.unclosed = nil, text, 0; t.rest != ""; {
		if t.quote != 0 {
			t.quoted()
		} else if !t.remark() && !t.backslash() && !t.entity() && !t.dash() && !t.curlyQuotes() {
			t.character()
		}
	}
	if t.quote != 0 {
		return string(t.out)
	}
	return strings.TrimRight(string(t.out), " \t")
}

func (t *tidier) keep(n int) { t.replace(n, t.rest[:n]) }

func (t *tidier) replace(n int, now string) { t.out, t.rest = append(t.out, now...), t.rest[n:] }

func (t *tidier) repair(kind Kind, was, now string) {
	t.report(kind, was, now)
	t.replace(len(was), now)
}

func (t *tidier) atWordStart() bool { return len(t.out) == 0 || t.after(" \t") }

func (t *tidier) after(chars string) bool {
	return len(t.out) > 0 && strings.IndexByte(chars, t.out[len(t.out)-1]) >= 0
}

func (t *tidier) quoted() {
	switch c := t.rest[0]; {
	case c == '\\' && (t.quote == '"' || t.redis):
		t.keep(min(2, len(t.rest)))
	case c == t.quote:
		t.quote = 0
		fallthrough
	default:
		t.keep(1)
	}
}

func (t *tidier) character() {
	switch c, size := utf8.DecodeRuneInString(t.rest); {
	case c == '"' || c == '\'':
		t.quote = byte(c)
		t.keep(1)
	case c != ' ' && unicode.Is(unicode.Zs, c):
		t.report(OddSpace, fmt.Sprintf("%U", c), " ")
		t.replace(size, " ")
	case strings.ContainsRune(invisibles, c):
		t.report(Invisible, fmt.Sprintf("%U", c), "")
		t.replace(size, "")
	default:
		t.keep(size)
	}
}

// invisibles leaves out the joiners, which emoji and some scripts need.
const invisibles = "\u200b\u200e\u200f\u2060\ufeff\u00ad"

// A remark in redis-cli must be set apart, because #ff0000 and a final # are data.
var (
	shellRemark = lazy.Regexp(`^(?:#|//(?:\s|[^\x00-\x7f])|<--|←)`)
	redisRemark = lazy.Regexp(`^(?:(?:#+|//|=>)[\s\p{Zs}]+\S|<--|←)`)
	// foreignRemark is in a script that has no spaces, such as Chinese.
	foreignRemark = lazy.Regexp(`^(?:#+|//)[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]`)
)

func (t *tidier) remark() bool {
	if !t.atWordStart() || strings.IndexByte("#/<=\xe2", t.rest[0]) < 0 {
		return false
	}
	found := t.redis && t.atRedisRemark() || !t.redis && shellRemark().MatchString(t.rest)
	if found {
		t.repair(Remark, t.rest, "")
	}
	return found
}

func (t *tidier) atRedisRemark() bool {
	if t.rest[0] == '#' && len(t.rest) > 1 && bytes.HasSuffix(t.out, []byte("  ")) {
		return true
	}
	// SORT has the pattern "GET #", and the first argument is a key, whatever it looks like.
	afterGet := bytes.EqualFold(t.out[max(len(t.out)-5, 0):], []byte(" get "))
	isKey := bytes.IndexByte(t.out, ' ') == len(t.out)-1
	return redisRemark().MatchString(t.rest) && !afterGet || foreignRemark().MatchString(t.rest) && !isKey
}

// backslash mends one that has a space after it. It is left over from a line end that was lost, or
// stands before a line end, where a shell would not continue.
func (t *tidier) backslash() bool {
	if t.rest[0] != '\\' {
		return false
	}
	after := strings.TrimLeftFunc(t.rest[1:], unicode.IsSpace)
	switch spaced := len(after) < len(t.rest)-1; {
	case spaced && (after == "" || after[0] == '#'):
		t.report(Continuation, "", "")
		t.replace(len(t.rest), `\`)
	case spaced && t.atWordStart() && !t.redis:
		t.report(Continuation, "", "")
		t.rest = after
	default:
		_, size := utf8.DecodeRuneInString(t.rest[1:])
		t.keep(1 + size)
	}
	return true
}

var (
	entities     = lazy.Regexp(`^&(?:gt|lt|amp|nbsp|quot|apos|#\d{2,5}|#x[\da-fA-F]{2,4});`)
	entityQuotes = lazy.Regexp(`^(?:&quot;|&#0?34;).*?(?:&quot;|&#0?34;)|^(?:&apos;|&#0?39;|&#x27;).*?(?:&apos;|&#0?39;|&#x27;)`)
)

var (
	namedEntities  = strings.NewReplacer("&gt;", ">", "&lt;", "<", "&amp;", "&", "&nbsp;", " ", "&quot;", `"`, "&apos;", "'")
	numberedEntity = lazy.Regexp(`&#(?:\d{2,5}|x[\da-fA-F]{2,4});`)
)

// decodeEntities knows the few that commands suffer from. Package html's table would add much to the download.
func decodeEntities(s string) string {
	return namedEntities.Replace(numberedEntity().ReplaceAllStringFunc(s, func(entity string) string {
		digits, base := strings.Trim(entity, "&#;"), 10
		if digits[0] == 'x' {
			digits, base = digits[1:], 16
		}
		code, _ := strconv.ParseInt(digits, base, 32)
		return string(rune(code))
	}))
}

func (t *tidier) entity() bool {
	if t.rest[0] != '&' {
		return false
	}
	was := entities().FindString(t.rest)
	if was == "" {
		return false
	}
	now := decodeEntities(was)
	switch c, _ := utf8.DecodeRuneInString(now); {
	case c == '"' || c == '\'':
		if m := t.findQuotation(entityQuotes()); m != nil {
			was, now = m[0], strings.NewReplacer("\n", " ", "\r", " ").Replace(decodeEntities(m[0]))
		}
	case unicode.IsSpace(c) || unicode.IsControl(c):
		now = " "
	case strings.ContainsRune(longDashes, c) && t.atWordStart():
		now = hyphensFor(t.rest[len(was):])
	}
	t.repair(Entity, was, now)
	return true
}

const longDashes = "‐‑‒–—―−－"

var (
	dashedWord  = lazy.Regexp(`^(?:[` + longDashes + `]-?|-[` + longDashes + `])[` + longDashes + `]?([A-Za-z\d]+)`)
	optionSoFar = lazy.Regexp(`(?:^|[\s/])(?:--[a-z-]+|redis|valkey|add|del)$`)
)

func (t *tidier) dash() bool {
	c, size := utf8.DecodeRuneInString(t.rest)
	if c != '-' && !strings.ContainsRune(longDashes, c) {
		return false
	}
	if !t.atWordStart() {
		inOption := c != '-' && !t.redis && optionSoFar().Match(t.out[max(len(t.out)-40, 0):])
		if inOption {
			t.repair(Dash, t.rest[:size], "-")
		}
		return inOption
	}
	m := dashedWord().FindStringSubmatch(t.rest)
	if m == nil || t.redis && !isNumber(m[1]) {
		return false
	}
	t.repair(Dash, m[0], hyphensFor(m[1])+m[1])
	return true
}

var longOption = lazy.Regexp(`^[a-z]{3}`)

// hyphensFor tells --cluster from -c, -ef and -1.
func hyphensFor(option string) string {
	if longOption().MatchString(option) {
		return "--"
	}
	return "-"
}

func isNumber(s string) bool { return strings.Trim(s, "0123456789") == "" }

// Editors often curl the wrong way, so any quote of a family closes, if it ends a word.
var (
	curlyDouble = lazy.Regexp(`^[“”„«](.*?)[“”»"]([\s\p{Zs};|)&]|$)`)
	curlySingle = lazy.Regexp(`^[‘’‚](.*?)[‘’']([\s\p{Zs};|)&]|$)`)
	shortOption = lazy.Regexp(` -[A-Za-z]$`)
)

// findQuotation gives up after a few failures, each of which has read the whole line.
func (t *tidier) findQuotation(quotation *regexp.Regexp) (match []string) {
	const patience = 3
	if t.unclosed < patience {
		match = quotation.FindStringSubmatch(t.rest)
	}
	if match == nil {
		t.unclosed++
	}
	return match
}

func (t *tidier) curlyQuotes() bool {
	c, _ := utf8.DecodeRuneInString(t.rest)
	if !strings.ContainsRune("“”„«‘’‚", c) || !t.atWordStart() && !t.after("=(") && !shortOption().Match(t.out[max(len(t.out)-3, 0):]) {
		return false
	}
	quotation, quote := curlyDouble, `"`
	if strings.ContainsRune("‘’‚", c) {
		quotation, quote = curlySingle, "'"
	}
	m := t.findQuotation(quotation())
	if m == nil {
		return false
	}
	escaped := `\` + quote
	if quote == "'" && !t.redis {
		escaped = `'\''`
	}
	inside := strings.NewReplacer(`\"`, `\"`, quote, escaped).Replace(m[1])
	t.repair(CurlyQuotes, strings.TrimSuffix(m[0], m[2]), quote+inside+quote)
	return true
}
