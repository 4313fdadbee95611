package resp

import (
	"bufio"
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestRequestsArriveInAnyPieces(t *testing.T) {
	stream := append(AppendCommand(nil, "SET", "k", "a\r\nb"), "\r\nGET 'k'\r\n*0\r\n"...)
	for piece := 1; piece <= len(stream); piece++ {
		var p RequestParser
		var buf []byte
		var got []string
		for chunk := range slices.Chunk(stream, piece) {
			buf = append(buf, chunk...)
			for {
				args, n, err := p.Parse(buf)
				if err != nil {
					t.Fatal(err)
				}
				if n == 0 {
					break
				}
				got, buf = append(got, fmt.Sprintf("%q", args)), buf[n:]
			}
		}
		if want := []string{`["SET" "k" "a\r\nb"]`, `[]`, `["GET" "k"]`, `[]`}; !slices.Equal(got, want) {
			t.Fatalf("in pieces of %d: %v", piece, got)
		}
	}
}

func TestMalformedRequests(t *testing.T) {
	for input, want := range map[string]string{
		"*x\r\n":                   "invalid multibulk length",
		"*1\r\n:1\r\n":             "expected '$', got ':'",
		"*1\r\n$-1\r\n":            "invalid bulk length",
		"*1\r\n$999999999999\r\n":  "invalid bulk length",
		"GET \"a\r\n":              "unbalanced quotes in request",
		strings.Repeat("a", 70000): "too big inline request",
	} {
		if _, _, err := new(RequestParser).Parse([]byte(input)); err != ProtocolError(want) {
			t.Errorf("%.20q: got %v, want %s", input, err, want)
		}
	}
}

func TestSplitArgs(t *testing.T) {
	for line, want := range map[string][]string{
		`SET  "a b" 'c\'d\n'`: {"SET", "a b", `c'd\n`},
		`"\x41\xzz\n\q" ""`:   {"Axzz\nq", ""},
		`a"b c"`:              {"ab c"},
		`"a"b`:                nil,
		`'open`:               nil,
	} {
		if got, ok := SplitArgs(line); !slices.Equal(got, want) || ok != (want != nil) {
			t.Errorf("SplitArgs(%s) = %q, %v", line, got, ok)
		}
	}
}

func TestAppendFloat(t *testing.T) {
	for want, f := range map[string]float64{
		"0": 0, "1.5": 1.5, "-3": -3, "0.1": 0.1, "0.000001": 1e-6, "1e-7": 1e-7, "1.2345e-4": 0.00012345,
		"1e+30": 1e30, "1000000000000000000": 1e18, "1e+19": 1e19, "inf": math.Inf(1), "-1.5e+300": -1.5e300,
	} {
		if got := string(AppendFloat(nil, f)); got != want {
			t.Errorf("AppendFloat(%g) = %s, want %s", f, got, want)
		}
	}
}

func TestRepliesReadBack(t *testing.T) {
	w := Writer{RESP3: true}
	w.Map(2)
	w.Verbatim("text")
	w.Double(2.5)
	w.Error("ERR two\r\nlines")
	w.Null()
	v, err := Read(bufio.NewReader(bytes.NewReader(w.Buf)))
	want := Value{Kind: Map, Elems: []Value{
		{Kind: Verbatim, Text: "text"}, {Kind: Double, Text: "2.5"}, {Kind: Error, Text: "ERR two  lines"}, {Kind: Null},
	}}
	if err != nil || fmt.Sprint(v) != fmt.Sprint(want) {
		t.Errorf("got %v, %v", v, err)
	}
}

func FuzzRESP(f *testing.F) {
	f.Add([]byte("*2\r\n$3\r\nGET\r\n$1\r\nk\r\n"))
	f.Add([]byte("%1\r\n+a\r\n=5\r\ntxt:b\r\n"))
	f.Add([]byte(`SET "a\x00" 'b'` + "\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = Read(bufio.NewReader(bytes.NewReader(data)))
		if args, ok := SplitArgs(Quote(data)); !ok || args[0] != string(data) {
			t.Errorf("quoting %q reads back as %q", data, args)
		}
		args, _, _ := new(RequestParser).Parse(data)
		again, _, err := new(RequestParser).Parse(AppendCommand(nil, args...))
		if err != nil || !slices.EqualFunc(args, again, bytes.Equal) {
			t.Errorf("%q reads back as %q, %v", args, again, err)
		}
	})
}
