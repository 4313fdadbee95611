package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/resp"
)

// style is one of the ways to print a reply.
type style int

const (
	readable style = iota // numbered and quoted: the default on a screen
	raw                   // the bytes alone: the default in a pipe
	csv
	json
	quotedJSON
)

// format prints replies.
type format struct {
	style style
	// between separates the elements of a raw reply, and after ends it.
	between, after string
}

func (f format) reply(v resp.Value) []byte {
	switch f.style {
	case readable:
		return appendReadable(nil, v, "")
	case raw:
		return append(f.appendRaw(nil, v), f.after...)
	case csv:
		return append(appendCSV(nil, v), '\n')
	}
	return append(f.appendJSON(nil, v), '\n')
}

func isAggregate(v resp.Value) bool {
	return v.Kind == resp.Array || v.Kind == resp.Set || v.Kind == resp.Map || v.Kind == resp.Push
}

// appendReadable writes whole lines. All but the first start with indent.
func appendReadable(out []byte, v resp.Value, indent string) []byte {
	if !isAggregate(v) || len(v.Elems) == 0 {
		return append(append(out, readableLeaf(v)...), '\n')
	}
	step, mark := 1, ')'
	switch v.Kind {
	case resp.Map:
		step, mark = 2, '#'
	case resp.Set:
		mark = '~'
	}
	width := len(strconv.Itoa(len(v.Elems) / step))
	inner := indent + strings.Repeat(" ", width+2)
	for i := 0; i < len(v.Elems); i += step {
		if i > 0 {
			out = append(out, indent...)
		}
		out = appendReadable(fmt.Appendf(out, "%*d%c ", width, i/step+1, mark), v.Elems[i], inner)
		if v.Kind == resp.Map {
			out = appendMapValue(out[:len(out)-1], v.Elems[i+1], inner)
		}
	}
	return out
}

func appendMapValue(out []byte, v resp.Value, indent string) []byte {
	out = append(out, " => "...)
	if takesLines(v) {
		out = append(append(out, '\n'), indent...)
	}
	return appendReadable(out, v, indent)
}

func takesLines(v resp.Value) bool {
	entry := 1
	if v.Kind == resp.Map {
		entry = 2
	}
	return len(v.Elems) > entry || len(v.Elems) == entry && takesLines(v.Elems[entry-1])
}

var readableLabels = map[resp.Kind]string{
	resp.Error: "(error) ", resp.Int: "(integer) ", resp.Double: "(double) ", resp.BigNumber: "(big number) ",
	resp.Null: "(nil)", resp.Array: "(empty array)", resp.Map: "(empty hash)", resp.Set: "(empty set)",
	resp.Push: "(empty push)",
}

func readableLeaf(v resp.Value) string {
	if v.Kind == resp.Bulk {
		return resp.Quote(v.Text)
	}
	return readableLabels[v.Kind] + plain(v)
}

// plain is the text of a value that has no elements.
func plain(v resp.Value) string {
	switch v.Kind {
	case resp.Int:
		return strconv.FormatInt(v.Int, 10)
	case resp.Bool:
		return "(" + strconv.FormatBool(v.Int != 0) + ")"
	}
	return v.Text
}

func (f format) appendRaw(out []byte, v resp.Value) []byte {
	for i, elem := range v.Elems {
		if v.Kind == resp.Map && i%2 == 1 {
			out = append(out, ' ')
		} else if i > 0 {
			out = append(out, f.between...)
		}
		out = f.appendRaw(out, elem)
	}
	out = append(out, plain(v)...)
	if v.Kind == resp.Error {
		out = append(out, '\n')
	}
	return out
}

func appendCSV(out []byte, v resp.Value) []byte {
	for i, elem := range v.Elems {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendCSV(out, elem)
	}
	return append(out, literal(v, "NULL", "ERROR,", resp.Quote[string])...)
}

func (f format) appendJSON(out []byte, v resp.Value) []byte {
	if !isAggregate(v) {
		return append(out, literal(v, "null", "error:", f.quoteJSON)...)
	}
	brackets := "[]"
	if v.Kind == resp.Map {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, elem := range v.Elems {
		if v.Kind == resp.Map && i%2 == 1 {
			out = append(out, ':')
		} else if i > 0 {
			out = append(out, ',')
		}
		if v.Kind == resp.Map && i%2 == 0 && !isText(elem) {
			elem = resp.Value{Kind: resp.Bulk, Text: string(f.appendJSON(nil, elem))}
		}
		out = f.appendJSON(out, elem)
	}
	return append(out, brackets[1])
}

func isText(v resp.Value) bool {
	return v.Kind == resp.Bulk || v.Kind == resp.Status || v.Kind == resp.Verbatim || v.Kind == resp.Error
}

// literal writes a value that has no elements for CSV or JSON, which differ in the three things given.
func literal(v resp.Value, null, errorMark string, quote func(string) string) string {
	switch {
	case v.Kind == resp.Null:
		return null
	case v.Kind == resp.Bool:
		return strconv.FormatBool(v.Int != 0)
	case v.Kind == resp.Error:
		return errorMark + quote(v.Text)
	case isText(v):
		return quote(v.Text)
	}
	return plain(v)
}

// quoteJSON leaves bytes above ASCII as they are, valid UTF-8 or not, unless the style is quotedJSON.
func (f format) quoteJSON(s string) string {
	const special, letters = "\"\\\n\f\r\t\b", `"\nfrtb`
	if f.style == quotedJSON {
		s = resp.Quote(s)
		s = s[1 : len(s)-1]
	}
	out := []byte{'"'}
	for _, c := range []byte(s) {
		if i := strings.IndexByte(special, c); i >= 0 {
			out = append(out, '\\', letters[i])
		} else if c < ' ' {
			out = fmt.Appendf(out, `\u%04x`, c)
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}
