// Package resp is the Redis protocol, versions 2 and 3: requests, replies, and the quoting of
// command lines.
package resp

import "strconv"

// Text is a string as it arrives from the wire or as it is stored.
type Text interface{ ~string | ~[]byte }

// Writer appends replies to Buf. In RESP2, which is the default, it writes each RESP3 type as the
// older type that Redis substitutes.
type Writer struct {
	Buf   []byte
	RESP3 bool
	// Limit, if set, is a length that no string may take Buf past. One that would is left out, and sets
	// Overflow.
	Limit    int
	Overflow bool
}

func (w *Writer) fits(size int) bool {
	w.Overflow = w.Overflow || w.Limit > 0 && len(w.Buf)+size > w.Limit
	return !w.Overflow
}

// OK writes +OK.
func (w *Writer) OK() { w.Buf = append(w.Buf, "+OK\r\n"...) }

// Status writes a simple string.
func (w *Writer) Status(s string) { w.line(Status, s) }

// Error writes an error whose text starts with its code, such as "ERR syntax error".
func (w *Writer) Error(s string) { w.line(Error, s) }

// Int writes an integer.
func (w *Writer) Int(n int64) { w.Buf = appendHeader(w.Buf, Int, n) }

// Count writes a length as an integer.
func (w *Writer) Count(n int) { w.Int(int64(n)) }

// Flag writes the integer 1 or 0, in both protocols.
func (w *Writer) Flag(b bool) {
	if b {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// Bool writes a RESP3 boolean, or 1 or 0.
func (w *Writer) Bool(b bool) {
	switch {
	case !w.RESP3:
		w.Flag(b)
	case b:
		w.line(Bool, "t")
	default:
		w.line(Bool, "f")
	}
}

// Bulk writes a binary-safe string.
func (w *Writer) Bulk(b []byte) {
	if w.fits(len(b)) {
		w.Buf = appendBulk(w.Buf, b)
	}
}

// String is Bulk for a Go string.
func (w *Writer) String(s string) {
	if w.fits(len(s)) {
		w.Buf = appendBulk(w.Buf, s)
	}
}

// Strings writes an array of bulk strings.
func (w *Writer) Strings(items []string) { w.Buf = AppendCommand(w.Buf, items...) }

// Verbatim writes text that is meant to be shown as it is, such as INFO's.
func (w *Writer) Verbatim(s string) {
	if !w.RESP3 {
		w.String(s)
		return
	}
	w.Buf = appendHeader(w.Buf, Verbatim, int64(len(s)+4))
	w.Buf = append(append(append(w.Buf, "txt:"...), s...), '\r', '\n')
}

// Double writes a RESP3 double, or the same digits as a bulk string.
func (w *Writer) Double(f float64) {
	var scratch [32]byte
	digits := AppendFloat(scratch[:0], f)
	if w.RESP3 {
		w.Buf = append(append(append(w.Buf, byte(Double)), digits...), '\r', '\n')
	} else {
		w.Bulk(digits)
	}
}

// Null writes the absence of a string, and NullArray that of an array. RESP3 has one null for both.
func (w *Writer) Null() { w.null("$-1\r\n") }

// NullArray writes the absence of an array.
func (w *Writer) NullArray() { w.null("*-1\r\n") }

// Array starts an array of n elements.
func (w *Writer) Array(n int) { w.Buf = appendHeader(w.Buf, Array, int64(n)) }

// Map starts a map of n pairs.
func (w *Writer) Map(n int) { w.aggregate(Map, n, 2*n) }

// Set starts a set of n elements.
func (w *Writer) Set(n int) { w.aggregate(Set, n, n) }

// Push starts an out-of-band message of n elements.
func (w *Writer) Push(n int) { w.aggregate(Push, n, n) }

func (w *Writer) aggregate(kind Kind, n, flat int) {
	if w.RESP3 {
		w.Buf = appendHeader(w.Buf, kind, int64(n))
	} else {
		w.Array(flat)
	}
}

func (w *Writer) null(resp2 string) {
	if w.RESP3 {
		resp2 = "_\r\n"
	}
	w.Buf = append(w.Buf, resp2...)
}

// line blanks any line end in s: an error that quotes a user's text must not end the reply early.
func (w *Writer) line(kind Kind, s string) {
	if !w.fits(len(s)) {
		return
	}
	w.Buf = append(w.Buf, byte(kind))
	for i := range len(s) {
		c := s[i]
		if c == '\r' || c == '\n' {
			c = ' '
		}
		w.Buf = append(w.Buf, c)
	}
	w.Buf = append(w.Buf, '\r', '\n')
}

// AppendCommand appends a request, which is an array of bulk strings.
func AppendCommand[T Text](dst []byte, args ...T) []byte {
	dst = appendHeader(dst, Array, int64(len(args)))
	for _, arg := range args {
		dst = appendBulk(dst, arg)
	}
	return dst
}

func appendBulk[T Text](dst []byte, s T) []byte {
	return append(append(appendHeader(dst, Bulk, int64(len(s))), s...), '\r', '\n')
}

func appendHeader(dst []byte, kind Kind, n int64) []byte {
	if 0 <= n && n <= 9 {
		return append(dst, byte(kind), '0'+byte(n), '\r', '\n')
	}
	return append(strconv.AppendInt(append(dst, byte(kind)), n, 10), '\r', '\n')
}
