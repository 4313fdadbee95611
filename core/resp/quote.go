package resp

import (
	"strconv"
	"strings"
)

// The control characters that have a letter of their own inside double quotes.
const (
	escaped = "\n\r\t\a\b"
	letters = "nrtab"
	spaces  = " \t\r\n\v\f"
)

// Quote writes s in double quotes as redis-cli shows a string: every byte outside printable ASCII
// is escaped. SplitArgs reads it back.
func Quote[T Text](s T) string {
	const hex = "0123456789abcdef"
	out := append(make([]byte, 0, len(s)+2), '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '\\' || c == '"':
			out = append(out, '\\', c)
		case ' ' <= c && c <= '~':
			out = append(out, c)
		case strings.IndexByte(escaped, c) >= 0:
			out = append(out, '\\', letters[strings.IndexByte(escaped, c)])
		default:
			out = append(out, '\\', 'x', hex[c>>4], hex[c&15])
		}
	}
	return string(append(out, '"'))
}

// SplitArgs splits a line as redis-cli's prompt, inline commands and redis.conf do. It fails on an
// open quote, or a closing one that is not followed by a space.
func SplitArgs(line string) (args []string, ok bool) {
	for {
		if line = strings.TrimLeft(line, spaces); line == "" {
			return args, true
		}
		end := strings.IndexAny(line, " \t\r\n\"'")
		if end < 0 {
			return append(args, line), true
		}
		word, rest := line[:end], line[end:]
		if rest[0] == '"' || rest[0] == '\'' {
			var quoted string
			if quoted, rest, ok = unquote(rest); !ok {
				return nil, false
			}
			word += quoted
		}
		args, line = append(args, word), rest
	}
}

// unquote reads the quoted text at the front of s.
func unquote(s string) (text, rest string, ok bool) {
	var out []byte
	quote := s[0]
	for s = s[1:]; s != ""; {
		c, size := s[0], 1
		switch {
		case c == quote:
			return string(out), s[1:], len(s) == 1 || strings.IndexByte(spaces, s[1]) >= 0
		case c == '\\' && len(s) > 1 && (quote == '"' || s[1] == '\''):
			c, size = unescape(s)
		}
		out, s = append(out, c), s[size:]
	}
	return "", "", false
}

func unescape(s string) (c byte, size int) {
	if s[1] == 'x' && len(s) >= 4 {
		if n, err := strconv.ParseUint(s[2:4], 16, 8); err == nil {
			return byte(n), 4
		}
	}
	if i := strings.IndexByte(letters, s[1]); i >= 0 {
		return escaped[i], 2
	}
	return s[1], 2
}

// QuoteIfNeeded writes s as one would type it at redis-cli's prompt: bare if that reads back as s.
func QuoteIfNeeded(s string) string {
	if quoted := Quote(s); s == "" || len(quoted) != len(s)+2 || strings.ContainsAny(s, " '") {
		return quoted
	}
	return s
}
