package utils

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

func cat(r *run) {
	number := 0
	for _, in := range r.inputs(r.operands) {
		if !r.Has('n') {
			r.copy(in)
			continue
		}
		for line := range r.rawLines(in) {
			number++
			r.printf("%6d\t%s", number, line)
		}
	}
}

// copy hides the buffer's ReadFrom, because reading standard input flushes that buffer.
func (r *run) copy(in io.Reader) { _, _ = io.Copy(struct{ io.Writer }{r.out}, in) }

func tee(r *run) {
	open, outs := r.disk.Create, []io.Writer{r.out}
	if r.Has('a') {
		open = r.disk.Append
	}
	for _, name := range r.operands {
		if file, err := open(r.path(name)); err == nil {
			outs = append(outs, file)
		} else if name != Null {
			r.fail("%s: %v", name, err)
		}
	}
	if _, err := io.Copy(io.MultiWriter(outs...), standardInput{r}); err != nil {
		r.fail("%v", err)
	}
}

// eachTitled visits the inputs of head or tail, under a title each if there are several.
func (r *run) eachTitled(visit func(io.Reader)) {
	gap := ""
	for name, in := range r.inputs(r.operands) {
		if len(r.operands) > 1 {
			r.printf("%s==> %s <==\n", gap, name)
			gap = "\n"
		}
		visit(in)
	}
}

func head(r *run) {
	lines, ok := r.number('n', 10)
	size, ok2 := r.number('c', 0)
	if !ok || !ok2 {
		return
	}
	r.eachTitled(func(in io.Reader) {
		switch {
		case r.Has('c'):
			r.copy(io.LimitReader(in, int64(size)))
		case lines < 0:
			all := r.collect(r.rawLines(in))
			r.print(strings.Join(all[:max(len(all)+lines, 0)], ""))
		case lines > 0:
			r.printLines(in, 1, lines)
		}
	})
}

// printLines prints the lines first to last, counted from 1, and reads no further.
func (r *run) printLines(in io.Reader, first, last int) {
	number := 0
	for line := range r.rawLines(in) {
		if number++; number >= first {
			r.print(line)
		}
		if number == last {
			return
		}
	}
}

func tail(r *run) {
	count, ok := r.number('n', 10)
	if !ok {
		return
	}
	r.eachTitled(func(in io.Reader) {
		if strings.HasPrefix(r.Value('n'), "+") {
			r.printLines(in, count, -1)
		} else {
			r.printLastLines(in, max(count, -count))
		}
	})
	if r.Has('f') && r.status == 0 && len(r.operands) > 0 {
		r.follow(r.operands)
	}
}

func (r *run) printLastLines(in io.Reader, count int) {
	var last []string
	size := 0
	for line := range r.rawLines(in) {
		if last, size = append(last, line), size+len(line); len(last) > count {
			last, size = last[1:], size-len(last[0])
		}
		if size+len(last)*lineOverhead > MaxHeldBytes {
			r.failTooMuch()
			return
		}
	}
	r.print(strings.Join(last, ""))
}

// follow prints what is added to the files, until the program is stopped.
func (r *run) follow(names []string) {
	seen := make([]int, len(names))
	for first := true; ; first = false {
		for i, name := range names {
			data, _ := r.ReadFile(name) // a file that has gone has nothing new
			if !first {
				r.print(string(data[min(seen[i], len(data)):]))
			}
			seen[i] = len(data)
		}
		r.flush()
		r.Sleep(followInterval)
	}
}

// counts are lines, words and bytes.
type counts [3]int

func wc(r *run) {
	var names []string
	var rows []counts
	var total counts
	for name, in := range r.inputs(r.operands) {
		var c counts
		for line := range r.rawLines(in) {
			for i, n := range (counts{strings.Count(line, "\n"), len(strings.Fields(line)), len(line)}) {
				c[i], total[i] = c[i]+n, total[i]+n
			}
		}
		names, rows = append(names, name), append(rows, c)
	}
	if len(r.operands) > 1 {
		names, rows = append(names, "total"), append(rows, total)
	}
	for i, row := range rows {
		r.print(r.formatCounts(row, total))
		if len(r.operands) > 0 {
			r.print(" " + names[i])
		}
		r.print("\n")
	}
}

func (r *run) formatCounts(row, total counts) string {
	width := len(strconv.Itoa(total[2]))
	if len(r.Options) == 1 && len(r.operands) <= 1 {
		width = 1
	} else if len(r.operands) == 0 {
		width = 7
	}
	var cells []string
	for i, letter := range []byte("lwc") {
		if r.Has(letter) || len(r.Options) == 0 {
			cells = append(cells, fmt.Sprintf("%*d", width, row[i]))
		}
	}
	return strings.Join(cells, " ")
}

func uniq(r *run) {
	previous, count := "", 0
	emit := func() {
		if count == 0 || r.Has('d') && count == 1 || r.Has('u') && count > 1 {
			return
		}
		if r.Has('c') {
			r.printf("%7d ", count)
		}
		r.println(previous)
	}
	for line := range r.lines(r.operands...) {
		if line != previous {
			emit()
			previous, count = line, 0
		}
		count++
	}
	emit()
}

func cut(r *run) {
	wanted, ok := parseRanges(r.Value('f') + r.Value('c'))
	delimiter := "\t"
	if r.Has('d') {
		delimiter = r.Value('d')
	}
	if !ok || r.Has('f') == r.Has('c') || len(delimiter) != 1 {
		r.fail("usage: cut [-d CHARACTER] -f LIST, or cut -c LIST, with a list such as 1,3-5")
		return
	}
	if r.Has('c') {
		delimiter = ""
	}
	for line := range r.lines(r.operands...) {
		if strings.Contains(line, delimiter) {
			r.println(wanted.pick(line, delimiter))
		} else if !r.Has('s') {
			r.println(line)
		}
	}
}

// ranges are inclusive and count from 1.
type ranges [][2]int

func parseRanges(list string) (all ranges, ok bool) {
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, ok1 := numberOr(from, 1)
		last, ok2 := numberOr(to, MaxHeldBytes)
		if !ok1 || !ok2 || first < 1 || last < first || from+to == "" {
			return nil, false
		}
		all = append(all, [2]int{first, last})
	}
	return all, true
}

func numberOr(digits string, otherwise int) (int, bool) {
	if digits == "" {
		return otherwise, true
	}
	n, err := strconv.Atoi(digits)
	return n, err == nil
}

func (all ranges) pick(line, delimiter string) string {
	var picked []string
	number := 0
	for field := range strings.SplitSeq(line, delimiter) {
		number++
		if slices.ContainsFunc(all, func(r [2]int) bool { return r[0] <= number && number <= r[1] }) {
			picked = append(picked, field)
		}
	}
	return strings.Join(picked, delimiter)
}
