package utils

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"

	"github.com/slotlab/slotlab/core/lazy"
)

const (
	// MaxSeq bounds how many numbers seq prints.
	MaxSeq = 10_000_000
	// ClearScreen is what clear prints.
	ClearScreen = "\x1b[H\x1b[2J"
)

func echo(r *run) {
	words, flags := r.operands, ""
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && strings.Trim(words[0][1:], "neE") == "" {
		flags, words = flags+words[0], words[1:]
	}
	line := strings.Join(words, " ")
	if strings.LastIndex(flags, "e") > strings.LastIndex(flags, "E") {
		line = unescape(line)
	}
	if r.print(line); !strings.Contains(flags, "n") {
		r.print("\n")
	}
}

func yes(r *run) {
	for line := cmp.Or(strings.Join(r.operands, " "), "y") + "\n"; ; {
		if _, err := r.out.WriteString(line); err != nil {
			return
		}
	}
}

func unescape(s string) string {
	s, _, _ = expand.Format(new(expand.Config), s, nil) // without arguments, nothing can fail
	return s
}

var hugeWidth = lazy.Regexp(`%[-+ ]?\d{6}`)

func printf(r *run) {
	if len(r.operands) == 0 || hugeWidth().MatchString(r.operands[0]) {
		r.fail("usage: printf FORMAT [ARGUMENT]..., with widths below 100000")
		return
	}
	for format, args := r.operands[0], r.operands[1:]; ; {
		if strings.Count(format, "%") > 100 {
			r.fail("more than 100 conversions in the format")
			return
		}
		text, used, err := expand.Format(new(expand.Config), format, args)
		if err != nil {
			r.fail("%v; these work: %%s %%d %%x %%o %%c %%b", err)
			return
		}
		if r.print(text); used == 0 || used == len(args) {
			return
		}
		args = args[used:]
	}
}

var negativeNumber = lazy.Regexp(`^-\d+$`)

func seq(r *run) {
	// Negative numbers are not options.
	p := *r.Process
	for i, arg := range p.Args {
		if negativeNumber().MatchString(arg) {
			p.Args = append(append(p.Args[:i:i], "--"), p.Args[i:]...)
			break
		}
	}
	var ok bool
	if r.Options, r.operands, ok = ParseOptions(&p, "s:wf:"); !ok {
		r.status = 1
		return
	}
	first, step, last, ok := seqBounds(r.operands)
	switch count := (last-first)/max(step, -step, 1) + 1; {
	case !ok:
		r.fail("usage: seq [-w] [-s SEPARATOR] [-f FORMAT] [FIRST [STEP]] LAST, in whole numbers")
	case last != first && (last > first) != (step > 0):
	case max(count, 2-count) > MaxSeq:
		r.fail("cannot print more than %d numbers", MaxSeq)
	default:
		printNumbers(r, first, step, last)
	}
}

func seqBounds(operands []string) (first, step, last int64, ok bool) {
	var n []int64
	for _, word := range operands {
		value, err := strconv.ParseInt(word, 10, 62)
		if err != nil {
			return 0, 0, 0, false
		}
		n = append(n, value)
	}
	switch len(n) {
	case 1:
		return 1, 1, n[0], true
	case 2:
		return n[0], 1, n[1], true
	case 3:
		return n[0], n[1], n[2], n[1] != 0
	}
	return 0, 0, 0, false
}

var seqFormat = lazy.Regexp(`^([^%]*%0?\d{0,2})(?:g|\.0?f)([^%]*)$`)

func printNumbers(r *run, first, step, last int64) {
	format, separator := "%d", "\n"
	if r.Has('w') {
		format = "%0" + strconv.Itoa(max(len(strconv.FormatInt(first, 10)), len(strconv.FormatInt(last, 10)))) + "d"
	}
	if r.Has('f') {
		parts := seqFormat().FindStringSubmatch(r.Value('f'))
		if parts == nil {
			r.fail("the format needs one %%g or %%.0f, as in: key:%%04g")
			return
		}
		format = parts[1] + "d" + parts[2]
	}
	if r.Has('s') {
		separator = r.Value('s')
	}
	r.printf(format, first)
	for i := range (last - first) / step {
		r.print(separator)
		r.printf(format, first+(i+1)*step)
	}
	r.print("\n")
}

func sleep(r *run) {
	const longest = 100 * 365 * 24 * time.Hour
	units := map[string]time.Duration{"": time.Second, "s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour}
	if len(r.operands) == 0 {
		r.fail("missing operand")
	}
	for _, word := range r.operands {
		digits := strings.TrimRight(word, "smhd")
		n, err := strconv.ParseFloat(digits, 64)
		unit, known := units[word[len(digits):]]
		if err != nil || !known || n < 0 || math.IsNaN(n) {
			r.fail("invalid time interval '%s'", word)
			return
		}
		r.Sleep(time.Duration(math.Round(min(n*float64(unit), float64(longest)))))
	}
}

func date(r *run) {
	now := r.Now().UTC()
	if len(r.operands) == 0 {
		r.println(now.Format(time.UnixDate))
		return
	}
	format, ok := strings.CutPrefix(r.operands[0], "+")
	if !ok {
		r.fail("usage: date [+FORMAT], with %%s %%N %%3N %%F %%T %%Y %%m %%d %%H %%M %%S")
		return
	}
	fields := []string{"%s", strconv.FormatInt(now.Unix(), 10), "%N", now.Format(".000000000")[1:], "%3N", now.Format(".000")[1:]}
	for _, f := range [][2]string{{"%F", time.DateOnly}, {"%T", time.TimeOnly}, {"%Y", "2006"}, {"%m", "01"}, {"%d", "02"}, {"%H", "15"}, {"%M", "04"}, {"%S", "05"}} {
		fields = append(fields, f[0], now.Format(f[1]))
	}
	r.println(strings.NewReplacer(fields...).Replace(format))
}

func help(r *run) {
	r.print(`This is a small bash with a virtual disk. Nothing in it reaches your computer.

  redis-cli      talk to a node:            redis-cli -c -p 7000
  redis-server   start a node:              redis-server --port 7006 --cluster-enabled yes &
  lab            build and break clusters:  lab help

  Text           echo printf cat grep head tail wc sort uniq cut tr sed awk seq yes tee xargs
  Files          ls cd pwd mkdir touch cp mv rm
  Processes      ps kill pgrep pkill jobs wait sleep date time
  Scripts        for while if case test read export set source bash

Pipes, redirections, here-documents, variables, $(...), $((...)) and {1..9} work as in bash.
Ctrl-C stops a command. A line with only ^D ends a program's input.
`)
}
