package lua

import (
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/slotlab/slotlab/core/resp"
)

// readReply converts the reply that a command has written.
func (m *machine) readReply() value {
	if string(m.reply.Buf) == "+OK\r\n" {
		if m.ok == nil {
			m.ok = m.tagged("ok", glua.LString("OK"))
		}
		return m.ok
	}
	m.allocate(len(m.reply.Buf))
	if reply := m.reply.Buf; len(reply) > 0 && reply[0] == byte(resp.Int) {
		n, _ := resp.ParseInt(reply[1 : len(reply)-2])
		return glua.LNumber(n)
	}
	m.source.Reset(m.reply.Buf)
	m.reader.Reset(&m.source)
	reply, err := resp.Read(m.reader)
	if err != nil {
		m.failf("%v", err)
	}
	return m.fromReply(reply)
}

func (m *machine) fromReply(v resp.Value) value {
	switch v.Kind {
	case resp.Int:
		return glua.LNumber(v.Int)
	case resp.Bulk:
		return glua.LString(v.Text)
	case resp.Status:
		return m.tagged("ok", glua.LString(v.Text))
	case resp.Error:
		return m.errorTable(v.Text)
	case resp.Bool:
		return glua.LBool(v.Int == 1)
	case resp.Double:
		n, _ := strconv.ParseFloat(v.Text, 64)
		return m.tagged("double", glua.LNumber(n))
	case resp.BigNumber:
		return m.tagged("big_number", glua.LString(v.Text))
	case resp.Verbatim:
		inner := m.tagged("string", glua.LString(v.Text))
		inner.RawSetString("format", glua.LString("txt"))
		return m.tagged("verbatim_string", inner)
	case resp.Null:
		if m.reply.RESP3 {
			return glua.LNil
		}
		return glua.LFalse
	}
	return m.fromAggregate(v)
}

func (m *machine) fromAggregate(v resp.Value) value {
	m.spend(4 * len(v.Elems))
	m.allocate(tableBytes + slotBytes*len(v.Elems))
	if len(v.Elems) >= maxArray {
		m.failf("%v", errLong)
	}
	t := m.L.CreateTable(len(v.Elems), 0)
	switch v.Kind {
	case resp.Map:
		for i := 0; i < len(v.Elems); i += 2 {
			m.rawSet(t, m.fromReply(v.Elems[i]), m.fromReply(v.Elems[i+1]))
		}
		return m.tagged("map", t)
	case resp.Set:
		for _, elem := range v.Elems {
			m.rawSet(t, m.fromReply(elem), glua.LTrue)
		}
		return m.tagged("set", t)
	}
	for i, elem := range v.Elems {
		t.RawSetInt(i+1, m.fromReply(elem))
	}
	return t
}

// writeReply converts what a script has returned.
func (m *machine) writeReply(w *resp.Writer, v value, depth int) {
	m.spend(2)
	m.allocate(8)
	switch v := v.(type) {
	case glua.LString:
		m.allocate(len(v))
		w.String(string(v))
	case glua.LNumber:
		w.Int(truncate(float64(v)))
	case glua.LBool:
		switch {
		case m.reply.RESP3:
			w.Bool(bool(v))
		case bool(v):
			w.Int(1)
		default:
			w.Null()
		}
	case *table:
		if depth == maxNesting-1 {
			w.Error("ERR reached lua stack limit")
		} else if !m.writeScalar(w, v) {
			m.writeAggregate(w, v, depth+1)
		}
	default:
		w.Null()
	}
}

func (m *machine) textField(t *table, name string) (string, bool) {
	text, ok := t.RawGetString(name).(glua.LString)
	m.allocate(len(text))
	return string(text), ok
}

// writeScalar writes a table that stands for an error, a status or one of RESP3's simple types.
func (m *machine) writeScalar(w *resp.Writer, t *table) bool {
	if text, ok := m.textField(t, "err"); ok {
		w.Error(text)
	} else if text, ok := m.textField(t, "ok"); ok {
		w.Status(text)
	} else if n, ok := t.RawGetString("double").(glua.LNumber); ok {
		w.Double(float64(n))
	} else if text, ok := m.textField(t, "big_number"); ok {
		writeBigNumber(w, text)
	} else if inner, ok := t.RawGetString("verbatim_string").(*table); ok {
		return m.writeVerbatim(w, inner)
	} else {
		return false
	}
	return true
}

func writeBigNumber(w *resp.Writer, digits string) {
	if digits = strings.NewReplacer("\r", " ", "\n", " ").Replace(digits); w.RESP3 {
		w.Buf = append(append(append(w.Buf, byte(resp.BigNumber)), digits...), "\r\n"...)
	} else {
		w.String(digits)
	}
}

func (m *machine) writeVerbatim(w *resp.Writer, t *table) bool {
	format, hasFormat := m.textField(t, "format")
	text, hasText := m.textField(t, "string")
	if !hasFormat || !hasText {
		return false
	}
	if w.Verbatim(text); w.RESP3 {
		copy(w.Buf[len(w.Buf)-len(text)-len("txt:\r\n"):][:3], format+"   ")
	}
	return true
}

func (m *machine) writeAggregate(w *resp.Writer, t *table, depth int) {
	var items []value
	if pairs, ok := t.RawGetString("map").(*table); ok {
		m.each(pairs, func(key, v value) { items = append(items, key, v) })
		w.Map(len(items) / 2)
	} else if members, ok := t.RawGetString("set").(*table); ok {
		m.each(members, func(key, _ value) { items = append(items, key) })
		w.Set(len(items))
	} else {
		items = make([]value, 0, min(t.Len(), maxValues))
		for i := 1; t.RawGetInt(i) != glua.LNil; i++ {
			items = append(items, t.RawGetInt(i))
		}
		w.Array(len(items))
	}
	m.allocate(16 * len(items))
	for _, item := range items {
		m.writeReply(w, item, depth)
	}
}
